"""Fails if a file of libsave includes a header from a layer that it may not use, if one of its
strings names a command-line flag, or if shared code includes a header that depends on the platform.
"""
import re
import sys
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2] / "libsave/src"
# Each may use those before it. docs/architecture.md describes them.
LAYERS = ["base", "os", "tree", "formats", "backends", "project", "operations", "store", "runtime",
          "c_api"]
# Advice about other programs is as true for a game as for savetool.
OTHER_PROGRAMS = ("git checkout --ours or --theirs",)
STRING = r'R"(?P<end>\w*)\(.*?\)(?P=end)"|"(?:\\.|[^"\\\n])*"'
TOKEN = re.compile(
    rf"//[^\n]*|/\*.*?\*/|(?<!\w)'(?:\\.|[^'\\])+'|(?P<strings>(?:(?:{STRING})\s*)+)", re.S)
COMMAND_LINE = re.compile(
    r"(?<![-!<\w])--[a-z][-a-z]*"
    r"|savetool (?!parts 1|intent 1)[a-z-]+"  # Those two are headers of stored files.
    r"|(?<= )SAVETOOL_\w+")  # A string that is only a variable's name is no message.

# The last two would take a UTF-8 path for one in Windows' code page.
PLATFORM_HEADER = re.compile(
    r"(?m)^#include <(sys/.*|unistd.h|fcntl.h|dlfcn.h|windows.h|csignal|filesystem|fstream)>")


def flags_in(source: str) -> list[str]:
    """The flags, savetool commands and savetool variables in the string literals of C++."""
    found = []
    for token in TOKEN.finditer(source):
        text = re.sub(r'"\s+"', "", token["strings"] or "")
        for command in OTHER_PROGRAMS:
            text = text.replace(command, "")
        found += COMMAND_LINE.findall(text)
    return found


def may_include(layer: str, header: str) -> bool:
    used = header.split("/")[0]
    if (layer, used) == ("backends", "formats"):
        return header.startswith(("formats/syntax/prefs/", "formats/archives/"))
    return used == "save" or used in LAYERS[:LAYERS.index(layer) + 1]


def problems_in(file: Path) -> list[str]:
    layer = file.relative_to(SOURCE).parts[0]
    if layer not in LAYERS:
        return [f"{file}: {layer} is not one of the layers"]
    source = file.read_text()
    return [f"{file}: {layer} may not include {header}"
            for header in re.findall(r'(?m)^#include "(.*)"', source)
            if not may_include(layer, header)
            ] + [f'{file}: a string names "{flag}"; give the error a Hint instead'
                 for flag in flags_in(source)]


if __name__ == "__main__":
    files = sorted(SOURCE.rglob("*.[ch]pp"))
    problems = [problem for file in files for problem in problems_in(file)]
    problems += [f"{file}: only a folder posix/ or windows/ may include {header}"
                 for file in files + sorted((SOURCE.parents[1] / "commands").rglob("*.[ch]pp"))
                 if file.parent.name not in ("posix", "windows")
                 for header in PLATFORM_HEADER.findall(file.read_text())]
    sys.exit("\n".join(problems) or (0 if files else f"{SOURCE} has no source files"))
