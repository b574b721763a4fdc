"""Streams cases to daemons, then grades submissions by the digests of their tests.

pip install grpcio grpcio-tools
python3 examples/client.py 127.0.0.1:50051
python3 examples/client.py ipv4:127.0.0.1:50051,127.0.0.1:50052
"""

import sys
from hashlib import sha256
from pathlib import Path
from typing import Any

import grpc

ROOT = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(ROOT / "proto"))
# This compiles the proto as it runs. A larger program would generate its stubs ahead of time.
modules: Any = grpc.protos_and_services("tempter/v1/judge.proto")
messages, services = modules
OPTIONS = [
    ("grpc.service_config", (ROOT / "config/service-config.json").read_text()),
    ("grpc.per_rpc_retry_buffer_size", 4 << 20),  # A larger request is not retried.
    ("grpc.keepalive_time_ms", 10_000),  # Notices a daemon that has gone silent.
    ("grpc.default_authority", "tempter"),  # Only a target of the form ipv4:A,B needs this.
]

MAZES = {"first": ["S.X.", "..X.", "..XD", "...."], "second": ["S.X.", "..X.", "...D"]}
TESTS = [b"1 3 2\nS.D\n1 3 1\nS.D\n0 0 0\n", b"2 2 2\nS.\n.D\n0 0 0\n"]
SUBMISSIONS = [[b"YES\nNO\n", b"YES\n"], [b"YES\nYES\n", b"YES\n"]] * 10


def solve(judge: Any) -> None:
    requests = (
        messages.SolveRequest(id=name, rows=rows, steps=5, want_path=True)
        for name, rows in MAZES.items()
    )
    for response in judge.Solve(requests, timeout=60):
        proof = response.path or response.error or messages.Reason.Name(response.reason)
        print(response.id, messages.Verdict.Name(response.verdict), proof)


def grade(judge: Any) -> None:
    whole = [{"input": test} for test in TESTS]
    digests = [{"input_sha256": sha256(test).digest()} for test in TESTS]
    misses = uploads_due = 0
    for number, outputs in enumerate(SUBMISSIONS, 1):
        while True:
            tests = whole if uploads_due > 0 else digests
            uploads_due -= 1
            runs = [test | {"output": output} for test, output in zip(tests, outputs, strict=True)]
            response = judge.GradeSubmission(
                messages.GradeSubmissionRequest(tests=runs), timeout=60
            )
            if response.outcome != messages.OUTCOME_UNKNOWN_TEST:
                break
            # Daemons take turns, so it may take several uploads to reach the one that missed.
            misses += 1
            uploads_due = misses
        how = "uploaded" if tests is whole else "by digest"
        print(number, messages.Outcome.Name(response.outcome), response.tests_passed, how)


with grpc.insecure_channel(sys.argv[1] if sys.argv[1:] else "127.0.0.1:50051", OPTIONS) as channel:
    solve(services.JudgeStub(channel))
    grade(services.JudgeStub(channel))
