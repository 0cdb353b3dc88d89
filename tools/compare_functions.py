#!/usr/bin/env python3
"""Checks the expected values in hcl/testdata/functions.txt against OpenTofu's console.

OpenTofu runs in an empty folder and in a network namespace of its own, so it can reach nothing.
To add a case, write its expression on a line and run this with --update.
Exit status: 0 if every case agrees, 1 if not, 2 if OpenTofu could not give an answer.
"""

import argparse
import base64
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

TABLE = Path(__file__).resolve().parent / "hcl" / "testdata" / "functions.txt"
SEPARATOR = "  ==>  "
CASE_SECONDS_MAX = 60
# Any other failure, such as a mistyped case, must not pass for an expected error.
FUNCTION_ERRORS = (
    "Error: Invalid function argument",
    "Error: Error in function call",
    "Error: Not enough function arguments",
    "Error: Too many function arguments",
)


class NoAnswer(Exception):
    """OpenTofu gave neither a value nor a function's error."""


def evaluate(tofu: str, folder: str, expression: str) -> str:
    """Returns the value of the expression as JSON, or "error"."""
    # The console hides sensitive values, and base64 spares us from undoing its quoting.
    line = f"nonsensitive(sensitive(base64encode(jsonencode({expression}))))\n"
    as_root = [] if os.geteuid() == 0 else ["--map-root-user"]
    done = subprocess.run(
        ["unshare", "--net", *as_root, tofu, "console", "-no-color"],
        input=line, cwd=folder, env={"PATH": os.environ.get("PATH", os.defpath), "HOME": folder},
        capture_output=True, encoding="utf-8", timeout=CASE_SECONDS_MAX, check=False)
    if any(error in done.stderr for error in FUNCTION_ERRORS):
        return "error"
    answer = done.stdout.strip()
    if done.returncode != 0 or not answer.startswith('"'):
        raise NoAnswer(f"{expression}\n{done.stdout}{done.stderr}")
    return base64.b64decode(answer.strip('"'), validate=True).decode()


def compare(tofu: str, update: bool) -> int:
    lines = TABLE.read_text(encoding="utf-8").rstrip("\n").split("\n")
    cases = differences = 0
    with tempfile.TemporaryDirectory() as folder:
        for index, line in enumerate(lines):
            if not line or line.startswith("#"):
                continue
            expression, _, stored = line.partition(SEPARATOR)
            actual = evaluate(tofu, folder, expression)
            cases += 1
            if actual != stored:
                differences += 1
                print(f"{TABLE.name}:{index + 1}: {expression} is {actual}, not {stored or '?'}")
                lines[index] = expression + SEPARATOR + actual
    print(f"{cases} cases, {differences} {'updated' if update else 'different'}")
    if update:
        TABLE.write_text("\n".join(lines) + "\n", encoding="utf-8")
    return 1 if differences and not update else 0


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("tofu", help="the OpenTofu program")
    parser.add_argument("--update", action="store_true", help="store OpenTofu's answers")
    arguments = parser.parse_args()
    tofu = shutil.which(arguments.tofu)
    if tofu is None:
        parser.error(f"{arguments.tofu} is not a program")
    try:
        return compare(os.path.abspath(tofu), arguments.update)
    except (NoAnswer, OSError, subprocess.TimeoutExpired) as error:
        print(f"No answer from OpenTofu: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
