"""The names of files, as the compiled module takes them."""

import os

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]


def encoded_path(path: Path) -> bytes:
    name = os.fsencode(path)
    if b"\0" in name:
        raise ValueError("the path holds a null byte")
    return name


def readable_path(path: Path) -> bytes:
    name = encoded_path(path)
    if os.path.isdir(name) or not os.access(name, os.R_OK):
        open(path, "rb").close()  # Raises the OSError that Python programs expect.
    return name
