"""Sends contest cases and reads nothing, until flow control stops it.

It then prints how many it sent, waits for standard input to close, and checks every answer.
"""

import itertools
import sys
import threading
import time

import grpc

sys.path.insert(0, "proto")
messages, services = grpc.protos_and_services("tempter/v1/judge.proto")

# Far more than all the buffers between here and the daemon hold.
MOST = 2_000_000
sent = 0
enough = threading.Event()


def requests():
    global sent
    for steps in itertools.cycle([4, 5]):
        if enough.is_set():
            return
        sent += 1
        yield messages.SolveRequest(rows=["S.X.", "..X.", "...D"], steps=steps, want_path=True)


with grpc.insecure_channel(sys.argv[1], [("grpc.enable_http_proxy", 0)]) as channel:
    call = services.JudgeStub(channel).Solve(requests(), timeout=300)
    before = 0
    while sent == 0 or sent != before:
        assert call.is_active(), call.details()
        assert sent < MOST, "the daemon never stopped reading"
        before = sent
        time.sleep(1)
    print(sent, flush=True)
    sys.stdin.read()
    enough.set()

    answered = 0
    for response in call:
        expected = [messages.VERDICT_NO, messages.VERDICT_YES][answered % 2]
        assert (response.index, response.verdict) == (answered, expected), response
        answered += 1
    assert answered == sent, (answered, sent)
