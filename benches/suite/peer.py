"""Large mazes: the cases decided in 1 s, alone and beside OR-Tools CP-SAT."""

import math
import statistics
from pathlib import Path

import cp_sat
import mazes
from bench import PROJECT, Bench, Result, answers, figure, spread

CORPORA = ("mid", "large", "dense", "huge")
LIMIT_SECONDS = 1.0
PLOT = PROJECT / "target/decided.svg"

# For each corpus and each solver, the seconds for each case: infinite if undecided.
Times = dict[str, dict[str, list[float]]]


def corpora(bench: Bench) -> None:
    for path in bench.corpora(*CORPORA, more_with=".ans"):
        times = checked_times(path, bench.solve_and_check(mazes.read(path)))
        decided = [time for time in times if time < math.inf]
        value = (
            f"{len(decided)} of {len(times)}; ms: median {1e3 * statistics.median(decided):.2f}, "
            f"most {1e3 * max(decided):.0f}, all {1e3 * sum(decided):,.0f}"
        )
        bench.expect(f"{path.stem}: decided", value, "all", len(decided) == len(times))


def against_cp_sat(bench: Bench) -> None:
    times: Times = {}
    for path in bench.corpora(*CORPORA, more_with=".ans"):
        name, cases = path.stem, mazes.read(path)
        ours = checked_times(path, bench.solve_and_check(cases))
        searches = [Result(*cp_sat.search(*case, LIMIT_SECONDS)) for case in cases]
        theirs = checked_times(path, searches)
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


def checked_times(path: Path, results: list[Result]) -> list[float]:
    for number, (result, answer) in enumerate(zip(results, answers(path), strict=True), 1):
        if result.is_decided and result.verdict != answer:
            raise SystemExit(f"{path}, case {number}: {result.verdict}, but the answer is {answer}")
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
