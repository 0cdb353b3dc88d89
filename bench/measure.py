"""Times whole programs, start-up and report included: measure.py BUILD [WORLD_CUP_CSV]."""

import json
import sys
import tempfile
from pathlib import Path

from timing import costs_of

BENCH = Path(__file__).resolve().parent
SPOT_MONTH = str(BENCH / "spot-month.json")
AWS_SPOT_MONTH = str(BENCH / "aws-spot-month.json")


def table(title: str, commands: dict[str, list[str]], repeats: int, wall: bool = False) -> None:
    costs = costs_of(list(commands.values()), repeats)
    print(f"\n{title:44}{'CPU s':>8}{'wall s':>8}{'MB':>7}{'ratio':>8}")
    for name, cost in zip(commands, costs):
        ratio = costs[0].wall_s / cost.wall_s if wall else cost.cpu_s / costs[0].cpu_s
        print(f"  {name:42}{cost.cpu_s:8.3f}{cost.wall_s:8.3f}{cost.memory_mb:7.1f}{ratio:8.2f}")


def write_hundred_groups(path: Path) -> None:
    scenario = json.loads(Path(SPOT_MONTH).read_text())
    group = {**scenario["groups"]["web"], "desired_capacity": 2000}
    scenario.update(duration="1d", groups={f"g{index}": group for index in range(100)})
    path.write_text(json.dumps(scenario))


def main(build: str, world_cup: str | None = None) -> None:
    run = [f"{build}/fleetsim", "run"]
    month = [*run, SPOT_MONTH]
    table("spot-month", {
        "bare loop": [f"{build}/bench/bare_loop"],
        "fleetsim run": month,
        "fleetsim run --format json": [*month, "--format", "json"],
        "fleetsim run, on AWS": [*run, AWS_SPOT_MONTH],
        "SimPy": [sys.executable, str(BENCH / "spot_month_simpy.py")],
    }, repeats=15)
    with tempfile.TemporaryDirectory() as folder:
        many = Path(folder) / "hundred-groups.json"
        write_hundred_groups(many)
        table("many groups", {"100 groups of 2,000, for a day": [*run, str(many)]}, repeats=5)
    table("threads, 40 runs (ratio: speed-up)", {
        f"--jobs {jobs}": [*month, "--runs", "40", "--jobs", str(jobs)] for jobs in (1, 2)
    }, repeats=5, wall=True)
    table("node pools", {
        name: [*run, str(BENCH / f"{name}.json")] for name in ("cluster-week", "cluster-week-hpa")
    }, repeats=9)
    million = [*run, str(BENCH / "million-jobs.json")]
    table("jobs", {
        "100,000, in a day": [*million, "--set", "duration=1d"],
        "a million, in 10 days": million,
    }, repeats=9)
    if world_cup is None:
        print("\nWorld Cup: skipped; give the trace's path as an argument")
        return
    trace = ["--set", f"groups.web.load.demand.file={json.dumps(world_cup)}"]
    table("World Cup, 45 days", {
        policy: [*run, str(BENCH / "world-cup" / f"{policy}.json"), *trace]
        for policy in ("tracking", "step", "fixed", "queues")
    }, repeats=9)


if __name__ == "__main__":
    main(*sys.argv[1:])
