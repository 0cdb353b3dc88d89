"""Reads from fleetsim the figures that other programs are set against."""

import json
import math
import statistics
import subprocess
from dataclasses import dataclass

SHORTEST_MS, LONGEST_MS = 1, 600_000
FEWEST_TO_COMPARE = 10


@dataclass
class Outcome:
    requests: float
    failed: float
    p99_s: float


def outcome_of(latencies: list[float], failed: int) -> Outcome:
    """From the seconds that each successful request took."""
    return Outcome(len(latencies) + failed, failed, statistics.quantiles(latencies, n=100)[-1])


def finals(command: list[str], *options: str) -> dict[str, float]:
    done = subprocess.run([*command, "--format", "json", *options], capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(f"fleetsim failed: {done.stderr}")
    return {name: each["final"] for name, each in json.loads(done.stdout)["metrics"].items()}


def simulate(command: list[str]) -> Outcome:
    totals = finals(command)

    def slower_than(milliseconds: int) -> float:
        return finals(command, "--metric", f"slow=slow_requests{{over={milliseconds}ms}}")["slow"]

    # `latency` is a level, so the p99 of a whole run has to be found by bisection.
    one_percent = slower_than(SHORTEST_MS) / 100
    low, high = SHORTEST_MS, LONGEST_MS
    while high - low > 1:
        middle = max(low + 1, math.isqrt(low * high))
        low, high = (middle, high) if slower_than(middle) > one_percent else (low, middle)
    return Outcome(totals["requests"], totals["errors"] + totals["unserved"], high / 1000)


def difference(simulated: float, measured: float) -> float:
    """As a share of what was measured."""
    return simulated / measured - 1 if measured else math.inf


def print_header(first: str, other: str) -> None:
    print(f"\n| {first} | Requests | Failed: {other} | fleetsim | Difference "
          f"| p99: {other} | fleetsim | Difference |\n" + "|---" * 8 + "|")


def print_row(name: str, measured: Outcome, simulated: Outcome) -> None:
    is_noise = max(simulated.failed, measured.failed) < FEWEST_TO_COMPARE
    apart = "" if is_noise else f"{difference(simulated.failed, measured.failed):+.1%}"
    print(f"| {name} | {measured.requests:,.0f} | {measured.failed:,.0f} | {simulated.failed:,.0f} "
          f"| {apart} | {measured.p99_s * 1000:,.0f} ms | {simulated.p99_s * 1000:,.0f} ms "
          f"| {difference(simulated.p99_s, measured.p99_s):+.1%} |", flush=True)
