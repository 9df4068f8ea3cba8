"""Times whole commands."""

import statistics
import subprocess
import sys
import time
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


def run_once(job: Job, folder: Path) -> Measure:
    shell(job.before, folder)
    started = time.perf_counter()
    # Through time(1), since a child of this process would start from its peak memory.
    child = subprocess.run(["/usr/bin/time", "-f", "%U %S %M", "-o", "usage.txt", "dash", "-c",
                            f"{{ {job.command}; }} >out.txt"], cwd=folder, check=False)
    seconds = time.perf_counter() - started
    output = (folder / "out.txt").read_text(encoding="utf-8")
    if child.returncode != job.exit_code or job.says not in output:
        sys.exit(f"{job.command} exited with {child.returncode}, and printed:\n{output[-2000:]}")
    user, system, kibibytes = (folder / "usage.txt").read_text().split()[-3:]
    return Measure(seconds, float(user) + float(system), int(kibibytes) * 1024 / 1e6, output)


def measure(jobs: list[Job], folder: Path, runs: int = 5) -> list[Measure]:
    """Median times and peak memory. The jobs take turns, so that a busy moment hits all alike."""
    rounds = [[run_once(job, folder) for job in jobs] for _ in range(runs)]
    results = []
    for job, each in zip(jobs, zip(*rounds)):
        result = Measure(statistics.median(run.seconds for run in each),
                         statistics.median(run.cpu for run in each),
                         max(run.megabytes for run in each), each[-1].output)
        print(f"  {job.label:44}{result.seconds:8.3f} s{result.cpu:8.2f} s CPU"
              f"{result.megabytes:7.0f} MB", flush=True)
        results.append(result)
    return results


def compare(ours: Measure, peer: Measure, name: str) -> None:
    print(f"  = {peer.seconds / ours.seconds:.2f} times as fast as {name}; "
          f"{peer.cpu / max(ours.cpu, 0.01):.2f} by CPU time")


def growth(small: Measure, large: Measure) -> None:
    print(f"  = ten times the input takes {large.seconds / small.seconds:.1f} times the time and "
          f"{large.megabytes / small.megabytes:.1f} times the memory")
