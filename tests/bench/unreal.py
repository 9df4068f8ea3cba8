"""Benchmarks of an Unreal save beside the same data as JSON."""

import json
import random
import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from measure import Job, measure

ACTORS = 38_500
EDITED = 100  # One actor in so many.
ITEMS = ["Wood", "Stone", "IronIngot", "CopperWire", "Bandage", "RifleAmmo", "CookedMeat"]
STATES = ["Idle", "Working", "Sleeping", "Fleeing"]


@dataclass
class Stored:
    """A value in both forms, with the tags of Unreal 5.1."""

    kind: str
    data: bytes
    plain: Any
    detail: bytes = b""  # What the tag has after the size and the index.


def text(value: str) -> bytes:
    return struct.pack("<i", len(value) + 1) + value.encode() + b"\0"


def tagged(name: str, value: Stored) -> bytes:
    return (text(name) + text(value.kind + "Property") + struct.pack("<q", len(value.data))
            + value.detail + b"\0" + value.data)


def integer(value: int) -> Stored:
    return Stored("Int", struct.pack("<i", value), value)


def single(value: float) -> Stored:
    return Stored("Float", struct.pack("<f", value), value)


def flag(value: bool) -> Stored:
    return Stored("Bool", b"", value, bytes([value]))


def string(kind: str, value: str, enum: str = "") -> Stored:
    return Stored(kind, text(value), value, text(enum) if enum else b"")


def native(name: str, data: bytes, plain: Any) -> Stored:
    return Stored("Struct", data, plain, text(name) + bytes(16))


def doubles(name: str, values: list[float]) -> Stored:
    return native(name, struct.pack(f"<{len(values)}d", *values), dict(zip("XYZW", values)))


def guid(rng: random.Random) -> Stored:
    words = [rng.getrandbits(32) for _ in range(4)]
    return native("Guid", struct.pack("<4I", *words), "".join(f"{word:08X}" for word in words))


def record(name: str, members: dict[str, Stored], suffix: str = "") -> Stored:
    data = b"".join(tagged(key + suffix, value) for key, value in members.items())
    return native(name, data + text("None"), {key: value.plain for key, value in members.items()})


def records(name: str, kind: str, items: list[Stored]) -> Stored:
    inner = tagged(name, native(kind, b"".join(item.data for item in items), None))
    return Stored("Array", struct.pack("<i", len(items)) + inner, [item.plain for item in items],
                  text("StructProperty"))


def make_actor(number: int, damage: int) -> Stored:
    """A C++ struct with a transform, and an inventory of Blueprint structs."""
    rng = random.Random(number)
    slots = [record("S_Slot", {"Item": string("Name", rng.choice(ITEMS)),
                               "Count": integer(rng.randrange(1, 500)),
                               "Durability": single(rng.randrange(400) / 4)}, "_4_" + "9AF3" * 8)
             for _ in range(rng.randrange(4))]
    return record("ActorSaveData", {
        "InstanceId": guid(rng),
        "ActorClass": string("Object", f"/Game/Actors/BP_{rng.choice(ITEMS)}.BP_Actor_C"),
        "DisplayName": string("Str", f"Settler {number}"),
        "Transform": record("Transform", {
            "Rotation": doubles("Quat", [0.0, 0.0, rng.uniform(-1, 1), rng.uniform(-1, 1)]),
            "Translation": doubles("Vector", [rng.uniform(-4e5, 4e5) for _ in range(3)]),
            "Scale3D": doubles("Vector", [1.0, 1.0, 1.0])}),
        "Health": single(rng.randrange(400) / 4 + damage),
        "Level": integer(rng.randrange(1, 60)),
        "State": string("Enum", "EActorState::" + rng.choice(STATES), "EActorState"),
        "bIsHidden": flag(rng.random() < 0.2),
        "Inventory": records("Inventory", "S_Slot", slots)})


def write_save(path: Path, actors: list[Stored]) -> None:
    root = record("", {"Version": integer(1), "Actors": records("Actors", "ActorSaveData", actors)})
    header = (b"GVAS" + struct.pack("<3i3Hi", 3, 522, 1008, 5, 1, 1, 0) + text("++UE5+Release-5.1")
              + struct.pack("<2i", 3, 0) + text("/Script/Colony.WorldSaveGame"))
    path.with_suffix(".sav").write_bytes(header + root.data + bytes(4))
    path.with_suffix(".json").write_text(json.dumps(root.plain, separators=(",", ":")))


def write_saves(folder: Path) -> None:
    actors = [make_actor(number, 0) for number in range(ACTORS)]
    write_save(folder / "a", actors)
    actors[::EDITED] = [make_actor(number, 1) for number in range(0, ACTORS, EDITED)]
    write_save(folder / "b", actors)
    step = {"from": 1, "to": 2, "ops": [{"op": "rename", "path": "Actors[*].Health", "to": "Hp"}]}
    (folder / "actors.json").write_text(
        json.dumps({"root": {"versionPath": "Version", "version": 2, "steps": [step]}}))


def jobs_on(ending: str) -> list[Job]:
    return [
        Job(f"savetool validate a.{ending}", f"savetool validate a.{ending}", 0, ": valid"),
        Job(f"savetool diff a.{ending} b.{ending}", f"savetool diff a.{ending} b.{ending}", 1,
            f"\n{len(range(0, ACTORS, EDITED))} changes"),
        Job(f"savetool migrate a.{ending}",
            f"savetool migrate a.{ending} -o result.bin --project actors.json", 0,
            "Wrote result.bin"),
    ]


def gvas(folder: Path) -> None:
    write_saves(folder)
    megabytes = (folder / "a.sav").stat().st_size / 1e6
    print(f"A GVAS save of {megabytes:.1f} MB, and the same data as "
          f"{(folder / 'a.json').stat().st_size / 1e6:.1f} MB of JSON")
    results = measure(jobs_on("sav") + jobs_on("json"), folder, 9)
    for name, saves, ours, plain in zip(["validate", "diff", "the rename"], [1, 2, 1], results,
                                        results[3:]):
        print(f"  = {name} takes {ours.cpu / plain.cpu:.1f} times the CPU time of JSON, and "
              f"{ours.megabytes / megabytes / saves:.1f} times its input in memory")
