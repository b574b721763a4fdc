"""How the solver scales with the maze and with the workers, on mazes made here from a seed."""

import random
import statistics
import subprocess
import time

from bench import Bench, Command, corpus, peak_mebibytes, spread
from mazes import Case, Maze, Position, with_ends


def rectangles(bench: Bench) -> None:
    """Each empty rectangle is asked every length from the most cells down to its longest walk."""
    dice = random.Random(1)

    def side() -> int:
        return dice.choice([2, 3, 4, 119, 120, dice.randint(2, 120), dice.randint(2, 120)])

    def place(size: int) -> int:
        return dice.choice([0, 1, size - 2, size - 1, dice.randrange(size), dice.randrange(size)])

    pending: list[Case] = []
    while len(pending) < 3000:
        rows, columns = side(), side()
        start, door = ((place(rows), place(columns)) for _ in range(2))
        if start != door:
            too_long = rows * columns + (rows * columns + sum(start) + sum(door)) % 2
            pending.append((rubble((rows, columns), 0, start, door, dice), too_long))
    slowest, undecided = 0.0, 0
    while pending:
        results = bench.solve(bench.write(pending))
        slowest = max(slowest, *(result.cpu_seconds for result in results))
        undecided += sum(not result.is_decided for result in results)
        asked = zip(pending, results, strict=True)
        pending = [(maze, steps - 2) for (maze, steps), result in asked if result.verdict == "NO"]
    is_met = slowest <= 0.1 and not undecided
    bench.expect(
        "3,000 empty rectangles: slowest case, ms",
        f"{1e3 * slowest:.1f}",
        "100",
        is_met,
    )


def megacell(bench: Bench) -> None:
    for walls in (0, 0.05):
        ratios = []
        for _ in range(9):
            small, large = (
                bench.solve(bench.write([square(n, walls, 0.5)]))[0] for n in (256, 1024)
            )
            if (small.verdict, large.verdict) != ("YES", "YES"):
                raise SystemExit("an easy case was not decided")
            ratios.append(large.cpu_seconds / small.cpu_seconds)
        what = f"easy YES, {walls:.0%} walls: time of 1024 over 256"
        bench.expect(what, spread(ratios, 1), "at most 20", statistics.median(ratios) <= 20)

    hard = bench.write([square(1024, 0.2, 0.73)])
    late = []
    for limit in (2, 5, 10, 20, 50, 100, 150, 200, 300, 500, 1000, 2000, 4000):
        [result] = bench.solve(hard, "--time-limit", f"{limit}ms")
        if result.is_decided:
            break
        late.append(1e3 * result.cpu_seconds - limit)
    bench.expect("stop past limits from 2 ms up, ms", spread(late, 1), "20", max(late) <= 20)

    for limit in (16, 64, 128, 512):
        flags = ["--memory-limit", f"{limit}MiB", "--time-limit", "5s"]
        peak = peak_mebibytes([bench.tempter, "solve", hard, *flags])
        what = f"peak memory at a limit of {limit} MiB"
        bench.expect(what, f"{peak:.0f}", f"under {limit + 64}", peak < limit + 64)


def jobs(bench: Bench) -> None:
    """One process with two workers does a file twice over; two with one each do it once each."""
    for name, copies in (("large", 3), ("dense", 10)):
        cases = corpus(name).read_text().rsplit("0 0 0", 1)[0]
        half, whole = bench.scratch / "half.in", bench.scratch / "whole.in"
        half.write_text(cases * copies + "0 0 0\n")
        whole.write_text(cases * 2 * copies + "0 0 0\n")
        apart: list[Command] = [[bench.tempter, "solve", half, "--jobs", "1"]] * 2
        together: list[Command] = [[bench.tempter, "solve", whole, "--jobs", "2"]]
        ratios = [seconds_for_all(apart) / seconds_for_all(together) for _ in range(5)]
        what = f"{name}: work of --jobs 2 over two processes"
        bench.expect(what, spread(ratios), "0.9", statistics.median(ratios) >= 0.9)


def seconds_for_all(commands: list[Command]) -> float:
    started = time.perf_counter()
    processes = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for command in commands]
    if {process.wait() for process in processes} != {0}:
        raise SystemExit("a case was not decided")
    return time.perf_counter() - started


def square(side: int, walls: float, share: float) -> Case:
    """From near one corner to near the other, over `share` of all cells."""
    ends = (side // 8, side // 8), (side - side // 8, side - side // 8)
    return rubble((side, side), walls, *ends, random.Random(2)), int(side * side * share / 2) * 2


def rubble(
    size: Position, walls: float, start: Position, door: Position, dice: random.Random
) -> Maze:
    rows = [dice.choices("X.", [walls, 1 - walls], k=size[1]) for _ in range(size[0])]
    return with_ends(["".join(row) for row in rows], start, door)
