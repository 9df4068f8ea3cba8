"""Presses Tab in bash, zsh and fish, and looks at the arguments that the line then has."""
import os
import pty
import select
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
ODD = "it's$(touch${IFS}ran)`id`!x;*"

SHELLS = {
    "bash": (["bash", "--norc"], "source <(savetool completion bash)"),
    "zsh": (["zsh", "-f"], f"bindkey -e; fpath=({SOURCE}/completions $fpath); "
                           "autoload -U compinit; compinit -u -D"),
    "fish": (["fish"], "savetool completion fish | source"),
}

# What is typed before Tab, and the last argument afterwards.
CASES = [
    ("conv", "convert-backend"),
    ("--json diff --ignore-n", "--ignore-noise"),
    ("diff --format ht", "html"),
    ("diff --color=ne", "--color=never"),
    ("completion z", "zsh"),
    ("inspect bef", "before.json"),
    ("inspect --project savet", "savetool.json"),
    ("get before.json x --section com.zoa.cr", "com.zoa.crafting"),
    ("diff 'sqlite:s.db?slot=main' --section com.mod", "com.modder.fishing"),
    ("inspect sqlite:s.", "sqlite:s.db"),
    ("inspect 'sqlite:s.db?slot=m", "sqlite:s.db?slot=main"),
    ("inspect sqlite:s.db\\?slot=t", "sqlite:s.db?slot=two%20words"),
    ("inspect 'sqlite:s.db?slot=it", "sqlite:s.db?slot=" + ODD),
    ('inspect "sqlite:s.db?slot=it', "sqlite:s.db?slot=" + ODD),
    ("inspect sqlite:s.db --match it", ODD),
    ("inspect @st", "@staging"),
    ("inspect '@staging?slot=ma", "@staging?slot=main"),
    ("migrate before.json --to pa", "pack="),
    ("get - x --section zz", "zz"),
]


class Shells(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        path = os.pathsep.join([os.environ["SAVETOOL_FOLDER"], os.environ["PATH"]])
        self.environment = {"PATH": path, "HOME": str(self.folder), "TERM": "dumb",
                            "LANG": "C.UTF-8"}
        shutil.copy(SOURCE / "fixtures/zoa/before.json", self.folder)
        (self.folder / "savetool.json").write_text(
            '{"locations": {"staging": "sqlite:s.db"}, "packages": {"pack": {"version": 1}}}')
        # With this folder there, fish does not start to read all man pages in the background.
        (self.folder / ".local/share/fish/generated_completions").mkdir(parents=True)
        (self.folder / "last").write_text('for word; do :; done; printf "%s\\n" "$word" >>.seen')
        for slot in ["main", "two words", ODD]:
            subprocess.run(["savetool", "convert-backend", "-q", "before.json",
                            "sqlite:s.db?slot=" + slot], cwd=self.folder, env=self.environment,
                           check=True)

    def enter(self, terminal, keys, count):
        """Types a line, and waits until .seen has this many."""
        os.write(terminal, keys.encode() + b"\n")
        seen, screen, deadline = self.folder / ".seen", b"", time.monotonic() + 60
        while not seen.exists() or seen.read_text().count("\n") < count:
            self.assertLess(time.monotonic(), deadline, screen)
            if select.select([terminal], [], [], 0.01)[0]:
                screen += os.read(terminal, 65536)
        return seen.read_text().splitlines()[-1]

    def check(self, shell):
        command, setup = SHELLS[shell]
        child, terminal = pty.fork()
        if child == 0:
            os.chdir(self.folder)
            os.execvpe(command[0], command, self.environment)
        self.addCleanup(os.kill, child, signal.SIGKILL)
        self.enter(terminal, setup + "; sh last ready", 1)
        for number, (typed, expected) in enumerate(CASES):
            with self.subTest(typed):
                keys = f"savetool {typed}\t\x01sh last "
                self.assertEqual(self.enter(terminal, keys, number + 2), expected)
        self.assertFalse((self.folder / "ran").exists())

    def test_bash(self):
        self.check("bash")

    def test_zsh(self):
        self.check("zsh")

    def test_fish(self):
        self.check("fish")


if __name__ == "__main__":
    unittest.main()
