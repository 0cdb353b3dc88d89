"""Starts the servers and HAProxy, sends one case's load, and stops them."""

import asyncio
import resource
import socket
import subprocess
import sys
import tempfile
import urllib.request
from contextlib import ExitStack
from pathlib import Path

from .cases import CANARY_ERROR_RATE, CHECK_INTERVAL_S, FAILED_CHECKS, SERVERS, Case
from .client import HOST, Client, arrivals

# Well above the 1,000 or so requests of a full backlog, so that HAProxy itself queues none.
CONNECTIONS = 1900


def configuration(case: Case, listener: int, ports: list[int]) -> str:
    # `random` draws from a hash ring, whose shares are uneven unless the weights are large.
    weight = 256 if case.balance.startswith("random") else 1
    servers = "".join(f"  server s{port} {HOST}:{port}\n" for port in ports)
    return f"""global
  nbthread 1
  maxconn {CONNECTIONS}
listen web
  bind fd@{listener}
  mode http
  balance {case.balance}
  retries 0
  no option redispatch
  timeout connect 5s
  timeout client 5m
  timeout server 30s
  monitor-uri /ready
  option httpchk GET /health
  default-server weight {weight} check inter {CHECK_INTERVAL_S}s fall {FAILED_CHECKS}
{servers}"""


def listen(cleanup: ExitStack) -> socket.socket:
    """On a free port, which stays reserved so that no stranger gets a killed server's requests."""
    holder = cleanup.enter_context(socket.socket())
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEPORT, 1)
    holder.bind((HOST, 0))
    return socket.create_server(holder.getsockname(), backlog=socket.SOMAXCONN, reuse_port=True)


def start(cleanup: ExitStack, command: list[str],
          listener: socket.socket) -> subprocess.Popen[bytes]:
    process = cleanup.enter_context(subprocess.Popen(
        command, pass_fds=[listener.fileno()], cwd=Path(__file__).resolve().parents[1],
        stdout=subprocess.PIPE))
    cleanup.callback(process.kill)
    return process


def start_server(cleanup: ExitStack, seed: str,
                 error_rate: float) -> tuple[subprocess.Popen[bytes], int]:
    with listen(cleanup) as listener:
        process = start(cleanup, [sys.executable, "-B", "-m", "haproxy.server",
                                  str(listener.fileno()), seed, str(error_rate)], listener)
        if not (process.stdout and process.stdout.readline()):
            raise RuntimeError("a server did not start")
        return process, listener.getsockname()[1]


def start_haproxy(cleanup: ExitStack, haproxy: str, case: Case, ports: list[int]) -> int:
    path = Path(cleanup.enter_context(tempfile.TemporaryDirectory())) / "haproxy.cfg"
    with listen(cleanup) as listener:
        path.write_text(configuration(case, listener.fileno(), ports))
        start(cleanup, [haproxy, "-db", "-f", str(path)], listener)
        port: int = listener.getsockname()[1]
    direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    direct.open(f"http://{HOST}:{port}/ready", timeout=10).close()
    return port


def measure(haproxy: str, case: Case, seed: int) -> Client:
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
    with ExitStack() as cleanup:
        servers = [start_server(cleanup, f"{seed} {index}",
                                CANARY_ERROR_RATE if index < case.canaries else 0)
                   for index in range(SERVERS)]
        client = Client(start_haproxy(cleanup, haproxy, case, [port for _, port in servers]))

        async def run() -> None:
            if case.kill_at_s is not None:
                # HAProxy staggers its checks, so the middle server's are half an interval late.
                victim, _ = servers[SERVERS // 2]
                asyncio.get_running_loop().call_later(case.kill_at_s, victim.kill)
            await client.send(arrivals(case, seed))

        asyncio.run(run())
    return client
