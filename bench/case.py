"""What a file of cases in bench/limits/ is written with."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

LIMITS_HEADER = Path(__file__).resolve().parent.parent / "src/base/limits.h"
MEBIBYTE = 1024 * 1024

# Fills an empty folder. Returns what to scan, or None for the folder itself.
Maker = Callable[[Path], Path | None]


@dataclass(frozen=True)
class Case:
    name: str
    make: Maker
    limit: str | None  # what a gap must name; None if the input is within every limit
    options: Sequence[str]


CASES: list[Case] = []


def _register(name: str | None, options: Sequence[str]) -> Callable[[Maker], Maker]:
    def register(make: Maker) -> Maker:
        subject = Path(make.__code__.co_filename).stem
        CASES.append(Case(f"{subject}/{make.__name__}", make, name, options))
        return make

    return register


def past(name: str, options: Sequence[str] = ()) -> Callable[[Maker], Maker]:
    """Marks a function that makes an input just past the named limit."""
    return _register(name, options)


def below(options: Sequence[str] = ()) -> Callable[[Maker], Maker]:
    """Marks a function that makes a costly input within every limit."""
    return _register(None, options)


def limit(name: str) -> int:
    """The value that the header gives a limit."""
    definition = re.search(rf"^#define {name} (.*)$", LIMITS_HEADER.read_text(), re.MULTILINE)
    if not definition:
        raise KeyError(name)
    product = definition[1].replace("MEBIBYTE", str(MEBIBYTE))
    return math.prod(int(factor) for factor in re.findall(r"\b\d+", product))


def write(path: Path, content: str | bytes) -> None:
    """Writes a file, and the folders on the way to it."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
