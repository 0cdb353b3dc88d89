from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import Any, final

version: str


def parse_seconds(text: str, /) -> float | None: ...


def half_width(samples: Sequence[float], /) -> float:
    """Of the mean's 95% interval, as in the commands' reports."""


@final
class Observation:
    """What a policy sees of its group at the end of each period."""

    time_s: float
    in_service: int
    pending: int
    desired: int
    min_size: int
    max_size: int
    demand: float
    demand_history: list[float]
    cpu: float | None
    error_rate: float | None
    latency_p99_s: float | None
    backlog: float
    jobs_waiting: int
    jobs_running: int
    oldest_job_age_s: float
    spot_notices: int


@final
class Request:
    def __init__(
        self,
        arguments: Sequence[bytes],
        texts: Mapping[str, str],
        policies: Mapping[str, Callable[[dict[str, float]], object]],
        /,
    ) -> None: ...
    def take_messages(self) -> list[str]: ...


@final
class Answer:
    def __init__(self, request: Request, /) -> None: ...
    def report(self, form: str, /) -> str: ...
    def columns(self) -> dict[str, list[Any]]: ...
    def part(self, index: int, /) -> Answer: ...
    def record(self, wants_events: bool, run: int | None, zone: str | None, /) -> str: ...


@final
class Stepper:
    def __init__(self, request: Request, /) -> None: ...
    def duration_s(self) -> float: ...
    def time_s(self) -> float: ...
    def run_until(self, time_s: float, /) -> None: ...
    def act(self, json: str, /) -> tuple[bool, str, str]: ...
    def value(self, expression: str, /) -> float: ...
    def actions(self) -> str: ...
    def result(self) -> Answer: ...


@final
class Episodes:
    def __init__(
        self,
        request: Request,
        group: str | None,
        period_s: float | None,
        reward: str,
        observed: Sequence[str],
        /,
    ) -> None: ...
    def capacity_max(self) -> int: ...
    def reset(self, seed: int | None, episode: int, /) -> bytearray: ...
    def step(self, capacity: int, /) -> tuple[bytearray, float, bool]: ...
    def result(self) -> Answer: ...
