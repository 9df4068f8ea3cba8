"""Runs the examples on a page of the manual."""
import os
import re
import shutil
import subprocess
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BLOCK = re.compile(r"(?ms)(?:`([\w./-]+)`:\n\n)?^```(\w*)\n(.*?)^```")
COMMAND = re.compile(r"(?ms)^\$ ([^\n]*)\n(.*?)(?=^\$ |\Z)")


def run_page(page, folder, variables):
    """Yields each command of a console block, the output that the page shows, and its run.

    A block after a line that ends in "`FILE`:" is written to that file. If the output that is shown
    ends in a line "...", the real output is cut to the same length.
    """
    shutil.copytree(SOURCE / "fixtures", folder / "fixtures")
    shutil.copytree(SOURCE / "docs/example", folder / "example")
    for file, kind, body in BLOCK.findall(page.read_text()):
        if file and kind not in ("console", "sh"):
            (folder / file).parent.mkdir(parents=True, exist_ok=True)
            (folder / file).write_text(body)
        for command, shown in COMMAND.findall(body if kind == "console" else ""):
            run = subprocess.run(["bash", "-c", command], cwd=folder, text=True, check=False,
                                 env={**os.environ, "COLUMNS": "", **variables},
                                 stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            if shown.endswith("\n...\n"):
                lines = run.stdout.splitlines(keepends=True)
                run.stdout = "".join(lines[:shown.count("\n") - 1]) + "...\n"
            yield command, shown, run
