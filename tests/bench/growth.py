"""Runs each command on each format at a usual size and at ten times it."""

import json
import math
import shlex
import shutil
import sys
from dataclasses import dataclass, replace
from pathlib import Path

import formats
from formats import Format
from measure import Job, Measure, run_once, shell

SIZES = (3_000, 30_000)
LIMIT = 15  # Times the CPU time or the memory of the usual size.
CLEARLY_LINEAR = 12
MOST_PAIRS = 5
TIMEOUT = 60
TIMED_OUT = 124  # The exit code of timeout(1).
SAVE = "save.sav"


@dataclass
class Ratio:
    command: str
    cpu: float
    memory: float
    large: Measure


def write_inputs(folder: Path, form: Format, size: int) -> None:
    """Writes a save in a/, its twin in b/, its migrated form in new/, and a copy to repair."""
    items = formats.make_items(size)
    for name, content in [("a", items), ("b", formats.edited(items))]:
        (folder / name).mkdir(parents=True)
        form.write(folder / name / SAVE, content)
    for name, text in [("project.json", json.dumps(form.project(items))),
                       ("ops.json", json.dumps(formats.rename(form.each))),
                       ("edit.lua", form.script()),
                       ("retired.txt", "".join(f"gone{number}\n" for number in range(size)))]:
        (folder / name).write_text(text)
    shell(f"mkdir new; savetool migrate {form.scheme}a/{SAVE} -o {form.scheme}new/{SAVE} "
          "--project project.json --quiet; cp -r a damaged", folder)
    if form.mendable:
        with (folder / "damaged" / SAVE).open("ab") as file:
            file.write(bytes(512))


