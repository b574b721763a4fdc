"""Contest sizes: the whole process against the usual accepted solution."""

import statistics

from bench import TEMPTER, Bench, Command, figure, spread, timed

# The corpus, how often the baseline runs on it, and the least ratio wanted.
GOALS = [("contest-hard", 7, 200), ("seven-hard", 1, 1000)]
OUR_RUNS_A_ROUND = 11


def against_textbook(bench: Bench) -> None:
    for name, rounds, least in GOALS:
        theirs, ours = [], []
        for _ in range(rounds):
            theirs.append(seconds(bench, [bench.textbook], name))
            command: Command = [TEMPTER, "solve", "--jobs", "1"]
            runs = [seconds(bench, command, name) for _ in range(OUR_RUNS_A_ROUND)]
            ours.append(statistics.median(runs))
        ratios = [their / our for their, our in zip(theirs, ours, strict=True)]
        figure(f"{name}: textbook, s", spread(theirs))
        figure(f"{name}: tempter, ms", spread([1e3 * our for our in ours]))
        is_met = statistics.median(ratios) >= least
        bench.goal(f"{name}: times as fast", spread(ratios, 0), f"{least:,}", is_met)


def seconds(bench: Bench, command: Command, name: str) -> float:
    elapsed, verdicts = timed(command, bench.corpus(name))
    if verdicts != bench.answers(name):
        raise SystemExit(f"{command[0]} is wrong on {name}")
    return elapsed
