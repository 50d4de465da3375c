"""Compares our TOML reader with tomllib, on sound and damaged text.

Usage: python3 toml.py READ_DOCUMENTS SEEDS
"""

import json
import subprocess
import sys
import tomllib
from random import Random
from typing import Any

DOCUMENTS_PER_SEED = 2000
KEYS = ["a", "b", "c", "A", "x-y_", "1", "true", '"a"', "'b'", '"a.b"', '""', r'"\u0063"', "'é #'"]
WORDS = (
    "true|false|0|+1|-17|1_000|0xdead_BEEF|0o17|0b10|1.5|-2e-3|6E+1_0|1e-2|1.0e-5|100e-2|inf|-inf|"
    "nan|+nan|2024-02-29|07:32:00|00:00:01.25|2024-02-29T07:32:00Z|2024-02-29 07:32:00|"
    "2024-02-29t07:32:00.5-07:00|2024-02-29 07:32:00+01:30"
).split("|")
PLAIN = ["x", " ", "\t", "#", "=", "]", "é", "😀", "\u2028", "\x85"]
ESCAPES = ["'", r"\\", r"\"", r"\b\t\n\f\r", r"\u0000", r"\u00e9", r"\U0001F600"]
STRING_PIECES = {
    '"': PLAIN + ESCAPES,
    "'": PLAIN + ['"', "\\", r"\n"],
    '"""': PLAIN + ESCAPES + ["\n", "\r\n", '"', '""', "\\\n  ", "\\ \t\r\n\n", "\n[a]\n"],
    "'''": PLAIN + ["\n", "\r\n", "'", "''", '"""', "\\\n", "\nb = 1\n"],
}
LINE_ENDS = ["\n", "\n", "\r\n", "\n\n", " # a = '\n", '#"""\r\n']
DAMAGE = [*"[]{}=.,#\"'\\ \t\n\r-+_:0eTu\0\x0b\x0c\ufeffé", '"""', "'''", "[[", "]]", "\r\n"]


def spaced(random: Random, text: str) -> str:
    before, after = random.choices(["", "", " ", "\t "], k=2)
    return before + text + after


def key(random: Random) -> str:
    parts = random.choices(KEYS, k=random.choice([1, 1, 2, 3]))
    return ".".join(spaced(random, part) for part in parts)


def pair(random: Random, depth: int) -> str:
    return key(random) + "=" + spaced(random, value(random, depth))


def array(random: Random, depth: int) -> str:
    gaps = ["", " ", *LINE_ENDS]
    elements = [
        random.choice(gaps) + value(random, depth) + random.choice(gaps)
        for _ in range(random.randrange(4))
    ]
    return "[" + ",".join(elements) + random.choice(["", "," if elements else " "]) + "]"


def value(random: Random, depth: int) -> str:
    kind = random.randrange(5 if depth else 3)
    if kind == 0:
        return random.choice(WORDS)
    if kind == 3:
        return array(random, depth - 1)
    if kind == 4:
        return "{" + ",".join(pair(random, depth - 1) for _ in range(random.randrange(3))) + "}"
    quotes = random.choice(list(STRING_PIECES))
    return quotes + "".join(random.choices(STRING_PIECES[quotes], k=random.randrange(5))) + quotes


def statement(random: Random) -> str:
    """Headers draw on few names, so that they often extend one another."""
    brackets = random.choice([0, 0, 1, 2])
    if not brackets:
        return pair(random, 2)
    name = random.choice([key(random), ".".join(random.choices("ab", k=random.randint(1, 3)))])
    return spaced(random, "[" * brackets + name + "]" * brackets)


def damaged(random: Random, text: str) -> str:
    for _ in range(random.randint(1, 2)):
        at = random.randint(0, len(text))
        moved = text[random.randint(0, len(text)) :][:8]
        inserted = random.choice(["", random.choice(DAMAGE), moved])
        text = text[:at] + inserted + text[at + random.randrange(3) :]
    return text


def document(random: Random) -> str:
    text = "".join(statement(random) + random.choice(LINE_ENDS) for _ in range(random.randint(1, 6)))
    return damaged(random, text) if random.randrange(2) else text


def agrees(ours: dict[str, Any], theirs: Any) -> bool:
    kind, text, members = ours["kind"], ours["text"], ours["members"]
    if isinstance(theirs, dict):
        return (
            kind == "map"
            and sorted(member["key"] for member in members) == sorted(theirs)
            and all(agrees(member, theirs[member["key"]]) for member in members)
        )
    if isinstance(theirs, list):
        return kind == "list" and len(members) == len(theirs) and all(map(agrees, members, theirs))
    if isinstance(theirs, str):
        return (kind, text) == ("string", theirs)
    # Numbers and dates stay as they are written. Comparing the repr lets nan equal nan.
    expected_kind = "bool" if isinstance(theirs, bool) else "number"
    return kind == expected_kind and repr(tomllib.loads(f"v = {text}")["v"]) == repr(theirs)


def read_with_ours(program: str, documents: list[str]) -> list[dict[str, Any]]:
    lines = "".join(text.encode().hex() + "\n" for text in documents)
    output = subprocess.check_output([program, "toml"], input=lines.encode())
    return [json.loads(line) for line in output.splitlines()]


def compare(program: str, seed: int) -> int:
    """Ends the program at a disagreement. Returns how many documents tomllib accepted."""
    random = Random(seed)
    documents = [document(random) for _ in range(DOCUMENTS_PER_SEED)]
    accepted = 0
    for text, ours in zip(documents, read_with_ours(program, documents), strict=True):
        try:
            theirs = tomllib.loads(text)
        except tomllib.TOMLDecodeError:
            continue
        accepted += 1
        same = agrees(ours["roots"][0], theirs) if ours["roots"] else not theirs
        if ours["problem"] or not same:
            sys.exit(f"toml: seed {seed} disagrees on {text!r}\ntheirs: {theirs}\nours: {ours}")
    return accepted


def main(program: str, seeds: int) -> None:
    accepted = sum(compare(program, seed) for seed in range(1, seeds + 1))
    total = seeds * DOCUMENTS_PER_SEED
    if accepted <= total // 5:
        sys.exit(f"toml: tomllib accepts only {accepted} of {total} documents")
    print(f"toml: agreed on all {accepted} of {total} documents that tomllib accepts")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
