"""The cases of the benchmark."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

MINUTES_A_DAY = 1440


@dataclass(frozen=True)
class Trace:
    """A public file, and how to read it as a series."""

    name: str
    source: str
    options: Mapping[str, Any]
    # Over the days that its case uses. It tells the published data from an edited or misread copy.
    mean: float


@dataclass(frozen=True)
class Case:
    name: str
    # A series, to which a trace adds its file.
    demand: Mapping[str, Any]
    # The most that a run may cost and pass, as a multiple of the hindsight bound.
    cost_limit: float
    history_days: int = 3
    scored_days: int = 2
    # The share of requests that must succeed, and do so within `latency` if that is given.
    slo: float = 0.999
    latency: str | None = None
    boot_median_s: int = 90
    uses_spot: bool = False
    timeline: Sequence[Mapping[str, Any]] = ()
    demand_trace: Trace | None = None
    spot_stock_traces: Mapping[str, Trace] = field(default_factory=dict)

    @property
    def days(self) -> int:
        return self.history_days + self.scored_days

    @property
    def traces(self) -> list[Trace]:
        return [*filter(None, [self.demand_trace]), *self.spot_stock_traces.values()]


def _daily(low: int, high: int, **more: Any) -> dict[str, Any]:
    return {"shape": "daily", "min": low, "max": high, "noise": 0.03, **more}


def _spike(at: str, peak: float, over: str, **more: Any) -> dict[str, Any]:
    return {"shape": "spike", "base": 1, "peak": peak, "at": at, "over": over, "for": "1h", **more}


def _uniform(low: str, high: str) -> dict[str, str]:
    return {"distribution": "uniform", "min": low, "max": high}


_OFFICE_HOURS = {"steps": [["0h", 800], ["9h", 800], ["9h10m", 3600], ["17h", 3600], ["19h", 800]],
                 "repeat": "1d", "interpolate": True, "noise": 0.03}

SYNTHETIC = (
    Case("morning-rush", _OFFICE_HOURS, cost_limit=2),
    Case("flash-crowd",
         _daily(1000, 3000, scale=_spike("3d11h", 3, "8m", scale=_spike("4d19h", 3, "8m"))),
         cost_limit=2),
    Case("slow-boots",
         _daily(600, 3000, scale={"shape": "growth", "percent": 15, "every": "1d",
                                  "scale": _spike("4d9h", 2, "30m")}),
         cost_limit=2, boot_median_s=900),
    Case("latency", _daily(1000, 4000, noise=0.15, noise_step="10m"),
         cost_limit=2, slo=0.99, latency="300ms"),
    Case("zone-loss", _daily(1500, 4000), cost_limit=2,
         timeline=[{"at": at, "do": do, **more} for at in ("3d13h", "4d10h") for do, more in (
             ("zone_outage", {"zone": "random", "for": "2h"}), ("stock_out", {"for": "30m"}))]),
    Case("spot-storms", _daily(1500, 4000), cost_limit=4, uses_spot=True,
         timeline=[{"every": _uniform("3h", "9h"), "do": "spot_reclaim", "percent": 60,
                    "stock_out_for": _uniform("30m", "90m")}]),
)

_NAB = "https://github.com/numenta/NAB, under data/"
_SKYPILOT = ("https://github.com/skypilot-org/spot-traces, under "
             "availability/16-node/aws-08-27-2023")

FROM_TRACES = (
    Case("world-cup", {"scale": 2}, cost_limit=2, history_days=7, scored_days=3,
         boot_median_s=600,
         demand_trace=Trace(
             "invocation_count.csv", "https://github.com/nimamahmoudi/worldcup98-dataset",
             {"per": "1m", "origin": "1998-06-22T00:00:00Z"}, mean=529.0202)),
    Case("taxi", {"scale": 0.2, "interpolate": True, "noise": 0.03},
         cost_limit=2, history_days=7, scored_days=3, boot_median_s=900,
         demand_trace=Trace(
             "nyc_taxi.csv", _NAB + "realKnownCause",
             {"origin": "2015-01-19T00:00:00Z"}, mean=12881.06)),
    Case("load-balancer", {"scale": 20, "interpolate": True}, cost_limit=3, slo=0.95,
         demand_trace=Trace(
             "elb_request_count_8c0756.csv", _NAB + "realAWSCloudwatch",
             {"origin": "2014-04-14T00:04:00Z"}, mean=66.74583)),
    Case("cluster", {"scale": 60}, cost_limit=2, slo=0.99, latency="300ms",
         demand_trace=Trace(
             "machine_usage_days_1_to_8_grouped_300_seconds.csv",
             "https://github.com/alejandrofdez-us/DataCenter-Traces-Datasets, under alibaba2018",
             {"column": "cpu_util_percent", "step": "5m"}, mean=39.19333)),
    Case("spot-stock", _daily(1000, 2500), cost_limit=4, slo=0.99, uses_spot=True,
         spot_stock_traces={
             "a": Trace("us-east-2b_v100_1.json", _SKYPILOT, {}, mean=13.17847),
             "b": Trace("us-west-2a_v100_1.json", _SKYPILOT, {}, mean=1.734028),
             "c": Trace("us-west-2c_v100_1.json", _SKYPILOT, {}, mean=1.217361)}),
)
