"""Refuses an include that points against the flow of data (docs/architecture.md)."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]

# A folder may include those that it names, and all that they may.
MAY_INCLUDE: dict[str, list[str]] = {
    "engine": [],
    "model": ["engine"],
    "cloud": ["model"],
    "group": ["cloud"],
    "pool": ["group"],
    "observe": ["model"],
    "run": ["pool", "observe"],
    "study": ["run"],
    "input": ["model"],
    "import": ["input"],
    "report": ["study"],
}
MAY_USE_JSON = {"input", "report"}


def reach(folder: str) -> set[str]:
    return {folder}.union(*(reach(other) for other in MAY_INCLUDE[folder]))


def is_allowed(folder: str, header: str) -> bool:
    top, _, rest = header.partition("/")
    if top == "sim":
        return rest.split("/")[0] in reach(folder)
    if top == "nlohmann":
        return folder in MAY_USE_JSON
    return top not in ("tools", "tests", "bench", "CLI", "..")


def main() -> int:
    faults = 0
    for path in sorted([*ROOT.glob("sim/**/*.h"), *ROOT.glob("sim/**/*.cpp")]):
        name = path.relative_to(ROOT)
        for number, line in enumerate(path.read_text().splitlines(), start=1):
            include = re.match(r'\s*#\s*include\s*["<](.*)[">]', line)
            if include and not is_allowed(name.parts[1], include[1]):
                print(f"{name}:{number}: sim/{name.parts[1]} may not include {include[1]}")
                faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
