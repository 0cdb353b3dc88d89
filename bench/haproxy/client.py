"""An open-loop client: a request leaves on time, whatever became of those before it."""

import asyncio
import random
import time
from collections.abc import Iterator

from .cases import DURATION_S, Case

HOST = "127.0.0.1"


def arrivals(case: Case, seed: int) -> Iterator[float]:
    luck = random.Random(f"{seed} {case.demand}")
    ends = [start for start, _ in case.demand[1:]] + [DURATION_S]
    for (start, rate), end in zip(case.demand, ends):
        at = float(start)
        while (at := at + luck.expovariate(rate)) < end:
            yield at


class Client:
    def __init__(self, port: int) -> None:
        self.port = port
        self.idle: list[tuple[asyncio.StreamReader, asyncio.StreamWriter]] = []
        self.latencies: list[float] = []
        self.failed = 0

    async def request(self, due: float) -> None:
        reader, writer = (
            self.idle.pop() if self.idle else await asyncio.open_connection(HOST, self.port))
        writer.write(b"GET / HTTP/1.1\r\nHost: bench\r\n\r\n")
        try:
            succeeded = (await reader.readuntil(b"\r\n\r\n")).startswith(b"HTTP/1.1 200")
        except (asyncio.IncompleteReadError, ConnectionError):
            succeeded = False
        if succeeded:
            # From when it was due, so that a stalled client cannot hide slow answers.
            self.latencies.append(time.monotonic() - due)
            self.idle.append((reader, writer))
        else:
            self.failed += 1
            writer.close()

    async def send(self, times: Iterator[float]) -> None:
        began = time.monotonic()
        async with asyncio.TaskGroup() as requests:
            for at in times:
                await asyncio.sleep(began + at - time.monotonic())
                requests.create_task(self.request(began + at))
        for _, writer in self.idle:
            writer.close()
