"""What it costs to make certificates and to check them, in the CPU time of the whole process."""

import statistics

import mazes
import textbook
from bench import Bench, Command, cpu_seconds, figure, spread

PAIRS = 3


def costs(bench: Bench) -> None:
    corpora = bench.corpora("large", "dense", "huge", more_with=".ans")
    source = bench.write(case for path in corpora for case in mazes.read(path))
    results, ignored = bench.scratch / "results.json", bench.scratch / "ignored"
    solve: Command = [
        bench.tempter,
        "solve",
        source,
        "--json",
        "--jobs",
        "1",
        "--time-limit",
        "60s",
    ]
    making, checking = [], []
    for _ in range(PAIRS):
        plain = cpu_seconds(solve, ignored)
        making.append(cpu_seconds([*solve, "--certificate"], results) / plain)
        # It fails unless every NO has a certificate that holds.
        checking.append(cpu_seconds([bench.tempter, "verify", source, results], ignored) / plain)
    figure("corpora", ", ".join(path.stem for path in corpora))
    for what, ratios, most in (("with certificates", making, 2), ("verify", checking, 10)):
        is_met = statistics.median(ratios) <= most
        bench.expect(f"{what}: CPU over solving without", spread(ratios), f"at most {most}", is_met)
    textbook.compare(bench, "contest-hard", ["--verify"], pairs=3, least=10)
