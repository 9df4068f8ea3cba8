"""Writes the same items as a save of each format, and says how commands reach them."""

import base64
import gzip
import json
import random
import struct
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import inputs
import unreal

ITEMS_IN_A_SECTION = 15  # In a ZOA save, a zip and a tree.
EDITED = 100  # One item in so many.

Item = dict[str, Any]
Items = list[Item]


def make_items(count: int) -> Items:
    """Each count is below 500, and each name is different."""
    rng = random.Random(11)
    return [{"id": f"i{number}", "name": f"Settler {rng.getrandbits(48):012x}",
             "kind": rng.choice(unreal.ITEMS), "count": rng.randrange(500),
             "weight": rng.randrange(400) / 4} for number in range(count)]


def edited(items: Items) -> Items:
    """The last item is among those that change, if their number is a multiple of EDITED."""
    return [{**item, "count": item["count"] + 500} if number % EDITED == 0 else item
            for number, item in enumerate(items, 1)]


def sections(items: Items) -> list[Items]:
    return [items[at:at + ITEMS_IN_A_SECTION] for at in range(0, len(items), ITEMS_IN_A_SECTION)]


def document(items: Items) -> Item:
    return {"version": 1, "items": items}


def as_json(data: Any) -> bytes:
    return json.dumps(data, indent=2).encode()


def as_xml(root: str, attributes: str, children: Iterable[str]) -> bytes:
    lines = "".join(f"\t{child}\n" for child in children)
    return (f'<?xml version="1.0" encoding="utf-8"?>\n<{root} {attributes}>\n{lines}</{root}>\n'
            .encode())


def elements(item: Item) -> str:
    return "".join(f"<{name}>{value}</{name}>" for name, value in item.items())


def assignments(item: Item, sign: str) -> str:
    return "".join(f"{name}{sign}{json.dumps(value)}\n" for name, value in item.items())


def zoa(items: Items) -> bytes:
    return inputs.save_of([inputs.payload_of(each) for each in sections(items)]).encode()


def cocoflow(items: Items) -> bytes:
    return as_json({"schemaVersion": 2, "metadata": {"slotIndex": 0}, "contextSection": {
        "records": [{"stableEntityId": item["id"], "contextType": "Game.ItemContext, Game",
                     "prefabKey": item["kind"], "StringFacts": {"name": item["name"]},
                     "IntFacts": {"count": item["count"]}, "FloatFacts": {"weight": item["weight"]}}
                    for item in items]}, "containerSection": {"containers": []}})


def es3(items: Items) -> bytes:
    return as_json({"version": {"__type": "int", "value": 1}, **{
        item["id"]: {"__type": "Item,Assembly-CSharp", "value": item} for item in items}})


def bksavegame(items: Items) -> bytes:
    return as_xml("bksavegame", 'version="1"', (
        f'<SaveGameObject name="{item["id"]}"><state active="true" />'
        f"<transform>{elements(item)}</transform></SaveGameObject>" for item in items))


def xml(items: Items) -> bytes:
    return as_xml("save", 'version="1"', (f"<item>{elements(item)}</item>" for item in items))


def prefs(items: Items) -> bytes:
    """As on Linux, with each item as JSON under a key of its own."""
    return as_xml("unity_prefs", 'version_major="1" version_minor="1"', [
        '<pref name="version" type="int">1</pref>',
        *(f'<pref name="{item["id"]}" type="string">'
          f"{base64.b64encode(json.dumps(item).encode()).decode()}</pref>" for item in items)])


def ini(items: Items) -> bytes:
    return ("[General]\nversion=1\n"
            + "".join(f"[{item['id']}]\n{assignments(item, '=')}" for item in items)).encode()


def godot_text(items: Items) -> bytes:
    """A resource that refers to a sub-resource for each item."""
    parts = "".join(f'[sub_resource type="Resource" id="Resource_{item["id"]}"]\n'
                    f"{assignments(item, ' = ')}\n" for item in items)
    references = ", ".join(f'SubResource("Resource_{item["id"]}")' for item in items)
    return (f'[gd_resource type="Resource" format=3]\n\n{parts}'
            f"[resource]\nversion = 1\nitems = [{references}]\n").encode()


