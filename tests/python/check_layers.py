"""Fails if a file of libsave includes a header from a layer that it may not use."""
import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "libsave/src"
# Each may use those before it. docs/architecture.md describes them.
LAYERS = ["base", "os", "tree", "formats", "backends", "project", "operations", "store", "runtime"]


def may_include(layer: str, header: str) -> bool:
    used = header.split("/")[0]
    if (layer, used) == ("backends", "formats"):
        return header.startswith("formats/syntax/prefs/")
    return used == "save" or used in LAYERS[:LAYERS.index(layer) + 1]


def problems_in(file: Path) -> list[str]:
    layer = file.relative_to(SOURCE).parts[0]
    if layer not in LAYERS:
        return [f"{file}: {layer} is not one of the layers"]
    return [f"{file}: {layer} may not include {header}"
            for header in re.findall(r'(?m)^#include "(.*)"', file.read_text())
            if not may_include(layer, header)]


if __name__ == "__main__":
    files = sorted(SOURCE.rglob("*.[ch]pp"))
    problems = [problem for file in files for problem in problems_in(file)]
    sys.exit("\n".join(problems) or (0 if files else f"{SOURCE} has no source files"))
