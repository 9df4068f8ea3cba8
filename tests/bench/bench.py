"""Times savetool beside its peers on generated inputs. Both must be on PATH."""

import sys
import tempfile
from pathlib import Path

import archives
import fixes
import games
import growth
import inputs
import plain
import saves
import stores
import unreal

USUAL = [saves.large, saves.tiny, saves.lists, saves.xml, saves.tiles, saves.worlds,
         plain.plain, plain.renames, plain.ladder, plain.replay, stores.prefs,
         unreal.gvas, archives.zips, stores.database, fixes.where, stores.cluster,
         growth.commands]
# A function called zip would hide Python's own.
PARTS = {part.__name__.replace("zips", "zip"): part
         for part in [*USUAL, stores.million, games.frame]}

if __name__ == "__main__":
    if not set(sys.argv[1:]) <= set(PARTS):
        sys.exit("the parts are " + ", ".join(PARTS))
    print("Median wall time, median CPU time, and peak memory.")
    for chosen in [PARTS[name] for name in sys.argv[1:]] or USUAL:
        with tempfile.TemporaryDirectory(dir="/var/tmp") as folder:
            print()
            inputs.write_projects(Path(folder))
            chosen(Path(folder))
