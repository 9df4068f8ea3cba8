"""Benchmarks of one plain JSON document, which has no sections that could be skipped."""

import json
import random
from pathlib import Path
from typing import Any

import inputs
from measure import Job, Measure, compare, growth, measure, shell

ITEMS = 200_000
EDITS = 20


def write_json(path: Path, data: Any) -> float:
    """Returns the size in megabytes."""
    return path.write_text(json.dumps(data, separators=(",", ":"))) / 1e6


def write_ladder(path: Path, steps: list[dict[str, Any]], **more: Any) -> None:
    write_json(path, {"root": {
        "versionPath": "version", "version": len(steps) + 1, **more,
        "steps": [{"from": at, "to": at + 1, **step} for at, step in enumerate(steps, 1)]}})


def make_items(count: int) -> list[inputs.Entity]:
    rng = random.Random(8)
    return [{"id": f"{rng.getrandbits(64):016x}", "kind": rng.choice(["crate", "wolf", "door"]),
             "count": rng.randrange(500),
             "position": {axis: round(rng.uniform(-900, 900), 3) for axis in "xyz"}}
            for _ in range(count)]


def migrating(label: str, project: str, save: str = "a.json") -> Job:
    return Job(label, f"savetool migrate {save} -o result.bin --project {project}", 0,
               "Wrote result.bin")


def memory(name: str, run: Measure, megabytes: float) -> None:
    print(f"  = {name} takes {run.megabytes / megabytes:.1f} times its input in memory")


def plain(folder: Path) -> None:
    items = make_items(ITEMS)
    megabytes = write_json(folder / "a.json", {"version": 1, "items": items})
    rng = random.Random(9)
    for item in rng.sample(items, EDITS - 2):
        item["count"] += 1
    items.insert(ITEMS // 3, {**items[0], "id": "0123456789abcdef"})
    del items[ITEMS // 2]
    write_json(folder / "b.json", {"version": 1, "items": items})
    (folder / "items.lua").write_text("function migrate(p) for _, item in ipairs(p.items) do "
                                      "item.amount = item.count; item.count = nil end end")
    write_ladder(folder / "by-lua.json", [{"lua": "items.lua"}])
    write_json(folder / "schema.json", {"properties": {"items": {"items": {
        "required": ["id", "count"],
        "properties": {"id": {"type": "string"}, "count": {"type": "integer", "minimum": 0},
                       "position": {"additionalProperties": {"type": "number"}}}}}}})
    write_ladder(folder / "checked.json", [], schemas={"1": "schema.json"})
    print(f"Plain JSON saves of {megabytes:.1f} MB, with {ITEMS:,} keyed items")
    diff, lua, schema = measure([
        Job("savetool diff", "savetool diff a.json b.json", 1, f"\n{EDITS} changes"),
        migrating("savetool migrate, by Lua", "by-lua.json"),
        Job("savetool validate, with a schema", "savetool validate a.json --project checked.json",
            0, ": valid")], folder, 7)
    jq, = measure([Job("jq -S and diff", "jq -S . a.json >a.txt && jq -S . b.json >b.txt || exit 2;"
                       " diff a.txt b.txt >c.txt", 1)], folder, 3)
    compare(diff, jq, "jq and diff")
    memory("the diff", diff, 2 * megabytes)
    memory("the Lua step", lua, megabytes)
    memory("the schema check", schema, megabytes)


def renames(folder: Path) -> None:
    fields = [f"field{number:03}" for number in range(300)]
    rng = random.Random(10)
    megabytes = write_json(folder / "a.json", {"version": 1, "items": [
        {field: rng.randrange(10_000_000) for field in fields} for _ in range(1000)]})
    print(f"Renames in one step, in each item of a save of {megabytes:.1f} MB")
    for count in (30, 300):
        write_ladder(folder / f"{count}.json", [{"ops": [
            {"op": "rename", "path": f"items[*].{field}", "to": field.title()}
            for field in fields[:count]]}])
    growth(*measure([migrating(f"{count} renames", f"{count}.json") for count in (30, 300)],
                    folder))


def ladder(folder: Path) -> None:
    megabytes = write_json(folder / "a.json", {"version": 1, "items": make_items(ITEMS // 20)})
    write_ladder(folder / "long.json", [
        {"ops": [{"op": "add", "path": f"setting{number}", "value": number}]}
        for number in range(200)])
    print(f"A ladder of 200 steps on a save of {megabytes:.1f} MB")
    measure([migrating("savetool migrate", "long.json"),
             Job("the same with --json", "savetool migrate a.json -o result.bin --project long.json"
                 " --json | tail -c 300", 0, '"outcome":"')], folder, 3)


def replay(folder: Path) -> None:
    print("Replaying fixtures of 2 KB, each with its expectation")
    jobs = []
    for count in (300, 3000):
        fixtures = folder / str(count)
        fixtures.mkdir()
        write_ladder(fixtures / "savetool.json",
                     [{"ops": [{"op": "rename", "path": "items[*].count", "to": "amount"}]}])
        items = make_items(20)
        for number in range(count):
            write_json(fixtures / f"save{number}.json",
                       {"version": 1, "seed": number, "items": items})
        shell(f"savetool replay {count} --bless", folder)
        jobs.append(Job(f"{count:,} fixtures", f"savetool replay {count}", 0, f"{count} passed"))
    growth(*measure(jobs, folder))
