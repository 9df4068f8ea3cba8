"""Finds slots by their content, and edits them beside a game that keeps saving."""

import hashlib
import json
import random
import sqlite3
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import inputs
from measure import Job, compare, measure

SLOTS = 100_000
SELECTION = "sqlite:all.db --section world.region3 --where '#all(\"entities[health=0]\") > 0'"
Digests = dict[str, bytes]


def digests(path: Path) -> Digests:
    with closing(sqlite3.connect(path)) as database:
        return {slot: hashlib.sha256(data).digest() for slot, data in
                database.execute("SELECT slot, CAST(data AS BLOB) FROM saves")}


def play(path: Path, slots: list[str], stop: threading.Event) -> Counter[str]:
    """Saves random slots until it is stopped, and returns how often it saved each."""
    rng = random.Random(7)
    saves: Counter[str] = Counter()
    with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database:
        while not stop.wait(0.005):
            slot = rng.choice(slots)
            database.execute("BEGIN IMMEDIATE")
            root = read(database, slot)
            root["saves"] = root.get("saves", 0) + 1
            database.execute("UPDATE saves SET data = ? WHERE slot = ?", (json.dumps(root), slot))
            database.execute("COMMIT")
            saves[slot] += 1
    return saves


def read(database: sqlite3.Connection, slot: str) -> inputs.Entity:
    row = database.execute("SELECT data FROM saves WHERE slot = ?", (slot,)).fetchone()
    return dict(json.loads(row[0]))


def require(holds: bool, fault: str) -> None:
    if not holds:
        sys.exit(fault)


def require_saves(path: Path, saves: Counter[str]) -> None:
    with closing(sqlite3.connect(path)) as database:
        require(all(read(database, slot).get("saves") == count for slot, count in saves.items()),
                "a save of the game was lost")


def edit_beside_a_game(folder: Path, found: list[str]) -> None:
    path = folder / "all.db"
    before = digests(path)
    (folder / "heal.lua").write_text(
        "function migrate(p) for _, e in ipairs(p.entities) do "
        "if e.health == 0 then e.health = 1 end end end")
    stop = threading.Event()
    with ThreadPoolExecutor() as pool:
        game = pool.submit(play, path, found, stop)
        try:
            measure([Job(f"editing the {len(found):,} beside a game",
                         f"savetool edit {SELECTION} --lua heal.lua --in-place", 0,
                         f"{len(found)} edited, 0 unchanged, 0 failed.")], folder, 1)
        finally:
            stop.set()
    saves = game.result()
    require_saves(path, saves)
    # restore exits with 1, since it leaves the slots that the game saved after their edit.
    measure([Job("finding that none is left", f"savetool find {SELECTION}", 1),
             Job("restoring", "savetool restore sqlite:all.db 2>restore.txt; test $? -le 1", 0,
                 " restored, ")], folder, 1)
    require_saves(path, saves)
    require(all(digest == before[slot] for slot, digest in digests(path).items()
                if slot not in saves), "restore did not undo the edit")
    print(f"  = all {saves.total():,} saves of the game were kept, and all other slots restored")


def where(folder: Path) -> None:
    size = inputs.write_database(folder / "all.db", SLOTS)
    print(f"{SLOTS:,} slots of {size / 1e3:.1f} KB in SQLite, selected by their content")
    ours, python = measure([
        Job("savetool find --where", f"savetool find {SELECTION}"),
        Job("Python", f"/usr/bin/python3 '{Path(__file__).with_name('peer_find.py')}' all.db")],
        folder, 3)
    require(ours.output == python.output, "savetool and Python found different slots")
    compare(ours, python, "Python")
    edit_beside_a_game(folder, ours.output.split())
