"""Sets fleetsim's failures and p99 against those of a real HAProxy on loopback.

Each case takes a minute. The exit status is 1 if a fault's failures differ by more than 15%.
"""

import argparse
import json
import shutil
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from haproxy.cases import CASES, scenario_of
from haproxy.rig import measure
from simulated import difference, outcome_of, print_header, print_row, simulate

TOLERANCE = 0.15


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", help="the folder that holds fleetsim")
    parser.add_argument("word", nargs="?", default="", help="only cases with this in their name")
    parser.add_argument("--seed", type=int, default=1, help="for arrivals and service times")
    arguments = parser.parse_args()
    cases = [case for case in CASES if arguments.word in case.name]
    if not cases:
        parser.error(f"no case has '{arguments.word}' in its name")
    haproxy = shutil.which("haproxy") or shutil.which("/usr/sbin/haproxy")
    if haproxy is None:
        parser.error("HAProxy is not installed; Debian's package is haproxy")
    # Python's default on SIGTERM is to die without stopping the servers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    print(subprocess.check_output([haproxy, "-v"], text=True).splitlines()[0])
    print_header("Case", "HAProxy")
    missed = False
    for case in cases:
        with tempfile.TemporaryDirectory() as folder:
            scenario = Path(folder) / "scenario.json"
            scenario.write_text(json.dumps(scenario_of(case)))
            simulated = simulate([f"{arguments.build}/fleetsim", "run", str(scenario)])
        client = measure(haproxy, case, arguments.seed)
        measured = outcome_of(client.latencies, client.failed)
        print_row(case.name, measured, simulated)
        missed |= case.has_target and abs(difference(simulated.failed, measured.failed)) > TOLERANCE
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
