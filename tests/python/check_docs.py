"""Holds the manual to the built program: its schemas, its links and its examples."""
import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from jsonschema import Draft7Validator

from pages import SOURCE, run_page

PATH = os.environ["SAVETOOL_FOLDER"] + os.pathsep + os.environ["PATH"]

# The exit code of each command in a guide. check_install.py runs the guide that needs a compiler.
GUIDES = {
    "bug-report": [0, 1, 1, 1, 0, 0, 1, 0, 1],
    "ci": [0, 0, 1, 1],
    "live-database": [0, 0, 0, 0, 1, 0, 1, 0, 0, 0, 0, 0],
    "migration": [0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0],
    "unknown-save": [0, 0, 0, 0, 0, 0, 0, 2, 0, 0, 2, 0, 0, 2, 0, 0, 2],
}

# Each with the definition that its output must match, in an order in which each can run.
COMMANDS = [
    ("inspect", "inspect zoa/after.json cocoflow/v1-edge wyrd/binary/wal/save.bin xml/colony.xml"),
    ("validate", "validate zoa/after.json bksavegame/interrupted.xml cut.json"),
    ("diff", "diff zoa/before.json zoa/after.json --payloads"),
    ("diff", "diff wyrd/binary/before-save.bin wyrd/binary/after-save.bin"),
    ("diff", "diff cocoflow/v1-{before,after}/savegame_slot_0.json"),
    ("diff", "diff demo/v1 demo/v2"),
    ("diff", "diff demo/v1/harbour.json demo/v2/cliffs.json --migrate --project demo/*.json"),
    ("inspect", "inspect zoa/after.json --depth 2 --sizes"),
    ("get", "inspect zoa/after.json --flat"),
    ("log", "log vitals zoa/{before,after}.json --section com.zoa.player-state"),
    ("find", "find zoa/after.json --value item"),
    ("find-where", "find zoa --where true"),
    ("edit", "edit zoa --dry-run --report e.json --lua <(echo 'function migrate(p) p.a = 1 end')"),
    ("edit", "edit zoa/after.json -o e --lua <(echo 'function migrate(p) return {a = 1} end')"),
    ("redact", "redact zoa/after.json --private '**.instanceId' -o redacted.json"),
    ("diff", "diff zoa/before.json zoa/after.json --redact"),
    ("migrate", "migrate demo/v1/harbour.json --dry-run --project demo/savetool.json"),
    ("migrate", "migrate demo/refused --in-place --project demo/savetool.json --report m.json"),
    ("replay", "replay demo/v1 demo/v2 --project wrong.json --report r.json"),
    ("replay", "replay demo --bless"),
    ("replay", "replay demo/v1 demo/v3 --shapes --project gap.json --report s.json"),
    ("draft", "draft demo/v1/harbour.json demo/v3/after.json -o drafted.json"),
    ("init", "init zoa -o new.json"),
    ("convert-backend", "convert-backend zoa/after.json sqlite:s.db"),
    ("get", "get zoa/after.json 'packageSections[*].packageId'"),
    ("set", "set zoa/after.json new 1 --in-place"),
    ("restore", "restore zoa/after.json"),
    ("compact", "compact wyrd/binary/wal-torn/save.bin --in-place"),
    ("repair", "repair es3/SaveFile.es3 --dry-run"),
    ("retire", "retire zoa/after.json crate"),
    ("wipe", "wipe zoa/after.json --yes"),
    ("backends", "backends"),
    ("failure", "get cut.json a"),
    ("failure", "migrate missing.json --dry-run"),
    ("failure", "no-such-command"),
]


def closed(schema):
    """The published reports may gain fields, but today's output must have none undocumented."""
    if isinstance(schema, list):
        return [closed(item) for item in schema]
    if not isinstance(schema, dict):
        return schema
    extra = {"additionalProperties": False} if schema.get("type") == "object" else {}
    return {**{name: closed(value) for name, value in schema.items()}, **extra}


def published(name):
    schema = json.loads((SOURCE / "docs/schemas" / name).read_text())
    Draft7Validator.check_schema(schema)
    return schema


def without_comments(text):
    return json.loads(re.sub(r"(?m)(^|\s)//.*", "", text))


