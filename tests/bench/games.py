"""Times how long a save holds a game's thread, beside release 0.1.0."""

import statistics
from pathlib import Path

from measure import shell

SOURCE = Path(__file__).resolve().parents[2]
OLD = SOURCE / "build" / "release-0.1.0"
OLD_COMMIT = "3853461"


def build(source: Path, name: str, flags: str, folder: Path) -> None:
    library = next((source / "build").glob("l*/libsave.so")).parent
    shell(f"g++ -std=c++20 -O2 {flags} -I'{source}/libsave/include' -o {name} "
          f"'{SOURCE}/tests/bench/frame/frame.cpp' -L'{library}' -lsave -Wl,-rpath,'{library}'",
          folder)


def frame(folder: Path) -> None:
    print("A save of 10,000 scene objects: the time for which the game's thread is held")
    if not OLD.exists():
        shell(f"git archive --prefix={OLD.name}/ {OLD_COMMIT} | tar -x -C build", SOURCE)
    shell("./dev build", OLD)
    build(OLD, "old", "-DOLD_RELEASE", folder)
    build(SOURCE, "new", "", folder)
    commands = {"save() of 0.1.0": "./old", "save()": "./new",
                "save_in_background()": "./new background"}
    times: dict[str, list[float]] = {label: [] for label in commands}
    for _ in range(5):
        for label, command in commands.items():
            times[label] += map(float, shell(command, folder).split())
    old = statistics.median(times["save() of 0.1.0"])
    for label, each in times.items():
        median = statistics.median(each)
        print(f"  {label:24}{median:7.1f} ms, at most {max(each):.1f}; {median / old:.3f} of 0.1.0")
