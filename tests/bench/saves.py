"""Benchmarks of single saves."""

import shutil
from dataclasses import replace
from pathlib import Path

import inputs
from measure import Job, compare, growth, measure, shell

OPEN = "'.packageSections[].payload |= fromjson'"
RENAME = ("'.packageSections[3] |= (.schemaVersion = 2 | .payload |= (fromjson | "
          ".entities[] |= (.amount = .count | del(.count)) | tojson))'")
WROTE = "Wrote result.bin"


def by_text(program: str, other: str) -> Job:
    return Job(f"{program} and diff", f"{program} {OPEN} a.json >a.txt && "
               f"{program} {OPEN} {other} >b.txt || exit 2; "
               "diff a.txt b.txt >c.txt", 1)


def ours() -> list[Job]:
    return [
        Job("savetool diff", "savetool diff a.json b.json", 1, "5 changes in 2 sections"),
        Job("savetool diff, edits in all sections", "savetool diff a.json c.json", 1,
            "8 changes in 8 sections"),
        Job("savetool validate", "savetool validate a.json --project all.json", 0, ": valid"),
        Job("savetool migrate, by ops", "savetool migrate a.json -o result.bin --project ops.json",
            0, WROTE),
        Job("savetool migrate, by Lua", "savetool migrate a.json -o result.bin --project lua.json",
            0, WROTE),
    ]


def large(folder: Path) -> None:
    inputs.write_saves(folder, inputs.ENTITIES)
    print(f"Saves of {(folder / 'a.json').stat().st_size / 1e6:.1f} MB")
    has_jaq = shutil.which("jaq") is not None
    *small, read, simdjson, disk, jaq = measure(ours() + [
        Job("reading both and comparing bytes", "bench_peer compare a.json b.json", 1),
        Job("simdjson DOM", "bench_peer parse a.json", 0, str(8 * inputs.ENTITIES)),
        Job("cat and sync", "cat a.json >result.bin && sync result.bin"),
        Job(f"{'jaq' if has_jaq else 'jq, as jaq is missing'}, renaming, no sync",
            f"{'jaq' if has_jaq else 'jq'} {RENAME} a.json >result.bin"),
    ], folder, 7)
    jq, jq_all = measure([by_text("jq -S", "b.json"), by_text("jq -S", "c.json")], folder, 1)
    compare(small[0], jq, "jq, for diff")
    compare(small[0], read, "the read, for diff")
    compare(small[1], jq_all, "jq, with edits in all sections")
    compare(small[2], simdjson, "simdjson, for validate")
    compare(small[3], jaq, "that peer, by ops")
    compare(small[4], jaq, "that peer, by Lua")
    print(f"  = the disk alone takes {disk.seconds / small[3].seconds:.0%} of the time by ops")

    inputs.write_saves(folder, 10 * inputs.ENTITIES)
    print(f"Saves of {(folder / 'a.json').stat().st_size / 1e6:.1f} MB")
    for job, before in zip(ours(), small):
        growth(before, measure([job], folder, 3)[0])


def tiny(folder: Path) -> None:
    inputs.write_saves(folder, inputs.ENTITIES // 1000)
    print(f"Saves of {(folder / 'a.json').stat().st_size / 1e3:.0f} KB, 100 times over")
    portable = replace(ours()[0], label="the portable savetool",
                       command="savetool-portable diff a.json b.json")
    jobs = [ours()[0], portable, by_text("jaq" if shutil.which("jaq") else "jq", "b.json")]
    for job in jobs:
        job.command = f"for i in $(seq 100); do {job.command}; done"
    *builds, peer = measure(jobs, folder)
    for job, build in zip(jobs, builds):
        compare(build, peer, f"{jobs[-1].label}, for {job.label}")


def lists(folder: Path) -> None:
    print("Lists and objects at two sizes")
    for size in inputs.LIST_SIZES:
        inputs.write_lists(folder, size)
    for shape in inputs.LIST_SHAPES:
        growth(*measure([Job(f"{shape}, {size:,}",
                             f"savetool diff '{shape} {size} '[ab].json", 1)
                         for size in inputs.LIST_SIZES], folder))


def xml(folder: Path) -> None:
    inputs.write_xml(folder)
    megabytes = (folder / "a.xml").stat().st_size / 1e6
    print(f"XML saves of {megabytes:.1f} MB")
    diff, xmllint, rename, xmlstarlet = measure([
        Job("savetool diff", "savetool diff a.xml b.xml", 1, f"\n{inputs.THINGS // 100} changes"),
        Job("xmllint and diff", "xmllint --format a.xml >a.txt && xmllint --format b.xml >b.txt "
            "|| exit 2; diff a.txt b.txt >c.txt", 1),
        Job("savetool migrate", "savetool migrate a.xml -o result.bin --project xml.json", 0,
            WROTE),
        Job("xmlstarlet, with no sync",
            "xmlstarlet ed -r /save/things/thing/health -v hitPoints a.xml >result.bin"),
    ], folder)
    compare(diff, xmllint, "xmllint and diff")
    compare(rename, xmlstarlet, "xmlstarlet")
    print(f"  = memory is {diff.megabytes / megabytes / 2:.1f} times the input for the diff, and "
          f"{rename.megabytes / megabytes:.1f} times for the rename")


def tiles(folder: Path) -> None:
    inputs.write_tiles(folder)
    print(f"Lists of {inputs.TILES:,} numbers, {(folder / 'a.json').stat().st_size / 1e6:.1f} MB")
    diff, jq = measure([
        Job("savetool diff", "savetool diff a.json b.json", 1, f"tiles[{inputs.TILES // 2}]"),
        Job("jq and diff", "jq . a.json >a.txt && jq . b.json >b.txt || exit 2; "
            "diff a.txt b.txt >c.txt", 1),
    ], folder, 3)
    compare(diff, jq, "jq and diff")


def worlds(folder: Path) -> None:
    print("Compacting a checkpoint with a log a tenth as long")
    for size in inputs.WORLD_SIZES:
        inputs.write_world(folder / f"world{size}.bin", size)
    small, big, _ = measure(
        [Job(f"savetool compact, {size:,}", f"savetool compact world{size}.bin -o result.bin")
         for size in inputs.WORLD_SIZES]
        + [Job("cat and sync of the larger",
               f"cat world{inputs.WORLD_SIZES[1]}.bin* >result.bin && sync result.bin")], folder)
    growth(small, big)
    size = 175_000
    inputs.write_world(folder / "logged.bin", size)
    shell("cp logged.bin a.bin; savetool compact logged.bin -o b.bin", folder)
    print(f"Comparing a checkpoint of {(folder / 'a.bin').stat().st_size / 1e6:.1f} MB with the "
          "state after its log")
    measure([Job("savetool diff", "savetool diff a.bin b.bin", 1, " changes in ")], folder)