class Docs(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))

    def shell(self, command):
        return subprocess.run(["bash", "-c", command], cwd=self.folder, text=True, check=False,
                              env={**os.environ, "PATH": PATH}, capture_output=True)

    def test_reports_match_their_schemas(self):
        schema = published("reports.schema.json")
        definitions = closed(schema["definitions"])
        shutil.copytree(SOURCE / "fixtures", self.folder, dirs_exist_ok=True)
        (self.folder / "cut.json").write_text('{"a":')
        demo = (self.folder / "demo/savetool.json").read_text()
        (self.folder / "wrong.json").write_text(demo.replace("100.0", "99"))
        (self.folder / "gap.json").write_text(demo.replace('"count"', '"n"'))
        outputs = []
        for name, command in COMMANDS:
            lines = self.shell(f"savetool {command} --json").stdout.splitlines()
            self.assertTrue(lines, command)
            outputs += [(name, line) for line in lines]
        for name, file in [("report-file", "m.json"), ("report-file", "r.json"),
                           ("report-file", "e.json"), ("report-file", "s.json"),
                           ("trace", "demo/v1/harbour.trace.json")]:
            outputs.append((name, (self.folder / file).read_text()))
        for name, text in outputs:
            with self.subTest(name):
                Draft7Validator({"$ref": f"#/definitions/{name}", "definitions": definitions}
                                ).validate(json.loads(text))
        self.assertEqual({f"#/definitions/{name}" for name, _ in outputs},
                         {entry["$ref"] for entry in schema["anyOf"]})

    def test_the_project_schema_agrees_with_savetool(self):
        validator = Draft7Validator(published("project.schema.json"))
        for file in SOURCE.glob("fixtures/**/savetool.json"):
            validator.validate(without_comments(file.read_text()))
        for valid, step in [
            (True, {"exec": ["cat"], "timeout": 1.5, "drops": ["a"]}),
            (True, {"todo": True}),
            (True, {"from": [0, 1], "todo": ["Why?"],
                    "ops": [{"op": "convert", "path": "a", "to": "float"}]}),
            (False, {"ops": [{"op": "convert", "path": "a", "to": "int"}]}),
            (True, {"ops": [{"op": "remove", "path": "a", "note": "only a warning"}]}),
            (True, {"ops": [{"op": "splitSection", "section": "a", "to": "b", "paths": ["x"]}]}),
            (False, {}),
            (False, {"ops": [], "exec": ["cat"]}),
            (False, {"exec": []}),
            (False, {"ops": [], "drop": ["a"]}),
            (False, {"ops": [{"op": "rename", "path": "a"}]}),
            (False, {"ops": [{"op": "dropSection", "path": "a"}]}),
        ]:
            with self.subTest(step):
                project = {"root": {"version": 2, "steps": [{"from": 1, "to": 2, **step}]}}
                (self.folder / "savetool.json").write_text(json.dumps(project))
                self.assertEqual(validator.is_valid(project), valid)
                self.assertEqual(self.shell("savetool backends").returncode == 0, valid)

    def test_the_readme_prints_what_it_shows(self):
        example = re.search(r"(?ms)^\$ (cd [^\n]*)\n\$ ([^\n]*)\n(.*?)^\.\.\.\n```",
                            (SOURCE / "README.md").read_text())
        run = self.shell(f"cd '{SOURCE}' && {example[1]} && COLUMNS=120 {example[2]}")
        self.assertEqual(run.stdout[:len(example[3])], example[3])

    def exit_codes_of(self, page, folder):
        codes = []
        for command, shown, run in run_page(page, folder, {"PATH": PATH}):
            self.assertEqual(run.stdout, shown, command)
            codes.append(run.returncode)
        return codes

    def test_the_guides_print_what_they_show(self):
        guides = {page.stem: page for page in SOURCE.glob("docs/guides/*.md")}
        self.assertEqual(set(guides), {*GUIDES, "runtime"})
        for name, page in guides.items():
            with self.subTest(name):
                self.assertNotIn("```sh", page.read_text(), "only console blocks are run")
                if name in GUIDES:
                    self.assertEqual(self.exit_codes_of(page, self.folder / name), GUIDES[name])

    def test_each_reference_page_opens_with_an_example_that_prints_what_it_shows(self):
        for page in SOURCE.glob("docs/reference/[a-z]*.md"):
            with self.subTest(page.name):
                self.assertRegex("".join(page.read_text().splitlines(True)[:16]), "(?m)^```")
                self.exit_codes_of(page, self.folder / page.stem)

    def test_the_ci_recipes_annotate_a_failure_and_pass_without_it(self):
        self.exit_codes_of(SOURCE / "docs/guides/ci.md", self.folder)
        program = Path(os.environ["SAVETOOL_FOLDER"]) / "savetool"
        self.shell(f"mkdir tools && ln -s '{program}' savetool && "
                   "tar czf tools/savetool-0-portable-x86_64.tar.gz savetool && rm savetool")

        def run_job(file, step):
            steps = re.findall(rf"(?m)^ +{step}(.*)", (self.folder / file).read_text())
            self.assertEqual(len(steps), 2)
            return self.shell(" && ".join(steps))

        for is_broken in (True, False):
            github = run_job(".github/workflows/saves.yml", "- run: ")
            gitlab = run_job(".gitlab-ci.yml", "- ")
            self.assertEqual([github.returncode, gitlab.returncode], [int(is_broken)] * 2)
            files = ["saves/next.json"] * is_broken
            self.assertEqual(re.findall(r"(?m)^::error file=([^,]*),", github.stdout), files)
            issues = json.loads((self.folder / "annotations.json").read_text())
            self.assertEqual([issue["location"]["path"] for issue in issues], files)
            self.assertEqual("<failure" in (self.folder / "replay.xml").read_text(), is_broken)
            (self.folder / "saves/next.json").unlink(missing_ok=True)

    def test_each_link_leads_to_a_page_and_a_heading(self):
        def prose(page):
            return re.sub(r"(?ms)^```.*?^```", "", page.read_text())

        linked = set()
        pages = [SOURCE / "README.md", *SOURCE.glob("docs/**/*.md")]
        for page in pages:
            text = re.sub(r"`[^`\n]*`", "", prose(page))
            for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text):
                with self.subTest(page=page.name, link=f"{path}#{anchor}"):
                    target = (page.parent / (path or page.name)).resolve()
                    self.assertTrue(target.exists())
                    linked.add(target / "README.md" if target.is_dir() else target)
                    if anchor:
                        self.assertIn(anchor, [
                            re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-")
                            for heading in re.findall(r"(?m)^#+ (.*)", prose(target))])
        self.assertEqual(set(pages) - linked, set())


if __name__ == "__main__":
    unittest.main()
