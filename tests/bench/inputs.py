"""Writes the inputs of the benchmarks."""

import json
import random
import sqlite3
import struct
import zlib
from contextlib import closing
from pathlib import Path
from typing import Any

SECTIONS = 8
ENTITIES = 25_200
THINGS = 200_000
TILES = 4_000_000
WORLD_SIZES = (100_000, 1_000_000)
LIST_SIZES = (20_000, 200_000)
LIST_SHAPES = ("keyed and shuffled", "unkeyed, a few edits", "unkeyed, all different", "object")

Entity = dict[str, Any]


def make_entity(rng: random.Random) -> Entity:
    return {
        "id": f"{rng.getrandbits(128):032x}",
        "name": f"entity.{rng.choice(['crate', 'wolf', 'door', 'tree'])}_{rng.randrange(9999)}",
        "count": rng.randrange(500),
        "health": rng.randrange(100),
        "level": rng.randrange(60),
        "position": {axis: rng.uniform(-900, 900) for axis in "xyz"},
        "tags": rng.sample(["static", "hostile", "loot", "quest", "burning"], 3),
    }


def payload_of(entities: list[Entity]) -> str:
    return json.dumps({"entities": entities}, separators=(",", ":"))


def save_of(payloads: list[str], indent: int | None = 4) -> str:
    return json.dumps({
        "version": 2,
        "createdUtc": "2026-01-01T00:00:00Z",
        "packageSections": [
            {"packageId": f"world.region{number}", "schemaVersion": 1, "payload": payload}
            for number, payload in enumerate(payloads)
        ],
    }, indent=indent)


