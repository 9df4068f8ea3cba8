"""The script that savetool migrate is measured against: json, and one transaction."""

import json
import sqlite3
import sys

with sqlite3.connect(sys.argv[1]) as database:
    for slot, data in database.execute("SELECT slot, data FROM saves").fetchall():
        root = json.loads(data)
        section = root["packageSections"][3]
        payload = json.loads(section["payload"])
        for entity in payload["entities"]:
            entity["amount"] = entity.pop("count")
        section.update(payload=json.dumps(payload, separators=(",", ":")), schemaVersion=2)
        database.execute("UPDATE saves SET data = ? WHERE slot = ?", (json.dumps(root), slot))
