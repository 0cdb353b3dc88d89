"""world-cup/queues.json in SimPy, request by request: world_cup_simpy.py BUILD WORLD_CUP_CSV.

SimPy takes the demand and the fleet's size from fleetsim's run. So this compares the traffic models
alone, and SimPy is spared the cost of the scaling rule.
"""

import csv
import heapq
import json
import random
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import simpy  # type: ignore[import]

from simulated import finals, outcome_of, print_header, print_row, simulate
from timing import costs_of

QUEUES = str(Path(__file__).resolve().parent / "world-cup" / "queues.json")
# As in that scenario.
WORKERS = 4
SERVICE_S = 0.32
TIMEOUT_S = 2
RETRIES = 2

# The half hour in which the whole run retries most, from the size that it has reached by then.
SLICE = {"groups.web.load.demand.origin": "1998-07-08T18:45:00Z", "duration": "30m",
         "groups.web.desired_capacity": 48}
# The scenario itself loses almost nothing, so the other two give failures to compare.
VARIANTS = {
    "As it is": (RETRIES, 600),
    "No retries": (0, 600),
    "At most 80 instances": (RETRIES, 80),
}


@dataclass
class Step:
    at: float
    demand: float
    instances: int


class Site:
    def __init__(self, retries: int) -> None:
        self.world = simpy.Environment()
        self.luck = random.Random(1)
        self.retries = retries
        # For each instance, a heap of the times at which its workers are free. A simpy.Resource
        # could not refuse on arrival a request that would wait too long.
        self.instances: list[list[float]] = []
        self.latencies: list[float] = []
        self.failed = 0

    def request(self) -> Iterator[object]:
        arrived = self.world.now
        for _ in range(1 + self.retries):
            free_at = self.luck.choice(self.instances)
            start = max(arrived, free_at[0])
            if start - arrived <= TIMEOUT_S:
                end = start + self.luck.expovariate(1 / SERVICE_S)
                heapq.heapreplace(free_at, end)
                yield self.world.timeout(end - arrived)
                self.latencies.append(self.world.now - arrived)
                return
        self.failed += 1

    def follow(self, steps: list[Step]) -> Iterator[object]:
        for step, following in zip(steps, steps[1:]):
            del self.instances[step.instances:]
            self.instances += [[0.0] * WORKERS for _ in range(step.instances - len(self.instances))]
            while self.world.now + (gap := self.luck.expovariate(step.demand)) < following.at:
                yield self.world.timeout(gap)
                self.world.process(self.request())
            yield self.world.timeout(following.at - self.world.now)


def settings(values: dict[str, object]) -> list[str]:
    return [word for path in values for word in ("--set", f"{path}={json.dumps(values[path])}")]


def steps_of(command: list[str]) -> list[Step]:
    with tempfile.TemporaryDirectory() as folder:
        series = Path(folder) / "series.csv"
        finals(command, "--series", str(series))
        return [Step(float(row["t"]), float(row["demand"]), int(row["in_service"]))
                for row in csv.DictReader(series.read_text().splitlines())]


def main(build: str, world_cup: str) -> None:
    whole = [f"{build}/fleetsim", "run", QUEUES,
             *settings({"groups.web.load.demand.file": world_cup})]
    print_header("Half an hour of the World Cup", "SimPy")
    simpy_costs = []
    for name, (retries, max_size) in VARIANTS.items():
        command = whole + settings(
            {**SLICE, "groups.web.load.retries": retries, "groups.web.max_size": max_size})
        site = Site(retries)
        site.world.process(site.follow(steps_of(command)))
        began = time.process_time()
        site.world.run()
        cpu_s = time.process_time() - began
        measured = outcome_of(site.latencies, site.failed)
        simpy_costs.append(cpu_s / measured.requests)
        print_row(name, measured, simulate(command))
    [cost] = costs_of([whole], repeats=9)
    own, theirs = cost.cpu_s / finals(whole)["requests"], min(simpy_costs)
    print(f"\nCPU time for a request: {theirs * 1e9:,.0f} ns in SimPy {simpy.__version__} at its "
          f"fastest, and {own * 1e9:.2f} ns in fleetsim over the 45 days: {theirs / own:,.0f} to 1")


if __name__ == "__main__":
    main(*sys.argv[1:])
