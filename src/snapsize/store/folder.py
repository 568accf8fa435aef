"""Checksummed files in the user's cache folder. A fault here only ever means that nothing is cached.

The replay imports this module, so it must stay quick to import.
"""

import os

from xxhash import xxh3_128_digest, xxh3_128_hexdigest

FILE_BYTES = 64 * 1024 * 1024
FOLDER_BYTES = 512 * 1024 * 1024
FOLDER_FILES = 256
_CHECKSUM_BYTES = 16
_VARIABLES = (
    *("GIT", "XDG_", "HOME", "PATH", "SUDO_UID", "PYTHON", "SNAPSIZE_", "CI", "LANG", "LC_"),
    *("TERM", "COLORTERM", "NO_COLOR", "FORCE_COLOR", "CLICOLOR", "TTY_", "COLUMNS"),
)
_SUFFIXES = (".results", ".census", ".replay", ".partial")


def location(key: bytes, suffix: str) -> str:
    base = os.environ.get("XDG_CACHE_HOME", "")
    if not os.path.isabs(base):
        base = os.path.expanduser("~/.cache")
    return os.path.join(base, "snapsize", xxh3_128_hexdigest(key) + suffix)


def surroundings() -> bytes:
    """The user and the variables that git or the output may depend on, as part of a stamp."""
    variables = sorted((name, os.environ[name]) for name in os.environ if name.startswith(_VARIABLES))
    user = (os.geteuid(), os.getgroups()) if hasattr(os, "geteuid") else None
    return ascii((variables, user)).encode()


def load(path: str, stamp: bytes) -> memoryview | None:
    """The content, if it is whole and was saved under the same stamp."""
    if not os.path.isfile(path):
        return None
    try:
        with open(path, "rb", buffering=0) as file:
            content = memoryview(
                file.read(min(os.fstat(file.fileno()).st_size, FILE_BYTES + _CHECKSUM_BYTES))
            )
    except OSError:
        return None
    body = content[_CHECKSUM_BYTES:]
    return body if content[:_CHECKSUM_BYTES] == _checksum(body, stamp) else None


def save(path: str, stamp: bytes, body: bytes) -> None:
    # With no home folder the path is relative, and would land in the scanned tree.
    if len(body) > FILE_BYTES or not os.path.isabs(path):
        return
    folder = os.path.dirname(path)
    partial = f"{path}.{os.urandom(6).hex()}.partial"
    try:
        if not os.path.isdir(folder):
            os.makedirs(folder, mode=0o700, exist_ok=True)
            # CI often keeps the cache inside the checkout, where it would make the tree dirty.
            with open(os.path.join(folder, ".gitignore"), "wb") as file:
                file.write(b"*\n")
        with open(partial, "xb") as file:
            file.write(_checksum(body, stamp))
            file.write(body)
        os.replace(partial, path)
        _trim(folder)
    except OSError:
        _remove(partial)


def _checksum(body: bytes | memoryview, stamp: bytes) -> bytes:
    return xxh3_128_digest(xxh3_128_digest(body) + stamp)


def _trim(folder: str) -> None:
    with os.scandir(folder) as entries:
        files = [(entry.stat(), entry.path) for entry in entries if entry.name.endswith(_SUFFIXES)]
    files.sort(key=lambda file: file[0].st_mtime_ns, reverse=True)
    total = 0
    for count, (found, path) in enumerate(files):
        total += found.st_size
        if count >= FOLDER_FILES or total > FOLDER_BYTES:
            _remove(path)


def _remove(path: str) -> None:
    try:
        os.unlink(path)
    except OSError:
        return
