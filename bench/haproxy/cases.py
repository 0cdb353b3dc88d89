"""The set-up. The real servers and fleetsim's scenario are both derived from it."""

from dataclasses import dataclass
from typing import Any

SERVERS = 10
WORKERS = 4
SERVICE_S = 0.08
TIMEOUT_S = 2
CHECK_INTERVAL_S = 1
FAILED_CHECKS = 10
# A killed server refuses at once, and the first check comes half an interval later on average.
EJECT_AFTER_S = (FAILED_CHECKS - 0.5) * CHECK_INTERVAL_S
CANARY_ERROR_RATE = 0.2
DURATION_S = 60


@dataclass(frozen=True)
class Case:
    name: str
    # Pairs of a time and the requests a second from then on. The servers can do 500 in all.
    demand: list[tuple[int, int]]
    # One draw is a plain random split. HAProxy's default of two prefers the less busy server.
    balance: str = "random(1)"
    canaries: int = 0
    kill_at_s: int | None = None
    has_target: bool = True


CASES = [
    Case("A canary on 2 of 10 servers", [(0, 300)], canaries=2),
    Case("A server killed", [(0, 300)], kill_at_s=20),
    Case("A spike to 140% for 30 s", [(0, 250), (10, 700), (40, 250)]),
    Case("Steady at 80%, `random(1)`", [(0, 400)], has_target=False),
    Case("Steady at 80%, `roundrobin`", [(0, 400)], balance="roundrobin", has_target=False),
]


def scenario_of(case: Case) -> dict[str, Any]:
    images = {"canary": case.canaries, "stable": SERVERS - case.canaries}
    kill = {"at": case.kill_at_s, "do": "fail_instances", "count": 1}
    return {
        "name": case.name,
        "duration": DURATION_S,
        "cloud": {"zones": ["a"], "instance_types": {"server": {"vcpu": WORKERS, "price": 0}},
                  "images": {"canary": {"error_rate": CANARY_ERROR_RATE}} if case.canaries else {}},
        "groups": {"web": {
            "min_size": SERVERS, "max_size": SERVERS,
            # Nothing replaces the real server that is killed.
            "health_check_type": "NONE",
            "configurations": {"v1": {"instance_types": ["server"], "image_id": "stable"}},
            "instances": [{"zone": "a", "image": image, "count": count}
                          for image, count in images.items() if count],
            "load": {"demand": {"steps": case.demand}, "per_instance": WORKERS / SERVICE_S,
                     "service_time": SERVICE_S, "timeout": TIMEOUT_S,
                     "balancer": {"algorithm": "round_robin", "eject_after": EJECT_AFTER_S}},
        }},
        "timeline": [] if case.kill_at_s is None else [kill],
    }
