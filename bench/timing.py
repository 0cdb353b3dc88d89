"""Measures whole programs."""

import resource
import statistics
import subprocess
import time
from dataclasses import dataclass


@dataclass
class Cost:
    cpu_s: float
    wall_s: float
    memory_mb: float


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds_of(command: list[str]) -> tuple[float, float]:
    cpu, wall = cpu_of_children(), time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return cpu_of_children() - cpu, time.perf_counter() - wall


def memory_of(command: list[str]) -> float:
    # Through GNU time: a child of Python would count Python's own pages.
    done = subprocess.run(["time", "-f", "%M", *command], check=True, capture_output=True)
    return int(done.stderr.split()[-1]) / 1024


def costs_of(commands: list[list[str]], repeats: int) -> list[Cost]:
    """Medians, with the commands taking turns so that a busy moment hits them alike."""
    rounds = [[seconds_of(command) for command in commands] for _ in range(repeats)]
    return [
        Cost(statistics.median(cpu for cpu, _ in samples),
             statistics.median(elapsed for _, elapsed in samples), memory_of(command))
        for samples, command in zip(zip(*rounds), commands)
    ]
