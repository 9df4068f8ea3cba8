"""The script that savetool migrate is measured against: json, and one transaction. With a second
argument it also keeps a backup of each slot, and writes only a row that is still as it was read."""

import json
import sqlite3
import sys

is_careful = len(sys.argv) > 2
with sqlite3.connect(sys.argv[1]) as database:
    if is_careful:
        database.execute("CREATE TABLE backups (slot TEXT PRIMARY KEY, data BLOB)")
    for slot, data in database.execute("SELECT slot, data FROM saves").fetchall():
        root = json.loads(data)
        section = root["packageSections"][3]
        payload = json.loads(section["payload"])
        for entity in payload["entities"]:
            entity["amount"] = entity.pop("count")
        section.update(payload=json.dumps(payload, separators=(",", ":")), schemaVersion=2)
        if not is_careful:
            database.execute("UPDATE saves SET data = ? WHERE slot = ?", (json.dumps(root), slot))
            continue
        database.execute("INSERT INTO backups VALUES (?, ?)", (slot, data))
        if database.execute("UPDATE saves SET data = ? WHERE slot = ? AND data = ?",
                            (json.dumps(root), slot, data)).rowcount != 1:
            sys.exit(f"{slot} has changed since it was read")
