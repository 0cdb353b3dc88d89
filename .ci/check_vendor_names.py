"""Refuses a vendor's name or term in sim/, outside its provider's folder and the provider list."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
PROVIDER_LIST = "sim/api/providers.cpp"

# The parts of an identifier count as words, so `eci_price` and `kEciPrice` both match `eci`.
TERMS = {
    "alibaba": r"""
        alibaba\w* | aliyun | alicloud | ecs | eci | ess | ack | v\W?switch(es)? | vsw | lingjun
        | terway | yitian | cloud\W?monitor | pre\W?paid\W+node | post\W?paid | yuan
        | cn-[a-z]+ | hangzhou | utc\+8 | balanced\ ?best\ ?effort | composable
        | cost\W?optimized | multi\W?az\W?policy | spot\W?as\W?price\W?go | capacity\W?options
        | balance\W?mode | protected\W+hour
    """,
    "aws": r"""
        aws | amazon\w* | ec2 | elb | ami | sqs | cloud\W?formation | graviton
        | us-(east|west)-\d\w?
        | az\W?rebalance | mixed\W?instances | capacity\W?rebalanc\w* | vpc\W?zone
        | termination\W?polic\w*
    """,
}


def as_words(line: str) -> str:
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", " ", line).lower()


def main() -> int:
    faults = 0
    for path in sorted(path for path in ROOT.glob("sim/**/*") if path.is_file()):
        file = path.relative_to(ROOT).as_posix()
        for vendor, terms in TERMS.items():
            if file == PROVIDER_LIST or file.startswith(f"sim/providers/{vendor}/"):
                continue
            pattern = re.compile(rf"\b({terms})\b", re.VERBOSE)
            for number, line in enumerate(path.read_text().splitlines(), start=1):
                if found := pattern.search(as_words(line)):
                    print(f"{file}:{number}: `{found[0]}` belongs in sim/providers/{vendor}")
                    faults += 1
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
