"""Finds the public traces in a user's folder, and checks them."""

import dataclasses
import filecmp
import math
import os
import statistics
import warnings
from collections.abc import Sequence
from pathlib import Path

from .. import BadInput, InputWarning
from ._cases import Case, Trace
from ._demand import by_minute


def with_files(cases: Sequence[Case], folder: Path) -> list[Case]:
    """The cases, with each trace's file in its series."""
    if not any(case.traces for case in cases):
        raise BadInput(f"error: none of these cases reads a trace from {folder}\n"
                       "help: leave the folder out, or choose a case that is built from one")
    if not folder.is_dir():
        raise BadInput(f"error: {folder} is not a folder\n"
                       "help: name the folder into which you downloaded the traces")
    files = _files_under(folder)
    _refuse_missing(cases, files, folder)
    found = [_with_files(case, files) for case in cases]
    used = {path for case in cases for trace in case.traces for path in _copies(trace, files)}
    if others := [path for path in files if path not in used]:
        warnings.warn(f"note: the cases do not use {len(others)} of the files in {folder}, such as "
                      f"{others[0].relative_to(folder)}", InputWarning, stacklevel=3)
    return found


def _files_under(folder: Path) -> list[Path]:
    files = []
    for parent, folders, names in os.walk(folder):
        # Such as a clone's .git.
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [Path(parent, name) for name in names if not name.startswith(".")]
    return sorted(files)


def _copies(trace: Trace, files: Sequence[Path]) -> list[Path]:
    return [path for path in files if path.name.lower() == trace.name and path.is_file()]


def _refuse_missing(cases: Sequence[Case], files: Sequence[Path], folder: Path) -> None:
    missing = [(case, trace) for case in cases for trace in case.traces
               if not _copies(trace, files)]
    if not missing:
        return
    lines = [f"error: {folder} has no {trace.name}, which the case {case.name} needs\n"
             f"help: download it from {trace.source}" for case, trace in missing]
    if whole := [case for case in cases if all(case is not other for other, _ in missing)]:
        lines.append("help: or run the other cases alone, with "
                     + " ".join(f"--case {case.name}" for case in whole))
    raise BadInput("\n".join(lines))


def _with_files(case: Case, files: Sequence[Path]) -> Case:
    demand = case.demand
    if case.demand_trace:
        demand = {**demand, **_checked(case.demand_trace, case.days, files).options}
    return dataclasses.replace(case, demand=demand, spot_stock_traces={
        zone: _checked(trace, case.days, files) for zone, trace in case.spot_stock_traces.items()})


def _checked(trace: Trace, days: int, files: Sequence[Path]) -> Trace:
    path, *others = _copies(trace, files)
    for other in others:
        if not filecmp.cmp(path, other, shallow=False):
            raise BadInput(f"error: {path} and {other} differ, and either could be the trace\n"
                           f"help: keep only the one from {trace.source}")
    options = {**trace.options, "file": str(path.absolute())}
    remedy = f"help: the benchmark sets a trace's options itself; download {trace.name} " \
             f"again from {trace.source}"
    try:
        mean = statistics.fmean(by_minute(options, days)[0])
    except BadInput as error:
        raise BadInput(f"error: {path} cannot be read as the published trace\n"
                       f"{str(error).rstrip()}\n{remedy}") from None
    if not math.isclose(mean, trace.mean, rel_tol=1e-5):
        raise BadInput(f"error: {path} is not the published trace: over the {days} days that are "
                       f"used, its mean is {mean:.7g}, not {trace.mean:.7g}\n{remedy}")
    return dataclasses.replace(trace, options=options)