def msgpack(value: Any) -> bytes:
    """Takes only short text and small maps."""
    if isinstance(value, dict):
        return bytes([0x80 + len(value)]) + b"".join(
            msgpack(name) + msgpack(member) for name, member in value.items())
    if isinstance(value, list):
        return struct.pack(">BI", 0xDD, len(value)) + b"".join(map(msgpack, value))
    if isinstance(value, str):
        return bytes([0xA0 + len(value)]) + value.encode()
    if isinstance(value, float):
        return struct.pack(">Bd", 0xCB, value)
    return struct.pack(">BH", 0xCD, value)


def variant(value: Any) -> bytes:
    """With the type numbers of Godot 4."""
    if isinstance(value, dict):
        return struct.pack("<2I", 27, len(value)) + b"".join(
            variant(name) + variant(member) for name, member in value.items())
    if isinstance(value, list):
        return struct.pack("<2I", 28, len(value)) + b"".join(map(variant, value))
    if isinstance(value, str):
        return struct.pack("<2I", 4, len(value)) + value.encode() + bytes(-len(value) % 4)
    if isinstance(value, float):
        return struct.pack("<If", 3, value)
    return struct.pack("<Ii", 2, value)


def godot(items: Items) -> bytes:
    data = variant(document(items))
    return struct.pack("<I", len(data)) + data


def counted(*texts: str) -> bytes:
    """Short strings, as .NET's BinaryWriter stores them."""
    return b"".join(bytes([len(text)]) + text.encode() for text in texts)


def nrbf(items: Items) -> bytes:
    """A Save with an Item[]. The ids are 1 for it, 2 for the library and 3 for the array."""
    library = struct.pack("<i", 2)
    ids = range(4, 4 + 4 * len(items), 4)  # The three strings of an item take those between.
    records = [
        struct.pack("<B4i", 0, 1, -1, 1, 0), b"\x0c" + library + counted("Assembly-CSharp"),
        struct.pack("<Bi", 5, 1) + counted("Save") + struct.pack("<i", 2)
        + counted("version", "items") + bytes([0, 4, 8]) + counted("Item[]") + library * 2
        + struct.pack("<iBi", 1, 9, 3),
        struct.pack("<BiBiiB", 7, 3, 0, 1, len(items), 4) + counted("Item") + library,
        *(struct.pack("<Bi", 9, number) for number in ids)]
    first = (struct.pack("<Bi", 5, ids[0]) + counted("Item") + struct.pack("<i", 5)
             + counted(*items[0]) + bytes([1, 1, 1, 0, 0, 8, 11]) + library)
    for number, item in zip(ids, items):
        *texts, count, weight = item.values()
        records.append(first if number == ids[0] else struct.pack("<Bii", 1, number, ids[0]))
        records += [struct.pack("<Bi", 6, at) + counted(text)
                    for at, text in enumerate(texts, number + 1)]
        records.append(struct.pack("<if", count, weight))
    return b"".join(records) + b"\x0b"


def write_gvas(path: Path, items: Items) -> None:
    unreal.write_save(path, [unreal.record("Item", {
        **{name: unreal.string("Str", item[name]) for name in ("id", "name", "kind")},
        "count": unreal.integer(item["count"]), "weight": unreal.single(item["weight"])})
        for item in items])
    path.with_suffix(".json").unlink()


