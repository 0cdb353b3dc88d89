#!/usr/bin/env python3
"""Plants one small fault at a time in the group logic, and checks that a test catches each.

It works on a copy of the checkout in build-faults/, which it keeps for the next run.
Exit status: 0 if every fault was caught, 1 if not, 2 if the tests fail with none planted.
"""

import argparse
import os
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).resolve().parent.parent
COPY = ROOT / "build-faults"
BUILD = COPY / "build"
TEST_SECONDS_MAX = 600


class Fault(NamedTuple):
    name: str
    kind: str
    file: str
    old: str
    new: str


FAULTS = [
    Fault("refresh-floor", "rounding", "batch_plan.cpp",
          "(capacity * min_percent + 99) / 100", "capacity * min_percent / 100"),
    Fault("refresh-ceiling", "rounding", "batch_plan.cpp",
          "capacity * max_percent / 100", "(capacity * max_percent + 99) / 100"),
    Fault("refresh-checkpoint-need", "rounding", "batch_plan.h",
          "(capacity * percent + 99) / 100", "(capacity * percent + 50) / 100"),
    Fault("refresh-max-size", "comparison", "batch_plan.cpp",
          "size <= max_size", "size < max_size"),
    Fault("refresh-launch-first", "comparison", "batch_plan.cpp",
          "ceiling > group.capacity", "ceiling >= group.capacity"),
    Fault("refresh-checkpoint-met", "comparison", "refresh.cpp",
          "quota().value_or(1) <= 0", "quota().value_or(1) < 0"),
    Fault("refresh-last-checkpoint", "off-by-one", "refresh.cpp",
          "next_checkpoint_ + 1 >= request_", "next_checkpoint_ >= request_"),
    Fault("refresh-rollback-scope", "comparison", "refresh.cpp",
          "ordinal <= launches_before_", "ordinal < launches_before_"),
    Fault("refresh-batch-fit", "comparison", "refresh.cpp",
          "fleet.weight_of(id) > capacity", "fleet.weight_of(id) >= capacity"),
    Fault("refresh-dip", "comparison", "batch_plan.cpp",
          "dipped < beyond_surge", "dipped <= beyond_surge"),
    Fault("refresh-retry", "off-by-one", "refresh.cpp",
          "last_attempt_ + Duration{1}", "last_attempt_"),
    Fault("refresh-equal-age", "tie", "fleet.cpp",
          "members_[id].joined, members_[id].ordinal",
          "members_[id].joined, -members_[id].ordinal"),
    Fault("refresh-early-removal", "off-by-one", "batch.cpp", "ready >= 0", "ready >= -1"),
    Fault("on-demand-half", "rounding", "spot_mix.cpp", "bias = 50", "bias = 49"),
    Fault("rule-half", "rounding", "scaling_rules.cpp", "+ 50) / 100", "+ 49) / 100"),
    Fault("forecast-buffer", "rounding", "scaling_rules.cpp",
          "(forecast * percent + 99) / 100", "forecast * percent / 100"),
    Fault("emptiest-zone", "tie", "placement.cpp",
          "planned_[zone] < planned_[best]", "planned_[zone] <= planned_[best]"),
    Fault("spot-type", "tie", "placement.cpp",
          "held[option.type] < held[", "held[option.type] <= held["),
    Fault("equal-price", "tie", "placement_rules.cpp", "option.weight), option.listed)",
          "option.weight), -option.listed)"),
    Fault("fullest-zone", "tie", "rebalance_plan.cpp", "counts[zone], -place)",
          "counts[zone], place)"),
    Fault("rebalance-skew", "comparison", "rebalance_plan.cpp",
          "skew < group.assume", "skew <= group.assume"),
    Fault("market-share", "comparison", "removal_filters.cpp",
          "tally().created(market) > share", "tally().created(market) >= share"),
    Fault("removal-to-minimum", "comparison", "requests.cpp",
          "size - capacity < settings.min_size", "size - capacity <= settings.min_size"),
    Fault("hook-deadline", "comparison", "hooks.cpp",
          "completion <= deadline", "completion < deadline"),
]


def copy_checkout() -> None:
    """Writes only what differs, so that a second run rebuilds little."""
    listing = subprocess.check_output(
        ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"], cwd=ROOT, text=True
    )
    names = {Path(name) for name in listing.split("\0") if (ROOT / name).is_file()}
    for old in COPY.rglob("*"):
        if old.is_file() and BUILD not in old.parents and old.relative_to(COPY) not in names:
            old.unlink()
    for name in names:
        content = (ROOT / name).read_bytes()
        copy = COPY / name
        if not copy.exists() or copy.read_bytes() != content:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)


def build() -> str | None:
    """The compiler's output if it fails."""
    command = ["ninja", "-C", str(BUILD), f"-j{os.cpu_count()}", "unit_tests"]
    result = subprocess.run(command, capture_output=True, text=True)
    return result.stdout + result.stderr if result.returncode else None


def first_failure() -> str | None:
    """The test that fails or crashes first."""
    command = [str(BUILD / "tests/unit_tests"), "--gtest_fail_fast", "--gtest_color=no"]
    result = subprocess.run(
        command, cwd=BUILD, capture_output=True, text=True, errors="replace",
        timeout=TEST_SECONDS_MAX,
    )
    if result.returncode == 0:
        return None
    # The tests after a failure are listed too, as skipped.
    until_failure = result.stdout.partition("[  FAILED  ]")[0]
    return str(re.findall(r"^\[ RUN +\] (\S+)", until_failure, re.MULTILINE)[-1])


def places_of(fault: Fault, checkout: Path) -> list[Path]:
    """Each file of that name, once for each time that it has the code to be changed."""
    files = checkout.glob(f"sim/**/{fault.file}")
    return [path for path in files for _ in range(path.read_text().count(fault.old))]


def try_fault(fault: Fault) -> tuple[bool, str]:
    """Whether a test caught it, and what happened."""
    places = places_of(fault, COPY)
    if len(places) != 1:
        return False, f"DOES NOT APPLY: {fault.file} has `{fault.old}` {len(places)} times"
    path = places[0]
    sound = path.read_text()
    path.write_text(sound.replace(fault.old, fault.new))
    try:
        if errors := build():
            return False, f"DOES NOT COMPILE\n{errors}"
        test = first_failure()
        return test is not None, f"caught by {test}" if test else "SURVIVED"
    except subprocess.TimeoutExpired:
        return False, "HANGS THE TESTS"
    finally:
        path.write_text(sound)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help="plant only these faults")
    names = parser.parse_args().names
    if unknown := set(names) - {fault.name for fault in FAULTS}:
        parser.error(f"no such fault: {', '.join(sorted(unknown))}")
    faults = [fault for fault in FAULTS if not names or fault.name in names]

    copy_checkout()
    subprocess.run(
        ["cmake", "-G", "Ninja", "-S", COPY, "-B", BUILD, "-DFLEETSIM_TESTS=ON",
         "-DFLEETSIM_UNITY=OFF"],
        check=True, stdout=subprocess.DEVNULL,
    )
    if trouble := build() or first_failure():
        print(f"This fails with no fault planted: {trouble}", file=sys.stderr)
        return 2

    caught = 0
    for fault in faults:
        is_caught, account = try_fault(fault)
        caught += is_caught
        print(f"{fault.name:24} {fault.kind:11} {account}", flush=True)
    print(f"{caught} of {len(faults)} caught")
    return 0 if caught == len(faults) else 1


if __name__ == "__main__":
    sys.exit(main())
