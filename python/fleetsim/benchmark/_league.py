"""The scores of all policies, as tables."""

from __future__ import annotations

import csv
import dataclasses
import io
from collections.abc import Mapping, Sequence
from statistics import fmean, geometric_mean
from typing import TYPE_CHECKING, Any

from .._native import half_width
from ..results import _pandas
from ._cases import Case
from ._scoring import Score

if TYPE_CHECKING:
    import pandas

BOUND = "hindsight bound"
# For each case, the runs in order.
Scores = Sequence[Sequence[Score]]

# A field of `Score`, its heading, how the cases of a run are combined, and the decimals shown.
_COLUMNS: Sequence[tuple[str, str, Any, int]] = (
    ("passed", "Cases passed", sum, 1),
    ("slo_missed", "SLO misses", sum, 1),
    ("cost_over_bound", "Cost / bound", geometric_mean, 3),
    ("under_accuracy_percent", "Under: accuracy %", fmean, 2),
    ("over_accuracy_percent", "Over: accuracy %", fmean, 1),
    ("under_time_percent", "Under: time %", fmean, 2),
    ("over_time_percent", "Over: time %", fmean, 1),
)


def totals(scores: Scores) -> dict[str, list[float]]:
    """Each figure over all cases, run by run. Runs are independent, so they give the intervals."""
    return {name: [combine([getattr(score, name) for score in run]) for run in zip(*scores)]
            for name, _, combine, _ in _COLUMNS}


def rank(scores: Scores) -> tuple[float, float]:
    """The lowest is the best."""
    figures = totals(scores)
    return -fmean(figures["passed"]), fmean(figures["cost_over_bound"])


class League:
    """What `run` returns. `print` gives the command's tables, which are Markdown."""

    def __init__(self, cases: Sequence[Case], scores: Mapping[str, Scores], seed: int,
                 own: Sequence[str]) -> None:
        self._cases = cases
        self._scores = dict(sorted(scores.items(), key=lambda item: rank(item[1])))
        self._totals = {policy: totals(each) for policy, each in self._scores.items()}
        self._seed = seed
        self._own = own

    @property
    def ranking(self) -> list[str]:
        """The policies, by the most cases passed and then the least cost."""
        return list(self._scores)

    def rows(self) -> list[dict[str, Any]]:
        """One row for each policy, case and run."""
        return [{"policy": policy, "case": case.name, "seed": self._seed, "run": number,
                 "passed": score.passed, "cost_over_bound": score.cost_over_bound,
                 **dataclasses.asdict(score)}
                for policy, scores in self._scores.items()
                for case, runs in zip(self._cases, scores) for number, score in enumerate(runs, 1)]

    def to_pandas(self) -> pandas.DataFrame:
        """The same rows as a DataFrame."""
        return _pandas().DataFrame(self.rows())

    def csv(self) -> str:
        rows, text = self.rows(), io.StringIO()
        writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
        writer.writeheader()
        for row in rows:
            # A spreadsheet would run such a name as a formula.
            is_formula = row["policy"].lstrip().startswith(("=", "+", "-", "@"))
            writer.writerow({**row, "policy": "'" * is_formula + row["policy"]})
        return text.getvalue()

    def __str__(self) -> str:
        runs = len(self._scores[self.ranking[0]][0])
        parts = [f"Seed {self._seed}, {runs} runs of each case. Each ± is a 95% interval.",
                 self._standings(),
                 "Cost / bound in each case, with the runs that missed the SLO or the cost limit:",
                 self._by_case()]
        for policy in self._own or self.ranking[:1]:
            parts += [f"How {policy} differs from each other policy, run by run:",
                      self._differences(policy)]
        return "\n\n".join(parts)

    def __repr__(self) -> str:
        return f"<fleetsim.benchmark.League: {', '.join(self.ranking)}>"

    def _repr_markdown_(self) -> str:
        return str(self)

    def _standings(self) -> str:
        return _table([
            ["Policy", *(heading for _, heading, _, _ in _COLUMNS)],
            [BOUND, *("1" if name == "cost_over_bound" else "" for name, *_ in _COLUMNS)],
            *([policy, *(_interval(figures[name], decimals) for name, _, _, decimals in _COLUMNS)]
              for policy, figures in self._totals.items())])

    def _by_case(self) -> str:
        return _table([["Policy", *(case.name for case in self._cases)],
                       ["cost limit", *(f"{case.cost_limit:g}" for case in self._cases)],
                       *([policy, *map(_outcome, scores)]
                         for policy, scores in self._scores.items())])

    def _differences(self, policy: str) -> str:
        rows = [["Against", "Cases passed", "SLO misses", "Cost %"]]
        ours = self._totals[policy]
        for other, theirs in self._totals.items():
            if other != policy:
                counts = [[a - b for a, b in zip(ours[name], theirs[name])]
                          for name in ("passed", "slo_missed")]
                costs = [100 * (a / b - 1)
                         for a, b in zip(ours["cost_over_bound"], theirs["cost_over_bound"])]
                rows.append([other, *(_interval(each, 1, "+") for each in (*counts, costs))])
        return _table(rows)


def _interval(samples: Sequence[float], decimals: int, sign: str = "") -> str:
    return f"{fmean(samples):{sign}.{decimals}f} ± {half_width(samples):.{decimals}f}"


def _outcome(runs: Sequence[Score]) -> str:
    misses = {"SLO": sum(run.slo_missed for run in runs),
              "cost": sum(run.over_cost_limit for run in runs)}
    note = ", ".join(f"{name} {count}" for name, count in misses.items() if count)
    return f"{fmean(run.cost_over_bound for run in runs):.2f}" + (f" ({note})" if note else "")


def _table(rows: Sequence[Sequence[str]]) -> str:
    cells = [[cell.replace("|", "\\|") for cell in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*cells)]
    cells.insert(1, ["-" * width for width in widths])
    return "\n".join("| " + " | ".join(map(str.ljust, row, widths)) + " |" for row in cells)