def write_wyrd(path: Path, items: Items) -> None:
    """An entity for each item. The log sets a tenth of them again, ten in each tick."""
    def record(number: int) -> bytes:
        payload = json.dumps(items[number]).encode()
        return (struct.pack("<2Q", 0, number) + counted("Item")
                + struct.pack("<BIi", 1, 1, len(payload)) + payload)

    path.write_bytes(b"CEYW" + struct.pack("<Hi", 3, 1) + b"".join(
        inputs.frame(b"\0" + record(number)) for number in range(len(items))))
    Path(f"{path}.wal.2").write_bytes(b"WAL1" + struct.pack("<H", 1) + b"".join(
        inputs.frame(struct.pack("<Bi", 0, 2 + number // 100) + record(number))
        for number in range(0, len(items), 10)))


def files(items: Items) -> dict[str, bytes]:
    return {f"Chunks/{number}.json": as_json(document(each))
            for number, each in enumerate(sections(items))} | {"Game.json": b'{"day": 1}'}


def write_zip(path: Path, items: Items) -> None:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files(items).items():
            archive.writestr(name, data)


def write_tree(path: Path, items: Items) -> None:
    (path / "Chunks").mkdir(parents=True)
    for name, data in files(items).items():
        (path / name).write_bytes(data)


def one_file(encode: Callable[[Items], bytes]) -> Callable[[Path, Items], object]:
    return lambda path, items: path.write_bytes(encode(items))


def rename(each: str) -> list[Item]:
    return [{"op": "rename", "path": f"{each}.count".lstrip("."), "to": "amount"}]


@dataclass
class Format:
    """In `last`, `section` and `owner`, {item} and {section} stand for the highest numbers."""

    name: str
    write: Callable[[Path, Items], object]
    each: str = "items[*]"  # The path of what has a count, in the root or in an owner's payload.
    last: str = "items[id=i{item}]"  # The same for the last item, in `section`.
    lua: str = "for _, item in ipairs(p.items) do rename(item) end"
    version_path: str = "version"  # Empty where the format has versions of its own.
    versions: tuple[int | str, int | str] = (1, 2)
    section: str = ""
    owner: str = ""  # With a ladder in place of the root's. An edit then changes one section.
    scheme: str = ""
    mendable: bool = False  # Whether repair removes zeros after the save.
    refuses: dict[str, str] = field(default_factory=dict)  # Commands, with the reasons.

    def project(self, items: Items) -> Item:
        """Has one step, which renames the count of every item."""
        old, new = self.versions
        ladder = {"version": new, "steps": [{"from": old, "to": new, "ops": rename(self.each)}]}
        if self.version_path:
            ladder["versionPath"] = self.version_path
        if not self.owner:
            return {"root": ladder}
        return {"packages": {self.owner.format(section=number): ladder
                             for number in range(len(sections(items)))}}

    def script(self) -> str:
        return ('local function rename(item) json.rename(item, "count", "amount") end\n'
                f"function migrate(p) {self.lua} end\n")


FORMATS = [
    Format("zoa", one_file(zoa), "entities[*]", "entities[id=i{item}]",
           "for _, item in ipairs(p.entities) do rename(item) end", "",
           section="world.region{section}", owner="world.region{section}", mendable=True),
    Format("cocoflow", one_file(cocoflow), "contextSection.records[*].IntFacts", "IntFacts",
           "for _, item in ipairs(p.contextSection.records) do rename(item.IntFacts) end", "",
           (2, 3), "context/i{item}", mendable=True),
    Format("es3", one_file(es3), "*.value", "i{item}.value",
           "for key, item in pairs(p) do if key ~= 'version' then rename(item.value) end end",
           "version.value", mendable=True),
    Format("json", one_file(lambda items: as_json(document(items))), mendable=True),
    Format("gzip", one_file(lambda items: gzip.compress(as_json(document(items)), 6, mtime=0)),
           mendable=True),
    Format("bksavegame", one_file(bksavegame), "SaveGameObject[*].transform", "transform",
           "for _, item in ipairs(p.SaveGameObject) do rename(item.transform) end", "",
           section="SaveGameObject/i{item}", mendable=True),
    Format("xml", one_file(xml), "item[*]", "item[id=i{item}]",
           "for _, item in ipairs(p.item) do rename(item) end", "@version", mendable=True),
    Format("prefs", one_file(prefs), "*", "i{item}",
           "for key, text in pairs(p) do if key ~= 'version' then local item = json.decode(text); "
           "rename(item); p[key] = json.encode(item) end end", mendable=True),
    Format("wyrd", write_wyrd, "", "", "rename(p)", "", ("0x00000001", "0x00000002"),
           "{item:032x}/Item", "Item"),
    Format("msgpack", one_file(lambda items: msgpack(document(items)))),
    Format("tree", write_tree, section="Chunks/{section}.json", owner="Chunks/*", scheme="tree:",
           refuses={"retire": "a tree has no companions"}),
    Format("zip", write_zip, section="Chunks/{section}.json", owner="Chunks/*"),
    Format("gvas", write_gvas, "Actors[*]", "Actors[id=i{item}]",
           "for _, item in ipairs(p.Actors) do rename(item) end", "Version"),
    Format("nrbf", one_file(nrbf)),
    Format("godot-text", one_file(godot_text), "sub_resource[*]", "sub_resource[id=i{item}]",
           "for _, item in ipairs(p.sub_resource) do rename(item) end", "resource.version"),
    Format("ini", one_file(ini), "*", "i{item}", "for _, item in pairs(p) do rename(item) end",
           "General.version"),
    Format("godot", one_file(godot)),
]
