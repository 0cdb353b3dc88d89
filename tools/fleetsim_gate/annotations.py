"""Picks out of a drill's output what is worth marking on a line."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

DIAGNOSTIC = re.compile(r"(?:(?P<file>.+?):(?P<line>\d+)(?::\d+)?: )??"
                        r"(?P<level>error|warning)(?:\[(?P<code>[\w-]+)\])?: (?P<message>.*)")
# The lines that quote the input under an error, and point into it.
EXCERPT = re.compile(r" *\d* \|( |$)")


@dataclass
class Annotation:
    level: str
    title: str
    message: str
    file: str | None = None
    line: int = 1


def path_in(root: Path, file: str | Path) -> str | None:
    """None outside the repository, and for a file of the earlier side, which is named REF:FILE."""
    try:
        return Path(file).resolve(strict=True).relative_to(root.resolve()).as_posix()
    except (OSError, ValueError, RuntimeError):
        return None


def without_excerpts(errors: str) -> list[str]:
    """An excerpt may show a secret from a plan, and comments are not masked as logs are."""
    return [line for line in errors.split("\n") if line and not EXCERPT.match(line)]


def of_diagnostics(errors: str, root: Path) -> list[Annotation]:
    found: list[Annotation] = []
    for line in without_excerpts(errors):
        if line.startswith("help: ") and found:
            found[-1].message += "\n" + line
        elif match := DIAGNOSTIC.fullmatch(line):
            file = path_in(root, match["file"]) if match["file"] else None
            where = f"{match['file']}:{match['line']}: " if match["file"] and not file else ""
            found.append(Annotation(match["level"], match["code"] or "fleetsim",
                                    where + match["message"], file, int(match["line"] or 1)))
    # A warning with no line is in the comment already.
    return [each for each in found if each.file or each.level == "error"]


def of_findings(drill: dict[str, Any], root: Path) -> list[Annotation]:
    """A weakness that was there before would be marked on every pull request, so it is not."""
    failed = {(row["group"], row["drill"]) for row in drill["drills"]
              if row["after"] and row["after"]["failed_expectations"]}
    found = []
    for finding in drill["findings"]:
        fails = (finding["worse"] or finding.get("fails_drill")
                 or (finding["group"], finding["drill"]) in failed)
        if finding["accepted"] or not fails:
            continue
        message = finding["message"] + "."
        if finding["remedy"]:
            message += f"\n{'Fix' if finding['fix'] else 'Note'}: {finding['remedy']}"
        annotation = Annotation("error", finding["id"], message)
        if place := finding.get("place"):
            annotation.file, annotation.line = path_in(root, place["file"]), int(place["line"])
        found.append(annotation)
    return found
