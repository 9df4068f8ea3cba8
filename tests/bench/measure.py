"""Times whole commands."""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass
class Measure:
    seconds: float
    cpu: float
    megabytes: float
    output: str


@dataclass
class Job:
    label: str
    command: str
    exit_code: int = 0
    says: str = ""  # Must be in its output.
    before: str = "rm -f result.bin"  # Not timed.


def shell(command: str, folder: Path) -> str:
    return subprocess.run(["bash", "-ec", command], cwd=folder, check=True, text=True,
                          stdout=subprocess.PIPE).stdout


def cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def run_once(job: Job, folder: Path) -> Measure:
    shell(job.before, folder)
    started, cpu = time.perf_counter(), cpu_of_children()
    # Through time(1), since a child of this process would start from its peak memory.
    child = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", "usage.txt", "dash", "-c",
                            f"{{ {job.command}; }} >out.txt"], cwd=folder, check=False)
    seconds, cpu = time.perf_counter() - started, cpu_of_children() - cpu
    output = (folder / "out.txt").read_text(encoding="utf-8", errors="replace")
    if child.returncode != job.exit_code or job.says not in output:
        sys.exit(f"{job.command} exited with {child.returncode}, and printed:\n{output[-2000:]}")
    kibibytes = (folder / "usage.txt").read_text().split()[-1]
    return Measure(seconds, cpu, int(kibibytes) * 1024 / 1e6, output)


def typical(runs: Sequence[Measure]) -> Measure:
    return Measure(statistics.median(run.seconds for run in runs),
                   statistics.median(run.cpu for run in runs),
                   max(run.megabytes for run in runs), runs[-1].output)


def measure(jobs: list[Job], folder: Path, runs: int = 5) -> list[Measure]:
    """Median times and peak memory. The jobs take turns, so that a busy moment hits all alike."""
    rounds = [[run_once(job, folder) for job in jobs] for _ in range(runs)]
    results = []
    for job, each in zip(jobs, zip(*rounds)):
        result = typical(each)
        print(f"  {job.label:44}{result.seconds:8.3f} s{result.cpu:8.3f} s CPU"
              f"{result.megabytes:7.0f} MB", flush=True)
        results.append(result)
    return results


def compare(ours: Measure, peer: Measure, name: str) -> None:
    print(f"  = {peer.seconds / ours.seconds:.2f} times as fast as {name}; "
          f"{peer.cpu / ours.cpu:.2f} by CPU time")


def growth(small: Measure, large: Measure) -> None:
    print(f"  = ten times the input takes {large.seconds / small.seconds:.1f} times the time, "
          f"{large.cpu / small.cpu:.1f} times the CPU time and "
          f"{large.megabytes / small.megabytes:.1f} times the memory")
