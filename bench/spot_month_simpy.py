"""The model of bare_loop.cpp in SimPy."""

import random
from collections.abc import Iterator

import simpy  # type: ignore[import]

DESIRED = 1000
MONTH = 30 * 86_400
BOOT = 90
TICK = 60
MEAN_LIFETIME = 6 * 3600


class Fleet:
    def __init__(self) -> None:
        self.world = simpy.Environment()
        self.luck = random.Random(1)
        self.serving = [0, 0, 0]
        self.launched = 0
        self.reclaimed = 0

    def live(self, zone: int) -> Iterator[object]:
        yield self.world.timeout(BOOT)
        self.serving[zone] += 1
        yield self.world.timeout(self.luck.expovariate(1 / MEAN_LIFETIME))
        self.serving[zone] -= 1
        self.reclaimed += 1

    def refill(self) -> Iterator[object]:
        while True:
            while self.launched - self.reclaimed < DESIRED:
                self.world.process(self.live(self.launched % len(self.serving)))
                self.launched += 1
            yield self.world.timeout(TICK)


if __name__ == "__main__":
    fleet = Fleet()
    fleet.world.process(fleet.refill())
    fleet.world.run(until=MONTH)
    print(f"{fleet.reclaimed} reclaimed, {sum(fleet.serving)} serving")
