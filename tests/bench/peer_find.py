"""The script that savetool find --where is measured against: json, in one pass."""

import json
import sqlite3
import sys

for slot, data in sqlite3.connect(sys.argv[1]).execute("SELECT slot, data FROM saves"):
    payload = json.loads(json.loads(data)["packageSections"][3]["payload"])
    if any(entity["health"] == 0 for entity in payload["entities"]):
        print(slot)
