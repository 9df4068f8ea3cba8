"""Times savetool beside its peers on generated saves, all in one run."""

import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

from inputs import LIST_SHAPES, LIST_SIZES, WORLD_SIZES

RUNS = 5
JQ = "jq -S '.packageSections[].payload |= fromjson'"


@dataclass
class Measure:
    seconds: float
    megabytes: float


def measure(label: str, command: str, folder: Path, exit_code: int) -> Measure:
    """The median wall time of several runs, and their peak memory."""
    runs = []
    for _ in range(RUNS):
        (folder / "result.bin").unlink(missing_ok=True)
        started = time.perf_counter()
        # Through time(1), since a child of this process would start from its peak memory.
        child = subprocess.run(["/usr/bin/time", "-f", "%M", "-o", "memory.txt", "bash", "-c",
                                f"{{ {command}; }} >out.txt"], cwd=folder, check=False)
        seconds = time.perf_counter() - started
        if child.returncode != exit_code:
            sys.exit(f"{command} exited with {child.returncode}")
        runs.append(Measure(seconds, int((folder / "memory.txt").read_text().split()[-1]) / 1024))
    result = Measure(statistics.median(run.seconds for run in runs),
                     max(run.megabytes for run in runs))
    print(f"  {label:34}{result.seconds:8.3f} s{result.megabytes:7.0f} MB")
    return result


def bench_diff(savetool: Path, folder: Path) -> None:
    print(f"Diffing two saves of {(folder / 'a.json').stat().st_size / 1e6:.1f} MB")
    ours = measure("savetool diff", f"'{savetool}' diff a.json b.json", folder, 1)
    output = (folder / "out.txt").read_text(encoding="utf-8")
    if "5 changes in 2 sections" not in output or "1 reorder" not in output:
        sys.exit(f"savetool gave the wrong answer:\n{output}")
    peer = measure("jq -S and diff",
                   f"{JQ} a.json >a.txt && {JQ} b.json >b.txt || exit 2; diff a.txt b.txt",
                   folder, 1)
    print(f"savetool is {peer.seconds / ours.seconds:.0f} times as fast.\n")


def bench_lists(savetool: Path, folder: Path) -> None:
    print("Diffing lists and objects at two sizes")
    for shape in LIST_SHAPES:
        small, large = (
            measure(f"{shape}, {size:,}",
                    f"'{savetool}' diff '{shape} {size} '[ab].json", folder, 1)
            for size in LIST_SIZES)
        print(f"  Ten times the items take {large.seconds / small.seconds:.1f} times the time.")
    print()


def bench_compact(savetool: Path, folder: Path) -> None:
    print("Compacting a checkpoint with a log a tenth as long")
    small, large = (
        measure(f"savetool compact, {size:,}",
                f"'{savetool}' compact world{size}.bin -o result.bin", folder, 0)
        for size in WORLD_SIZES)
    measure("copying and syncing the larger",
            f"cat world{WORLD_SIZES[1]}.bin* >result.bin && sync result.bin", folder, 0)
    print(f"Ten times the records take {large.seconds / small.seconds:.1f} times the time "
          f"and {large.megabytes / small.megabytes:.1f} times the memory.")


def main() -> None:
    savetool = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as name:
        subprocess.run([sys.executable, Path(__file__).with_name("inputs.py"), name], check=True)
        print(f"Median wall time of {RUNS} runs, and peak memory.\n")
        bench_diff(savetool, Path(name))
        bench_lists(savetool, Path(name))
        bench_compact(savetool, Path(name))


if __name__ == "__main__":
    main()
