"""Every benchmark: python3 benches/suite FOLDER [PART...]

FOLDER holds the corpora in cases/ and the baselines in tools/; docs/benchmarks.md lists them.
It needs g++, and the PyPI packages ortools, matplotlib, grpcio and grpcio-tools.
Exits 1 if a goal is missed.
"""

import argparse
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import peer
import scale
import textbook
from bench import PROJECT, Bench


def cargo_bench(bench: Bench, name: str, *arguments: str | Path) -> None:
    command = ["cargo", "bench", "--quiet", "--bench", name, "--", *arguments]
    bench.missed |= subprocess.run(command, cwd=PROJECT, check=False).returncode != 0


PARTS: dict[str, Callable[[Bench], None]] = {
    "contest": textbook.against_textbook,
    "corpora": peer.corpora,
    "peer": peer.against_cp_sat,
    "rectangles": scale.rectangles,
    "megacell": scale.megacell,
    "jobs": scale.jobs,
    "generate": lambda bench: cargo_bench(bench, "generate", bench.textbook),
    "daemon": lambda bench: cargo_bench(bench, "daemon"),
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", metavar="part", help=", ".join(PARTS))
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}; the parts are {', '.join(PARTS)}")
    subprocess.run(["cargo", "build", "--quiet", "--release"], cwd=PROJECT, check=True)
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(arguments.folder.resolve(), Path(scratch))
        for name in arguments.parts or PARTS:
            print(f"\n{name}", flush=True)
            PARTS[name](bench)
        return int(bench.missed)


if __name__ == "__main__":
    sys.exit(main())
