"""`tempter grade` against a shell loop over `tempter check`."""

import json
import random
import statistics
from pathlib import Path

from bench import Bench, Command, figure, peak_mebibytes, spread, timed

OUTPUTS = 10_000
PAIRS = 5
# The loop's cost for each output is constant, so each pair times it on a share and scales that up.
LOOP_ONE_IN = 20
LOOP = 'test=$1; shift; for output; do "$0" check "$test" "$output" >/dev/null 2>&1; echo $?; done'
EXIT_CODES = {"ACCEPTED": "0", "WRONG_ANSWER": "1", "FORMAT_ERROR": "2"}


def against_a_loop(bench: Bench) -> None:
    test = bench.scratch / "1.in"
    test.write_text(timed([bench.tempter, "generate", "--seed", "1", "--count", "100"])[1])
    right = timed([bench.tempter, "solve", test])[1]
    outputs = write_outputs(bench.scratch / "outputs", right.split())
    grade: Command = [bench.tempter, "grade", "--json", test]
    ours, theirs = [], []
    for pair in range(PAIRS):
        seconds, rows = timed([*grade, *outputs])
        ours.append(seconds)
        seconds, codes = timed(["sh", "-c", LOOP, bench.tempter, test, *outputs[pair::LOOP_ONE_IN]])
        theirs.append(seconds * LOOP_ONE_IN)
        graded = [EXIT_CODES[json.loads(row)["outcome"]] for row in rows.splitlines()]
        if graded[pair::LOOP_ONE_IN] != codes.split():
            raise SystemExit("grade and check disagree")
    ratios = [their / our for their, our in zip(theirs, ours, strict=True)]
    figure(f"{OUTPUTS:,} outputs of 100 cases: the loop, s", spread(theirs, 1))
    figure(f"{OUTPUTS:,} outputs of 100 cases: grade, s", spread(ours, 3))
    bench.expect("times as fast", spread(ratios, 0), "50", statistics.median(ratios) >= 50)

    peaks = []
    for mebibytes in (1, 32):
        padded = bench.scratch / "padded.out"
        padded.write_text(right + " " * (mebibytes << 20))
        copies = [bench.scratch / f"{mebibytes}-{number}.out" for number in range(8)]
        for copy in copies:
            copy.hardlink_to(padded)
        padded.unlink()
        peaks.append(peak_mebibytes([*grade, *copies]))
    value = f"{peaks[0]:.1f}, {peaks[1]:.1f}"
    what = "peak MiB with outputs of 1 MiB, and of 32 MiB"
    bench.expect(what, value, "no growth", peaks[1] < peaks[0] + 4)


def write_outputs(folder: Path, right: list[str]) -> list[Path]:
    """In each, one answer is replaced: by the right one, by the wrong one or by junk."""
    dice = random.Random(1)
    folder.mkdir()
    outputs = [folder / f"{number}.out" for number in range(OUTPUTS)]
    for output in outputs:
        words = right.copy()
        words[dice.randrange(len(words))] = dice.choices(["YES", "NO", "?"], [5, 5, 1])[0]
        output.write_text("\n".join([*words, ""]))
    return outputs
