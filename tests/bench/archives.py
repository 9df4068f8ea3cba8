"""Benchmarks of saves of many files."""

import json
import random
import zipfile
from pathlib import Path

import inputs
from measure import Job, compare, measure

FILES = 2_000
ENTITIES_IN_A_FILE = 8


def write_zips(folder: Path) -> int:
    """Writes a.zip and b.zip, which differ in two files. Returns the unpacked size of one."""
    rng = random.Random(1)
    files = {f"Chunks/{number // 50}/{number}.json":
             [inputs.make_entity(rng) for _ in range(ENTITIES_IN_A_FILE)]
             for number in range(FILES)}
    size = 0
    for name in "ab":
        with zipfile.ZipFile(folder / f"{name}.zip", "w", zipfile.ZIP_DEFLATED) as archive:
            for path, entities in files.items():
                archive.writestr(f"Slot/{path}", json.dumps({"entities": entities}, indent=2))
            size = sum(entry.file_size for entry in archive.infolist())
        for path in rng.sample(sorted(files), 2):
            files[path][0]["count"] += 1
    return size


def zips(folder: Path) -> None:
    size = write_zips(folder)
    print(f"Zips of {FILES:,} JSON files, {size / 1e6:.1f} MB unpacked, two of them changed")
    ours, peer, _ = measure([
        Job("savetool diff", "savetool diff a.zip b.zip", 1, "2 changes in 2 "),
        Job("unzip of both, and diff -r", "unzip -q a.zip -d a && unzip -q b.zip -d b || exit 2; "
            "diff -r a b", 1, '"count"', "rm -rf a b"),
        Job("savetool diff, of the two folders", "savetool diff tree:a/Slot tree:b/Slot", 1,
            "2 changes in 2 "),
    ], folder, 7)
    compare(ours, peer, "unzip and diff -r")