def write_saves(folder: Path, count: int) -> None:
    """a.json; b.json, with five edits in two sections and a third section shuffled; and c.json,
    with one edit in each section."""
    rng = random.Random(1)
    sections = [[make_entity(rng) for _ in range(count)] for _ in range(SECTIONS)]
    payloads = [payload_of(entities) for entities in sections]
    (folder / "a.json").write_text(save_of(payloads))
    middle = [entities[count // 2]["id"] + '","name":"' for entities in sections]
    (folder / "c.json").write_text(
        save_of([payload.replace(at, at + "new.") for payload, at in zip(payloads, middle)]))
    sections[1][10]["count"] += 1
    sections[1][count * 4 // 5]["position"]["x"] += 5
    del sections[1][count // 50]
    sections[5][7]["name"] = "entity.renamed"
    sections[5].insert(count // 2, make_entity(rng))
    rng.shuffle(sections[6])
    for number in (1, 5, 6):
        payloads[number] = payload_of(sections[number])
    (folder / "b.json").write_text(save_of(payloads))


def write_projects(folder: Path) -> None:
    """all.json owns every section. ops.json and lua.json rename a field in one."""
    def write(name: str, packages: dict[str, Any]) -> None:
        (folder / name).write_text(json.dumps({"packages": packages}))

    write("all.json", {f"world.region{number}": {"version": 1} for number in range(SECTIONS)})
    for name, step in [("ops", [{"op": "rename", "path": "entities[*].count", "to": "amount"}]),
                       ("lua", "step.lua")]:
        write(f"{name}.json",
              {"world.region3": {"version": 2, "steps": [{"from": 1, "to": 2, name: step}]}})
    (folder / "step.lua").write_text(
        "function migrate(p) for _, e in ipairs(p.entities) do "
        "e.amount = e.count; e.count = nil end end")


def write_database(path: Path, slots: int) -> int:
    """Saves with four sections, the last of which has most of the bytes. Returns one's size."""
    rng = random.Random(4)
    kinds = [save_of([payload_of([make_entity(rng) for _ in range(count)])
                      for count in (1, 1, 1, 15)], None) for _ in range(1000)]
    with closing(sqlite3.connect(path)) as database, database:
        database.execute("CREATE TABLE saves (slot TEXT PRIMARY KEY NOT NULL, data BLOB NOT NULL)")
        database.executemany("INSERT INTO saves VALUES (?, ?)",
                             ((f"player{n:07}", kinds[n % len(kinds)]) for n in range(slots)))
    return len(kinds[0])


def write_lists(folder: Path, size: int) -> None:
    """SHAPE SIZE a.json and b.json, for each of LIST_SHAPES."""
    rng = random.Random(3)

    def points() -> list[Entity]:
        return [{"x": rng.random(), "y": rng.random()} for _ in range(size)]

    keyed = [{"id": f"{rng.getrandbits(64):016x}", "n": rng.randrange(9)} for _ in range(size)]
    plain = points()
    edited = plain[1:size // 2] + [{"x": 0.5, "y": 0.5}] + plain[size // 2:-9] + plain[-8:]
    members = [(f"player{rng.getrandbits(64)}", rng.randrange(9)) for _ in range(size)]
    pairs = [(keyed, rng.sample(keyed, size)), (plain, edited), (plain, points()),
             (dict(members), dict(rng.sample(members, size - 5)))]
    for shape, pair in zip(LIST_SHAPES, pairs):
        for side, data in zip("ab", pair):
            (folder / f"{shape} {size} {side}.json").write_text(json.dumps(data), encoding="utf-8")


def write_xml(folder: Path) -> None:
    """a.xml; b.xml, with 1% of its things edited; and xml.json, which renames a child of each."""
    rng = random.Random(5)

    def thing(number: int) -> str:
        children = {
            "def": rng.choice(["Wall", "Door", "Plant_Grass", "Steel"]),
            "id": f"Thing{number}",
            "map": 0,
            "pos": f"({rng.randrange(250)}, 0, {rng.randrange(250)})",
            "health": rng.randrange(300),
            "growth": f"{rng.random():.7f}",
            "faction": f"Faction_{rng.randrange(12)}",
            "forbidden": rng.choice(["True", "False"]),
        }
        lines = "".join(f"\t\t\t<{name}>{text}</{name}>\n" for name, text in children.items())
        return f'\t\t<thing Class="Thing">\n{lines}\t\t</thing>\n'

    def write(name: str) -> None:
        (folder / name).write_text('<?xml version="1.0" encoding="utf-8"?>\n<save version="1">\n'
                                   f"\t<things>\n{''.join(things)}\t</things>\n</save>\n")

    things = [thing(number) for number in range(THINGS)]
    write("a.xml")
    for number in rng.sample(range(THINGS), THINGS // 100):
        things[number] = things[number].replace("</health>", "5</health>")
    write("b.xml")
    step = {"from": 1, "to": 2,
            "ops": [{"op": "rename", "path": "things.thing[*].health", "to": "hitPoints"}]}
    (folder / "xml.json").write_text(
        json.dumps({"root": {"version": 2, "versionPath": "@version", "steps": [step]}}))


def write_tiles(folder: Path) -> None:
    """a.json and b.json, which differ in one small number."""
    tiles = random.Random(6).choices(range(40), k=TILES)
    for name in ("a.json", "b.json"):
        (folder / name).write_text(json.dumps({"tiles": tiles}, separators=(",", ":")))
        tiles[TILES // 2] += 1


def frame(body: bytes) -> bytes:
    return struct.pack("<i", len(body)) + body + struct.pack("<I", zlib.crc32(body))


def write_world(path: Path, records: int) -> None:
    """A checkpoint with four components an entity, and a log a tenth as long."""
    rng = random.Random(2)
    names = [bytes([len(name)]) + name
             for name in (b"Game.Position", b"Game.Velocity", b"Health", b"Game.Timer")]
    ids = [rng.randbytes(16) for _ in range(records // len(names))]

    def value(size: int) -> bytes:
        return struct.pack("<BIi", 0, 0, size) + rng.randbytes(size)

    path.write_bytes(b"CEYW" + struct.pack("<Hi", 3, 1) + b"".join(
        frame(b"\0" + entity + name + value(8)) for entity in ids for name in names))
    log = [b"WAL1" + struct.pack("<H", 1)]
    for number in range(records // 10):
        kind = rng.choices([0, 2, 4], [96, 2, 2])[0]  # Changed, destroyed, removed.
        name = b"\0" if kind == 2 else rng.choice(names)
        log.append(frame(struct.pack("<Bi", kind, 2 + number // 100) + rng.choice(ids) + name
                         + value(8 if kind == 0 else 0)))
    Path(f"{path}.wal.2").write_bytes(b"".join(log))
