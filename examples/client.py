"""Streams two mazes to a daemon, and prints each answer as it comes.

pip install grpcio grpcio-tools
python3 examples/client.py 127.0.0.1:50051
"""

import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import grpc

# This compiles the proto as it runs. A larger program would generate its stubs ahead of time.
sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "proto"))
modules: Any = grpc.protos_and_services("tempter/v1/judge.proto")
messages, services = modules

MAZES = {
    "first": ["S.X.", "..X.", "..XD", "...."],
    "second": ["S.X.", "..X.", "...D"],
}


def requests() -> Iterator[Any]:
    for name, rows in MAZES.items():
        yield messages.SolveRequest(id=name, rows=rows, steps=5, want_path=True)


def main() -> None:
    address = sys.argv[1] if len(sys.argv) > 1 else "127.0.0.1:50051"
    with grpc.insecure_channel(address) as channel:
        try:
            for response in services.JudgeStub(channel).Solve(requests(), timeout=30):
                reason = messages.Reason.Name(response.reason) if response.reason else ""
                proof = response.path or reason or response.error
                print(response.id, messages.Verdict.Name(response.verdict), proof)
        except grpc.RpcError as error:
            sys.exit(f"{address}: {error.code().name}: {error.details()}")


if __name__ == "__main__":
    main()
