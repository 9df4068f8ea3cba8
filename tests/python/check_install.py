"""Installs the build, moves the tree, and uses it as another project would."""
import os
import re
import subprocess
import tempfile
import unittest
from pathlib import Path

from pages import SOURCE, run_page

PROGRAMS = Path(os.environ["SAVETOOL_FOLDER"])


class Installed(unittest.TestCase):
    maxDiff = None

    @classmethod
    def setUpClass(cls):
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.tree = cls.folder / "moved"
        cls.shell(f"cmake --install '{PROGRAMS.parent}' --prefix \"$PWD/first\" && mv first moved")

    @classmethod
    def shell(cls, command):
        run = subprocess.run(["bash", "-ec", command], cwd=cls.folder, text=True, check=False,
                             stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        if run.returncode != 0:
            raise AssertionError(f"{command}\n{run.stdout}")
        return run.stdout

    def test_savetool_runs_the_demo_with_its_own_library(self):
        self.assertIn(str(self.tree), self.shell("ldd moved/bin/savetool | grep libsave"))
        self.shell(f"moved/share/savetool/apps/demo.sh '{self.tree}/bin/savetool'")

    def test_only_what_the_headers_declare_is_exported(self):
        headers = "".join(file.read_text() for file in self.tree.glob("include/**/*.h*"))
        symbols = self.shell("nm -DC --defined-only moved/lib*/libsave.so").splitlines()
        self.assertGreater(len(symbols), 100)
        for symbol in symbols:
            name = re.search(r" [A-Za-z] (?:[a-z ]+ for )?save(?:::|_)([\w:]+)", symbol)
            self.assertTrue(name, symbol)
            self.assertNotIn("State::", name[1])
            for word in re.findall(r"\w+", name[1]):
                self.assertTrue(word in headers, symbol)

    def test_the_example_game_builds_by_find_package(self):
        self.shell("cmake -S moved/share/savetool/apps/lantern -B game -G Ninja -DSAVE_UNITE=ON "
                   "-DCMAKE_PREFIX_PATH=\"$PWD/moved\" && cmake --build game")
        self.assertIn("Night 1", self.shell("game/lantern play island"))

    def test_the_guide_for_games_prints_what_it_shows(self):
        library = next(self.tree.glob("lib*/libsave.so")).parent
        variables = {"PATH": f"{self.tree / 'bin'}:{os.environ['PATH']}",
                     "PKG_CONFIG_PATH": str(library / "pkgconfig"), "LD_LIBRARY_PATH": str(library)}
        codes = []
        for command, shown, run in run_page(SOURCE / "docs/guides/runtime.md",
                                            self.folder / "guide", variables):
            self.assertEqual(run.stdout, shown, command)
            codes.append(run.returncode)
        self.assertEqual(codes, [0, 0, 1, 0, 0, 0, 0, 0, 0, 0])

    def test_the_reference_programs_build_by_pkg_config_and_print_what_they_show(self):
        """A page's C++ blocks are one program, and its text block is the output."""
        for name in ["library", "runtime", "slots", "structs", "worlds", "c-api"]:
            page = (SOURCE / f"docs/reference/{name}.md").read_text()
            code, shown = ("".join(re.findall(rf"(?ms)^```{kind}\n(.*?)^```", page))
                           for kind in ["c(?:pp)?", "text"])
            (self.folder / f"{name}.cpp").write_text(code)
            with self.subTest(name):
                self.assertEqual(shown, self.shell(
                    "export PKG_CONFIG_PATH=$(echo \"$PWD\"/moved/lib*/pkgconfig); "
                    f"g++ -std=c++20 -Wall -Wextra -Werror {name}.cpp -o {name} "
                    "$(pkg-config --cflags --libs libsave); "
                    f"LD_LIBRARY_PATH=$(pkg-config --variable=libdir libsave) ./{name}"))

    def test_the_man_pages_are_current_and_pass_the_lint(self):
        """If they have drifted, ./dev manual regenerates them."""
        self.shell(f"mkdir man; '{SOURCE}/apps/manual/make.sh' '{PROGRAMS}/make_manual' man; "
                   f"diff -r -x '*.5' man '{SOURCE}/man'")
        # Each version of lowdown writes other markup, so only the words of its pages are compared.
        new, old = (re.findall(r"\w+", re.sub(".\b", "", self.shell(f"mandoc -T ascii {man}/*.5")))
                    for man in ("man", f"'{SOURCE}/man'"))
        self.assertTrue(new and new == old, "the pages of section 5 have drifted")
        self.assertEqual(self.shell("mandoc -T lint moved/share/man/man[15]/*"), "")

    def test_each_option_in_the_help_is_completed_and_in_a_man_page(self):
        def offers(line):
            lines = self.shell(f"moved/bin/savetool __complete fish '{line}'").splitlines()
            return {each.split("\t")[0] for each in lines[1:]}

        commands = re.findall(r"(?m)^  ([a-z][a-z-]+)  ", self.shell("moved/bin/savetool --help"))
        self.assertEqual(set(commands), offers("savetool "))
        for command in commands:
            options = set(re.findall(r"(?m)^  (?:-\w, )?(--[a-z-]+)",
                                     self.shell(f"moved/bin/savetool {command} --help")))
            page = (self.tree / f"share/man/man1/savetool-{command}.1").read_text()
            self.assertEqual(options, offers(f"savetool {command} --"))
            self.assertEqual(options, set(re.findall(r"\\fB(--[a-z-]+)", page.replace("\\-", "-"))))


if __name__ == "__main__":
    unittest.main()
