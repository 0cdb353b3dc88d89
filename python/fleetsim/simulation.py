"""One run that the caller moves forward."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from . import _native
from ._documents import Documents, Time, seconds_in
from ._request import Request, Source
from .commands import Metrics, Policies, Settings
from .errors import BadInput
from .results import Result


@dataclass(frozen=True)
class ActionResult:
    """Whether the simulated service took a request. If not, its error code and the reason."""

    accepted: bool
    code: str
    reason: str

    def __bool__(self) -> bool:
        return self.accepted


class Simulation:
    """It begins at time 0. Stopping and reading never change its result."""

    def __init__(self, scenario: Source, *, set: Settings | None = None, seed: int | None = None,
                 run: int | None = None, zone: str | None = None, metrics: Metrics | None = None,
                 policies: Policies | None = None, **flags: Any) -> None:
        if "runs" in flags:
            raise BadInput("error: a Simulation is one run\nhelp: choose which with `run`")
        flags |= {"set": set, "seed": seed, "run": run, "zone": zone, "metrics": metrics}
        self._request = Request("run", [scenario], flags, policies)
        self._stepper = self._request.call(_native.Stepper, self._request.native)

    @property
    def time_s(self) -> float:
        return self._stepper.time_s()

    @property
    def duration_s(self) -> float:
        return self._stepper.duration_s()

    def run_until(self, time: Time) -> None:
        """Goes on to a time such as "30m", or to so many seconds.

        A policy that is due at that very time is called when the run goes on, or in `finish`.
        """
        self._stepper.run_until(seconds_in(time))

    def value(self, expression: str) -> float:
        """The present value of an expression. A condition gives 1 or 0, and an unknown NaN."""
        return self._stepper.value(expression)

    def act(self, action: Mapping[str, Any]) -> ActionResult:
        """Plays a timeline entry, written without `at`. A refusal fails the run."""
        return ActionResult(*self._stepper.act(Documents().json_of(action)))

    def actions(self) -> dict[str, Any]:
        """The actions so far. With them as `with_`, `run` gives this run's result."""
        return dict(json.loads(self._stepper.actions()))

    def finish(self) -> Result:
        """Goes on to the end of the scenario."""
        return Result(self._request, self._request.call(self._stepper.result))
