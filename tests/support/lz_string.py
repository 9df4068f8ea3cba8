"""LZString in base64 on text, as a second implementation for the tests: lz_string.py pack|unpack"""
import base64
import sys


def pack(text):
    units = [text[i:i + 2] for i in range(0, len(text), 2)]
    codes, fresh, bits, known, phrase = {}, set(), [], 2, b""

    def put(value, width):
        bits.extend(value >> i & 1 for i in range(width))

    def emit():
        nonlocal known
        width = max(known, 2).bit_length()
        if phrase in fresh:
            fresh.remove(phrase)
            unit = int.from_bytes(phrase, "little")
            put(unit > 255, width)
            put(unit, 16 if unit > 255 else 8)
            known += 1
        else:
            put(codes[phrase], width)
        known += 1

    for unit in units:
        if unit not in codes:
            codes[unit] = len(codes) + 3
            fresh.add(unit)
        if phrase + unit not in codes:
            emit()
            codes[phrase + unit] = len(codes) + 3
            phrase = b""
        phrase += unit
    emit()
    put(2, known.bit_length())
    put(0, 16 - len(bits) % 16)
    return base64.b64encode(int("".join(map(str, bits)), 2).to_bytes(len(bits) // 8, "big"))


def unpack(digits):
    digits = digits.strip().rstrip(b"=")
    data = base64.b64decode(digits + b"A" * (-len(digits) % 4))
    bits = (byte >> (7 - i) & 1 for byte in data for i in range(8))
    entries, last, text = [b""] * 3, b"", b""

    def take(width):
        return sum(next(bits) << i for i in range(width))

    while (code := take(len(entries).bit_length())) != 2:
        if code < 2:
            entries.append(take(16 if code else 8).to_bytes(2, "little"))
            code = len(entries) - 1
        entry = entries[code] if code != len(entries) else last + last[:2]
        if last:
            entries.append(last + entry[:2])
        last = entry
        text += entry
    return text


given = sys.stdin.buffer.read()
sys.stdout.buffer.write(pack(given.decode().encode("utf-16-le")) if sys.argv[1] == "pack"
                        else unpack(given).decode("utf-16-le").encode())
