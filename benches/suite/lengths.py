"""Every length of a maze: in one call, and T by T on lattices whose corridors leave gaps."""

from typing import Any

import mazes
from bench import CORES, Bench, answers, corpus


def every_length(bench: Bench) -> None:
    for name, least in (("mid", 1.0), ("dense", 0.95)):
        cases = mazes.read(corpus(name))
        distinct = list(dict.fromkeys(tuple(maze) for maze, _ in cases))
        source = bench.write((list(maze), 1) for maze in distinct)
        records = bench.records("lengths", source, "--time-limit", "1s", "--jobs", str(CORES))
        found = dict(zip(distinct, records, strict=True))
        for (maze, steps), answer in zip(cases, answers(corpus(name)), strict=True):
            record = found[tuple(maze)]
            is_possible = holds(record["possible"], steps)
            if not holds(record["unknown"], steps) and is_possible != (answer == "YES"):
                raise SystemExit(f"{name}: lengths contradicts the {answer} for T = {steps}")
        finished = sum(not record["unknown"] for record in records)
        slowest = max(record["cpu_us"] for record in records) / 1e3
        value = f"{finished} of {len(records)}; slowest {slowest:.0f} ms"
        is_met = finished >= least * len(records)
        bench.expect(f"{name}: mazes finished in 1 s", value, f"{least:.0%}", is_met)


def holds(ranges: Any, steps: int) -> bool:
    return any(steps in range(first, last + 1, 2) for first, last in ranges)


def lattices(bench: Bench) -> None:
    for period in range(2, 6):
        cases = []
        for most in (21, 51, 101):
            maze = lattice(period, (most - 1) // period * period + 1)
            flags = ["--longest", "--time-limit", "1s"]
            # The bound is the longest walk once that is proved, and asks no less of us before.
            [record] = bench.records("lengths", bench.write([(maze, 1)]), *flags)
            lengths = range(record["shortest"], int(0.9 * record["bound"]) + 1, 2)
            cases += [(maze, steps) for steps in lengths]
        results = bench.solve_and_check(cases, CORES)
        decided = sum(result.is_decided for result in results)
        slowest = 1e3 * max(result.cpu_seconds for result in results)
        value = f"{decided} of {len(cases)}; slowest {slowest:.0f} ms"
        what = f"period {period}: T up to 90% of the longest, in 1 s"
        bench.expect(what, value, "all", decided == len(cases))


def lattice(period: int, side: int) -> mazes.Maze:
    """Square pillars between corridors one cell wide, from corner to corner."""
    maze = [
        "".join("X" if row % period and column % period else "." for column in range(side))
        for row in range(side)
    ]
    return mazes.with_ends(maze, (0, 0), (side - 1, side - 1))
