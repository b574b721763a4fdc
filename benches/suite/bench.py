"""Runs the product and the baselines, and prints figures beside what is wanted of them."""

import json
import os
import statistics
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import mazes
from mazes import Case

SUITE = Path(__file__).resolve().parent
PROJECT = SUITE.parents[1]
CORES = len(os.sched_getaffinity(0))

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
    tempter: Path
    earlier: Path | None
    scratch: Path
    # The user's own: files of contest text, and MovingAI maps.
    more_corpora: list[Path]
    maps: list[Path]
    missed: bool = False

    @cached_property
    def textbook(self) -> Path:
        binary = self.scratch / "textbook"
        subprocess.run(["g++", "-O2", SUITE / "textbook.cpp", "-o", binary], check=True)
        return binary

    def corpora(self, *names: str, more_with: str) -> list[Path]:
        """These, and those of the user's that have a file with the suffix `more_with` beside them."""
        more = [path for path in self.more_corpora if path.with_suffix(more_with).exists()]
        return [*map(corpus, names), *more]

    def write(self, cases: Iterable[Case]) -> Path:
        with NamedTemporaryFile("w", dir=self.scratch, suffix=".in", delete=False) as file:
            file.write(mazes.text(cases))
        return Path(file.name)

    def records(self, *arguments: str | Path) -> list[Any]:
        """What a command prints with --json. Exit code 3 means only that something is undecided."""
        run = subprocess.run([self.tempter, *arguments, "--json"], capture_output=True, check=False)
        if run.returncode not in (0, 3):
            raise SystemExit(run.stderr.decode())
        return [json.loads(line) for line in run.stdout.splitlines()]

    def solve(self, source: Path, *flags: str, jobs: int = 1) -> list[Result]:
        """Each case's result, at the default 1 s of CPU unless the flags say otherwise."""
        records = self.records("solve", source, "--jobs", str(jobs), *flags)
        return [Result(record["verdict"], record["cpu_us"] / 1e6) for record in records]

    def solve_and_check(self, cases: list[Case], jobs: int = 1) -> list[Result]:
        """As `solve`, and stops at a walk that is wrong or at an internal error."""
        records = self.records("solve", self.write(cases), "--jobs", str(jobs))
        for (maze, steps), record in zip(cases, records, strict=True):
            verdict = record["verdict"]
            if verdict == "INTERNAL_ERROR" or (
                verdict == "YES" and not mazes.is_walk(maze, record["path"], steps)
            ):
                raise SystemExit(f"{len(maze)} by {len(maze[0])}, T = {steps}: a wrong {verdict}")
        return [Result(record["verdict"], record["cpu_us"] / 1e6) for record in records]

    def expect(self, what: str, value: str, wanted: str, is_met: bool) -> None:
        self.missed |= not is_met
        figure(what, f"{value}; wanted {wanted}: {'met' if is_met else 'MISSED'}")


def corpus(name: str) -> Path:
    own = SUITE / f"corpora/{name}.in"
    return own if own.exists() else PROJECT / f"tests/data/{name}.in"


def answers(source: Path) -> list[str]:
    return source.with_suffix(".ans").read_text().split()


def figure(what: str, value: str) -> None:
    print(f"  {what:<52} {value}", flush=True)


def spread(values: Sequence[float], digits: int = 2) -> str:
    """The median, and the least and the most."""
    median, least, most = statistics.median(values), min(values), max(values)
    return f"{median:,.{digits}f} ({least:,.{digits}f} to {most:,.{digits}f}, n = {len(values)})"


def timed(command: Command, source: Path = Path(os.devnull)) -> tuple[float, str]:
    """The wall time of the whole process, and what it printed."""
    with source.open("rb") as text:
        started = time.perf_counter()
        output = subprocess.run(command, stdin=text, stdout=subprocess.PIPE, check=True).stdout
        return time.perf_counter() - started, output.decode()


def cpu_seconds(command: Command, output: Path) -> float:
    """The CPU time of the whole process, which must succeed."""
    with output.open("wb") as file, subprocess.Popen(command, stdout=file) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        raise SystemExit(f"{' '.join(map(str, command))} failed")
    return usage.ru_utime + usage.ru_stime


def peak_mebibytes(command: Command) -> float:
    """The peak resident memory, read from /proc: `wait4` would count this Python's too."""
    peak = 0.0
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, stdout=quiet, stderr=quiet) as process:
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith("VmHWM:"):
                    peak = int(line.split()[1]) / 1024
            time.sleep(0.001)
    if process.returncode not in (0, 3):
        raise SystemExit(f"{command[1]} exited with {process.returncode}")
    return peak
