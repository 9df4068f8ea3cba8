"""Writes the inputs of the benchmarks into the folder that is given."""

import json
import random
import struct
import sys
import zlib
from pathlib import Path
from typing import Any

SECTIONS = 8
ENTITIES = 25_200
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


def write_save(path: Path, sections: list[list[Entity]]) -> None:
    root = {
        "version": 2,
        "createdUtc": "2026-01-01T00:00:00Z",
        "packageSections": [
            {
                "packageId": f"world.region{number}",
                "schemaVersion": 1,
                "payload": json.dumps({"entities": entities}, separators=(",", ":")),
            }
            for number, entities in enumerate(sections)
        ],
    }
    path.write_text(json.dumps(root, indent=4), encoding="utf-8")


def write_pair(folder: Path) -> None:
    """a.json, and b.json with five edits in two sections and a third section shuffled."""
    rng = random.Random(1)
    sections = [[make_entity(rng) for _ in range(ENTITIES)] for _ in range(SECTIONS)]
    write_save(folder / "a.json", sections)
    sections[1][10]["count"] += 1
    sections[1][20_000]["position"]["x"] += 5
    del sections[1][500]
    sections[5][7]["name"] = "entity.renamed"
    sections[5].insert(12_000, make_entity(rng))
    rng.shuffle(sections[6])
    write_save(folder / "b.json", sections)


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


if __name__ == "__main__":
    write_pair(Path(sys.argv[1]))
    for size in LIST_SIZES:
        write_lists(Path(sys.argv[1]), size)
    for size in WORLD_SIZES:
        write_world(Path(sys.argv[1]) / f"world{size}.bin", size)
