"""One HTTP server, on an inherited socket: python3 -m haproxy.server FD SEED ERROR_RATE."""

import asyncio
import heapq
import random
import socket
import sys
import time
from contextlib import suppress

from .cases import SERVICE_S, TIMEOUT_S, WORKERS


class Server:
    def __init__(self, seed: str, error_rate: float) -> None:
        self.luck = random.Random(seed)
        self.error_rate = error_rate
        self.free_at = [0.0] * WORKERS

    async def work(self) -> bytes:
        # Booking the first free worker on arrival is a FIFO queue whose wait is known at once. It
        # also keeps a late wake-up on a busy host from taking capacity away.
        now = time.monotonic()
        start = max(now, self.free_at[0])
        if start - now > TIMEOUT_S:
            return b"503 Service Unavailable"
        end = start + self.luck.expovariate(1 / SERVICE_S)
        heapq.heapreplace(self.free_at, end)
        fails = self.luck.random() < self.error_rate
        await asyncio.sleep(end - now)
        return b"500 Internal Server Error" if fails else b"200 OK"

    async def converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                request = await reader.readuntil(b"\r\n\r\n")
                status = b"200 OK" if request.startswith(b"GET /health") else await self.work()
                writer.write(b"HTTP/1.1 %b\r\nContent-Length: 0\r\n\r\n" % status)
        writer.close()

    async def serve(self, listener: socket.socket) -> None:
        server = await asyncio.start_server(self.converse, sock=listener, backlog=socket.SOMAXCONN)
        print("ready", flush=True)
        await server.serve_forever()


if __name__ == "__main__":
    asyncio.run(Server(sys.argv[2], float(sys.argv[3])).serve(
        socket.socket(fileno=int(sys.argv[1]))))
