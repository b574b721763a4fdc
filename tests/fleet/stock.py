"""grpcio, with no code of its own for retries. stock.rs describes its input and its output."""

import itertools
import json
import sys
import threading
from collections import Counter
from pathlib import Path

import grpc

sys.path.insert(0, "proto")
messages, services = grpc.protos_and_services("tempter/v1/judge.proto")

SUMMARIES = {
    "BatchSolve": lambda it: " ".join(messages.Verdict.Name(one.verdict) for one in it.responses),
    "GradeSubmission": lambda it: messages.Outcome.Name(it.outcome),
    "GetInfo": lambda it: f"{it.workers} workers",
}


def run(judge, order):
    calls = [
        (method, getattr(messages, f"{method}Request").FromString(bytes.fromhex(request)))
        for method, request in order["calls"]
    ]
    stop, room, results = threading.Event(), threading.Semaphore(order["at_once"]), []
    if order["count"] is None:
        threading.Thread(target=lambda: (input(), stop.set()), daemon=True).start()

    def done(method, call):
        failed = call.code() != grpc.StatusCode.OK
        results.append(
            f"{call.code().name}: {call.details()}" if failed else SUMMARIES[method](call.result())
        )
        room.release()

    for method, request in itertools.islice(itertools.cycle(calls), order["count"]):
        if stop.is_set():
            break
        room.acquire()
        call = getattr(judge, method).future(request, timeout=order["seconds"])
        call.add_done_callback(lambda call, method=method: done(method, call))
    for _ in range(order["at_once"]):
        room.acquire()
    return Counter(results)


target, options, files = sys.argv[1], list(json.loads(sys.argv[2]).items()), sys.argv[3:]
if files:
    credentials = grpc.ssl_channel_credentials(*(Path(file).read_bytes() for file in files))
    channel = grpc.secure_channel(target, credentials, options)
else:
    channel = grpc.insecure_channel(target, options)
for line in iter(sys.stdin.readline, ""):
    print(json.dumps(run(services.JudgeStub(channel), json.loads(line))), flush=True)
