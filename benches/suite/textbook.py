"""Contest sizes: the whole process against the usual accepted solution.

Each ratio is the median of pairs, each a run of the baseline beside the median of some of ours.
"""

import statistics
from pathlib import Path

import mazes
from bench import Bench, Command, answers, corpus, figure, spread, timed

OUR_RUNS_A_PAIR = 11
# The baseline takes about half a second a case of seven-hard, so it gets one case in this many.
SAMPLE_ONE_IN = 49


def against_textbook(bench: Bench) -> None:
    compare(bench, "contest-hard", [], pairs=5, least=200)
    compare(bench, "seven-hard", [], pairs=1, least=1000, one_in=SAMPLE_ONE_IN)


def compare(
    bench: Bench, name: str, flags: list[str], pairs: int, least: int, one_in: int = 1
) -> None:
    """We solve the sample `one_in` times over, so that starting the process counts as it would on
    the whole corpus. The solver keeps nothing from one case to the next."""
    cases, expected = mazes.read(corpus(name))[::one_in], answers(corpus(name))[::one_in]
    once, repeated = bench.write(cases), bench.write(cases * one_in)
    command: Command = [bench.tempter, "solve", "--jobs", "1", *flags]
    theirs, ours = [], []
    for _ in range(pairs):
        theirs.append(seconds([bench.textbook], once, expected))
        runs = [seconds(command, repeated, expected * one_in) for _ in range(OUR_RUNS_A_PAIR)]
        ours.append(statistics.median(runs) / one_in)
    ratios = [their / our for their, our in zip(theirs, ours, strict=True)]
    what = " ".join([f"{len(cases):,} cases of {name}", *flags])
    figure(f"{what}: textbook, s", spread(theirs))
    figure(f"{what}: tempter, ms", spread([1e3 * our for our in ours]))
    is_met = statistics.median(ratios) >= least
    bench.expect(f"{what}: times as fast", spread(ratios, 0), f"{least:,}", is_met)


def seconds(command: Command, source: Path, expected: list[str]) -> float:
    elapsed, printed = timed(command, source)
    if printed.split() != expected:
        raise SystemExit(f"{command[0]} gave a wrong answer")
    return elapsed
