"""Sets the aimed hunt against blind random search, on the weaknesses planted in bench/hunt/."""

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
SEEDS = range(1, 21)


def describe(scenario: Path, *flags: str) -> str:
    runs: list[float] = []
    slowest = 0.0
    for seed in SEEDS:
        command = [str(ROOT / "build/fleetsim"), "hunt", str(scenario), "--seed", str(seed)]
        began = time.monotonic()
        done = subprocess.run(
            [*command, "--format", "json", *flags], capture_output=True, check=False)
        slowest = max(slowest, time.monotonic() - began)
        if done.returncode > 1:
            sys.exit(done.stderr.decode())
        hunt = json.loads(done.stdout)
        runs.append(hunt["simulations"] if hunt["found"] else float("inf"))
    found = sum(count != float("inf") for count in runs)
    return f"{found} of {len(SEEDS)} | {statistics.median(runs):g} | {slowest:.2f} s"


def main() -> None:
    print("| Scenario | Aimed: found | Median runs | Slowest "
          "| Blind: found | Median runs | Slowest |")
    print("|---" * 7 + "|")
    for scenario in sorted((ROOT / "bench/hunt").glob("*.json")):
        aimed = describe(scenario, *sys.argv[1:])
        blind = describe(scenario, "--blind", *sys.argv[1:])
        print(f"| `{scenario.stem}` | {aimed} | {blind} |")


if __name__ == "__main__":
    main()
