"""A DMOJ checker that calls the tempter on the judge's PATH.

DMOJ's bridged checkers cannot: their sandbox lets them run no other program.
"""

import subprocess
import tempfile
from pathlib import Path

from dmoj.error import InternalError  # type: ignore[import-not-found]
from dmoj.result import CheckerResult  # type: ignore[import-not-found]

ACCEPTED, WRONG_ANSWER, FORMAT_ERROR = 0, 1, 2


def check(
    process_output: bytes,
    judge_output: bytes,
    judge_input: bytes,
    point_value: float,
    **_: object,
) -> CheckerResult:
    files = {"input": judge_input, "output": process_output, "answer": judge_output}
    with tempfile.TemporaryDirectory() as folder:
        for name, contents in files.items():
            Path(folder, name).write_bytes(contents)
        run = subprocess.run(
            ["tempter", "check", *files],
            cwd=folder,
            capture_output=True,
            encoding="utf-8",
            check=False,
        )
    if run.returncode not in (ACCEPTED, WRONG_ANSWER, FORMAT_ERROR):
        raise InternalError(run.stderr)
    passed = run.returncode == ACCEPTED
    return CheckerResult(passed, point_value * passed, feedback=run.stdout.strip())
