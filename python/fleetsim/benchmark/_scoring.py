"""Runs a policy in a case, and measures the days after the history."""

from dataclasses import dataclass

from .. import Simulation, run
from ._baselines import Scaling
from ._bound import fewest_instance_minutes
from ._cases import MINUTES_A_DAY, Case
from ._demand import by_minute
from ._scenarios import (ON_DEMAND_PRICE, PER_INSTANCE, SPOT_PRICE, load_of, one_instance,
                         scenario_of)


@dataclass(frozen=True)
class Score:
    """One run. The last four are SPEC's elasticity measures."""

    slo_missed: bool
    over_cost_limit: bool
    cost: float
    bound: float
    error_budget_used: float
    under_accuracy_percent: float
    over_accuracy_percent: float
    under_time_percent: float
    over_time_percent: float

    @property
    def passed(self) -> bool:
        return not (self.slo_missed or self.over_cost_limit)

    @property
    def cost_over_bound(self) -> float:
        return self.cost / self.bound


class Scorer:
    """What all policies share in one case: the seeds, and so the demand and the bounds."""

    def __init__(self, case: Case, seed: int, runs: int) -> None:
        self.case, self._seed = case, seed
        demands = by_minute(case.demand, case.days, seed, runs)
        start = case.history_days * MINUTES_A_DAY
        self.history_peak = max(demands[0][:start])
        price = SPOT_PRICE if case.uses_spot else ON_DEMAND_PRICE
        self._bounds = [
            fewest_instance_minutes([each / PER_INSTANCE for each in demand[start:]], case.slo)
            * price / 60 for demand in demands]
        self._totals = _running_totals(case)

    def score(self, scaling: Scaling) -> list[Score]:
        scenario = scenario_of(self.case, scaling.provider, scaling.rules)
        policies = None if scaling.policy is None else {"web": scaling.policy}
        return [self._score(Simulation(scenario, seed=self._seed, run=number, policies=policies),
                            bound) for number, bound in enumerate(self._bounds, 1)]

    def _score(self, simulation: Simulation, bound: float) -> Score:
        def totals_on(day: int) -> dict[str, float]:
            simulation.run_until(f"{day}d")
            return {name: simulation.value(text) for name, text in self._totals.items()}

        case = self.case
        # To ask for an expression first at a later time would replay the run.
        totals_on(0)
        before, after = totals_on(case.history_days), totals_on(case.days)
        scored = {name: after[name] - before[name] for name in after}
        cost, hours = scored["cost"], 24 * case.scored_days
        used = scored["bad"] / scored["requests"] / (1 - case.slo)
        return Score(used > 1, cost > case.cost_limit * bound, cost, bound, used,
                     *(100 * scored[name] / hours
                       for name in ("lack", "excess", "hours_under", "hours_over")))


def _bad_requests(case: Case) -> str:
    slow = f" + slow_requests{{over={case.latency}}}" if case.latency else ""
    return "unserved + errors" + slow


def rate_within_slo(case: Case) -> float:
    """The most requests a second that one instance can take for good, and meet the SLO."""
    if not case.latency:
        return PER_INSTANCE
    low, high = 0.0, float(PER_INSTANCE)
    while high - low > 0.01:
        middle = (low + high) / 2
        result = run(one_instance(load_of(case, middle), "1h"),
                     metrics={"bad_share": f"({_bad_requests(case)}) / requests"})
        is_met = result.metrics["bad_share"]["final"] <= 1 - case.slo
        low, high = (middle, high) if is_met else (low, middle)
    return low


def _rounded_up(expression: str) -> str:
    """An expression for the next whole number, which the expression language has no function for.

    A double of 2^52 or more has no bits left for a fraction, so adding that and taking it away
    rounds to the nearest whole number. Just under a half is added first, so that 3 stays 3.
    """
    return f"({expression} + 0.499999 + {2**52} - {2**52})"


def _running_totals(case: Case) -> dict[str, str]:
    need = _rounded_up(f"demand / {rate_within_slo(case)}")
    return {"cost": "cost", "requests": "requests", "bad": _bad_requests(case),
            "lack": f"hours((in_service < {need}) * (1 - in_service / {need}))",
            "excess": f"hours((in_service > {need}) * (in_service / {need} - 1))",
            "hours_under": f"seconds(in_service < {need}) / 3600",
            "hours_over": f"seconds(in_service > {need}) / 3600"}
