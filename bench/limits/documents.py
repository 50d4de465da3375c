"""Files that are read whole, and the parsers."""

from pathlib import Path

from case import limit, past, write


@past("LIMIT_FILE_BYTES")
def file_bytes(root: Path) -> None:
    write(root / ".vscode/tasks.json", "{}" + " " * limit("LIMIT_FILE_BYTES"))
