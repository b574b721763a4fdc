"""Large mazes: the cases decided in 1 s, alone and beside OR-Tools CP-SAT."""

import math
import statistics
import subprocess
import sys

from bench import PROJECT, Bench, Command, Result, figure, solve, spread

# Each corpus, and the least share of it to decide.
CORPORA = {"mid": 1.0, "large": 0.9, "dense": 0.95, "huge": 0.95, "maps": 0.9}
LIMIT_SECONDS = 1.0
PLOT = PROJECT / "target/decided.svg"

# For each corpus and each solver, the seconds for each case: infinite if undecided.
Times = dict[str, dict[str, list[float]]]


def corpora(bench: Bench) -> None:
    for name, share in CORPORA.items():
        times = checked_times(bench, name, solve(bench.corpus(name)))
        decided = [time for time in times if time < math.inf]
        value = (
            f"{len(decided)} of {len(times)}; ms: median {1e3 * statistics.median(decided):.2f}, "
            f"most {1e3 * max(decided):.0f}, all {1e3 * sum(decided):,.0f}"
        )
        bench.goal(
            f"{name}: decided",
            value,
            f"{share:.0%}",
            len(decided) >= share * len(times),
        )


def against_cp_sat(bench: Bench) -> None:
    times: Times = {}
    for name in CORPORA:
        ours = checked_times(bench, name, solve(bench.corpus(name)))
        theirs = checked_times(bench, name, cp_sat(bench, name))
        times[name] = {"tempter": ours, "CP-SAT": theirs}
        counts = [sum(time < math.inf for time in side) for side in (ours, theirs)]
        figure(
            f"{name}: decided",
            f"tempter {counts[0]}, CP-SAT {counts[1]}, of {len(ours)}",
        )
        # The peer reports no time for a case that it refutes before it searches.
        pairs = [pair for pair in zip(ours, theirs, strict=True) if 0 < pair[1] < math.inf]
        if ratios := [their / max(our, 1e-6) for our, their in pairs]:
            slower = sum(ratio < 1 for ratio in ratios)
            figure(f"{name}: times as fast where CP-SAT decides", spread(ratios, 1))
            figure(f"{name}: cases where CP-SAT is faster", str(slower))
    plot(times)
    figure("plot", str(PLOT.relative_to(PROJECT)))


def cp_sat(bench: Bench, name: str) -> list[Result]:
    """The peer's search alone is timed, not the building of its model."""
    script = bench.folder / "tools/peer_cpsat.py"
    command: Command = [
        sys.executable,
        "-B",
        script,
        bench.corpus(name),
        str(LIMIT_SECONDS),
    ]
    lines = subprocess.check_output(command, text=True).splitlines()
    return [Result(verdict, float(seconds)) for verdict, seconds in map(str.split, lines)]


def checked_times(bench: Bench, name: str, results: list[Result]) -> list[float]:
    for number, (result, answer) in enumerate(zip(results, bench.answers(name), strict=True), 1):
        if result.is_decided and result.verdict != answer:
            raise SystemExit(f"{name}, case {number}: {result.verdict}, but the answer is {answer}")
    return [
        result.cpu_seconds
        if result.is_decided and result.cpu_seconds <= LIMIT_SECONDS
        else math.inf
        for result in results
    ]


def plot(times: Times) -> None:
    from matplotlib import pyplot

    pyplot.rcParams["svg.fonttype"] = "none"
    canvas = pyplot.figure(figsize=(11, 2.8), layout="constrained")
    for place, (name, solvers) in enumerate(times.items(), 1):
        axes = canvas.add_subplot(1, len(times), place)
        for solver, seconds in solvers.items():
            ticks = [10 ** (step / 10) for step in range(-50, 1)]
            counts = [sum(time <= tick for time in seconds) for tick in ticks]
            axes.step(ticks, counts, where="post", label=solver)
        cases = len(solvers["tempter"])
        axes.set(title=f"{name} ({cases})", xscale="log", xlabel="seconds a case")
        axes.set(xticks=[1e-4, 1e-2, 1], ylim=(-0.03 * cases, 1.05 * cases))
    canvas.axes[0].set_ylabel("cases decided")
    canvas.axes[0].legend()
    canvas.savefig(PLOT, metadata={"Date": None})