def jobs_on(form: Format, size: int) -> list[Job]:
    """Whatever a job writes is in work/."""
    def filled(text: str) -> str:
        return shlex.quote(text.format(item=size - 1,
                                       section=(size - 1) // formats.ITEMS_IN_A_SECTION))

    a, b, new, damaged, work = (f"{form.scheme}{name}/{SAVE}"
                                for name in ("a", "b", "new", "damaged", "work"))
    count = filled(f"{form.last}.count".lstrip("."))
    section = f"--section {filled(form.section)}" if form.section else ""
    edit = f"edit {a} -o {work} {section if form.owner else ''}"
    version = f"--version-path {form.version_path}" if form.version_path else ""
    project = "--project project.json"
    changed = str(formats.edited(formats.make_items(size))[-1]["count"])
    copy = "cp -r a/. work"
    backed_up = f"{copy}; savetool set {work} {count} 1000 {section} --in-place --quiet"

    def job(label: str, arguments: str, says: str, before: str = "", exit_code: int = 0) -> Job:
        return Job(label, f"savetool {arguments}", exit_code, says,
                   f"rm -rf work; mkdir work; {before}")

    jobs = [
        job("inspect", f"inspect {a} --depth 2 --sizes", form.name),
        job("get", f"get {b} {count} {section}", changed),
        job("set", f"set {work} {count} 1000 {section} --in-place", "Replaced", copy),
        job("diff", f"diff {a} {b}", f"\n{size // formats.EDITED} changes", exit_code=1),
        job("log", f"log {count} {a} {b} {section}", changed),
        job("find", f"find {a} --value Settler", "name\n"),
        job("redact", f"redact {a} --private '**.name' -o {work}", f"replace {size} private"),
        job("validate", f"validate {a} {project}", ": valid"),
        job("migrate", f"migrate {a} -o {work} {project}", "Wrote"),
        job("edit --ops", f"{edit} --ops ops.json", "amount"),
        job("edit --lua", f"{edit} --lua edit.lua", "amount"),
        job("replay", f"replay {work} {project} --strict", "1 passed",
            f"{copy}; savetool replay {work} {project} --bless --quiet"),
        job("init", f"init {a} {new} {version} -o -", '"todo"'),
        job("draft", f"draft {a} {new} {version} -o -", '"to": "amount"'),
        job("convert-backend", f"convert-backend {a} 'sqlite:work/saves.db?slot=a'", "Copied"),
        job("repair", f"repair {damaged} -o {work}",
            "fixed" if form.mendable else "nothing to repair"),
        job("retire", f"retire {work} $(seq -f i%g {size // 10})", "Retired",
            f"{copy}; cp retired.txt work/{SAVE}.retired"),
        job("restore", f"restore {work}", "Restored", backed_up),
        job("wipe", f"wipe {work} --yes", "Deleted", backed_up),
    ]
    if form.name == "wyrd":
        jobs.append(job("compact", f"compact {work} --in-place", "Replaced", copy))
    return [job for job in jobs if job.label not in form.refuses]


def checked_run(job: Job, folder: Path) -> Measure:
    """A run that times out has an infinite CPU time. Any other failure ends the part."""
    run = run_once(replace(job, command=f"timeout {TIMEOUT} {job.command} 2>&1; printf '\\n%s' $?",
                           exit_code=0, says=""), folder)
    output, _, code = run.output.rpartition("\n")
    if int(code) == TIMED_OUT:
        return replace(run, cpu=math.inf)
    if int(code) != job.exit_code or job.says not in output:
        sys.exit(f"In {folder}, {job.command} exited with {code}, and printed:\n{output[-2000:]}")
    return run


def ratio_of(usual_job: Job, large_job: Job, folder: Path) -> Ratio:
    """One pair of runs that is well within the limit settles it. Otherwise it is the median of
    several pairs, in which the two sizes take turns, so that a busy moment hits both alike."""
    ratios: list[Ratio] = []
    while len(ratios) < MOST_PAIRS:
        usual = checked_run(usual_job, folder / str(SIZES[0]))
        large = checked_run(large_job, folder / str(SIZES[1]))
        ratios.append(Ratio(usual_job.label,
                            math.inf if math.isinf(usual.cpu) else large.cpu / usual.cpu,
                            large.megabytes / usual.megabytes, large))
        if ratios[0].cpu < CLEARLY_LINEAR or math.isinf(ratios[0].cpu):
            break
    return sorted(ratios, key=lambda ratio: ratio.cpu)[len(ratios) // 2]


def ratios_of(form: Format, folder: Path) -> list[Ratio]:
    for size in SIZES:
        write_inputs(folder / str(size), form, size)
    return [ratio_of(usual, large, folder)
            for usual, large in zip(*(jobs_on(form, size) for size in SIZES))]


def commands(folder: Path) -> None:
    print(f"Each command on {SIZES[0]:,} and {SIZES[1]:,} items, and compact only on wyrd: the "
          "worst ratios, and the slowest command")
    failures = []
    for form in formats.FORMATS:
        ratios = ratios_of(form, folder / form.name)
        shutil.rmtree(folder / form.name)
        cpu = max(ratios, key=lambda ratio: ratio.cpu)
        memory = max(ratios, key=lambda ratio: ratio.memory)
        slowest = max(ratios, key=lambda ratio: ratio.large.cpu)
        notes = [f"no {command}: {reason}" for command, reason in form.refuses.items()]
        if not form.mendable:
            notes.append("repair has no fixes, and checks an intact save")
        print(f"  {form.name:11}CPU {cpu.cpu:4.1f} {cpu.command:16}memory {memory.memory:4.1f} "
              f"{memory.command:16}{slowest.large.cpu:5.2f} s {slowest.command:16}"
              f"{'; '.join(notes)}".rstrip(), flush=True)
        failures += [f"  {ratio.command} on {form.name} takes " + (
            f"over {TIMEOUT} s" if math.isinf(ratio.cpu) else
            f"{ratio.cpu:.1f} times the CPU time and {ratio.memory:.1f} times the memory")
            for ratio in ratios if max(ratio.cpu, ratio.memory) > LIMIT]
    if failures:
        sys.exit("\n".join([f"Above {LIMIT} times:", *failures]))
    print(f"  = no command takes more than {LIMIT} times the CPU time or the memory")
