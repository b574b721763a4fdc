"""Runs the product and the baselines, and prints figures beside their goals."""

import json
import statistics
import subprocess
import time
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
TEMPTER = PROJECT / "target/release/tempter"

Command = Sequence[str | Path]


@dataclass
class Result:
    verdict: str
    cpu_seconds: float

    @property
    def is_decided(self) -> bool:
        return self.verdict in ("YES", "NO")


@dataclass
class Bench:
    folder: Path
    scratch: Path
    missed: bool = False

    @cached_property
    def textbook(self) -> Path:
        binary = self.scratch / "textbook"
        subprocess.run(["g++", "-O2", self.folder / "tools/textbook.cpp", "-o", binary], check=True)
        return binary

    def corpus(self, name: str) -> Path:
        return self.folder / f"cases/{name}.in"

    def answers(self, name: str) -> list[str]:
        return self.corpus(name).with_suffix(".ans").read_text().split()

    def goal(self, what: str, value: str, goal: str, is_met: bool) -> None:
        self.missed |= not is_met
        figure(what, f"{value}; goal {goal}: {'met' if is_met else 'MISSED'}")


def figure(what: str, value: str) -> None:
    print(f"  {what:<52} {value}", flush=True)


def spread(values: Sequence[float], digits: int = 2) -> str:
    """The median, and the least and the most."""
    median, least, most = statistics.median(values), min(values), max(values)
    return f"{median:,.{digits}f} ({least:,.{digits}f} to {most:,.{digits}f}, n = {len(values)})"


def timed(command: Command, source: Path) -> tuple[float, list[str]]:
    """The wall time of the whole process, and the words that it printed."""
    with source.open("rb") as text:
        started = time.perf_counter()
        output = subprocess.run(command, stdin=text, stdout=subprocess.PIPE, check=True).stdout
        return time.perf_counter() - started, output.decode().split()


def solve(source: Path, *flags: str) -> list[Result]:
    """Each case's result on one worker, at the default 1 s of CPU unless the flags say otherwise."""
    command: Command = [TEMPTER, "solve", source, "--json", "--jobs", "1", *flags]
    run = subprocess.run(command, capture_output=True, check=False)
    if run.returncode not in (0, 3):
        raise SystemExit(run.stderr.decode())
    lines = map(json.loads, run.stdout.splitlines())
    return [Result(line["verdict"], line["cpu_us"] / 1e6) for line in lines]
