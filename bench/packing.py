"""Writes archives and git repositories quickly, and in shapes that their usual tools would not."""

import gzip
import hashlib
import io
import tarfile
import zipfile
import zlib
from collections.abc import Iterable
from pathlib import Path

from case import write

Files = Iterable[tuple[str, bytes]]


def tar_member(name: str, content: bytes = b"", link: str = "") -> bytes:
    info = tarfile.TarInfo(name)
    info.size, info.linkname = len(content), link
    info.type = tarfile.SYMTYPE if link else tarfile.REGTYPE
    return info.tobuf(tarfile.GNU_FORMAT) + content + bytes(-len(content) % tarfile.BLOCKSIZE)


def write_tar(path: Path, members: Iterable[bytes]) -> Path:
    """Compresses it if the name ends in .gz."""
    with gzip.open(path, "wb", 1) if path.suffix == ".gz" else path.open("wb") as file:
        file.writelines(members)
        file.write(bytes(2 * tarfile.BLOCKSIZE))
    return path


def zip_of(files: Files, compression: int = zipfile.ZIP_DEFLATED) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", compression) as archive:
        for name, data in files:
            archive.writestr(name, data)
    return content.getvalue()


def write_zip(path: Path, files: Files, compression: int = zipfile.ZIP_DEFLATED) -> Path:
    write(path, zip_of(files, compression))
    return path


class Repository:
    """A clone with nothing checked out, so that a scan reads every branch."""

    FILE, FOLDER = b"100644", b"40000"

    def __init__(self, root: Path) -> None:
        self.git_dir = root / ".git"
        write(self.git_dir / "HEAD", "ref: refs/heads/b0\n")
        (self.git_dir / "refs").mkdir()
        (self.git_dir / "objects").mkdir()

    def add(self, kind: str, content: bytes) -> bytes:
        stored = f"{kind} {len(content)}\0".encode() + content
        digest = hashlib.sha1(stored).hexdigest()
        write(self.git_dir / "objects" / digest[:2] / digest[2:], zlib.compress(stored, 1))
        return bytes.fromhex(digest)

    def tree(self, entries: Iterable[tuple[bytes, str, bytes]]) -> bytes:
        rows = (mode + f" {name}\0".encode() + digest for mode, name, digest in entries)
        return self.add("tree", b"".join(rows))

    def commit(self, tree: bytes) -> bytes:
        person = "A <a@example.invalid> 0 +0000"
        text = f"tree {tree.hex()}\nauthor {person}\ncommitter {person}\n\n"
        return self.add("commit", text.encode())

    def set_branches(self, trees: Iterable[bytes]) -> None:
        rows = (f"{self.commit(tree).hex()} refs/heads/b{i}\n" for i, tree in enumerate(trees))
        write(self.git_dir / "packed-refs", "".join(rows))
