"""Scratch git repositories to measure. A tree that the user gave is only ever read."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from benchmarks.timing import Command, output

_JAVASCRIPT = (".js", ".jsx", ".mjs", ".cjs", ".ts", ".tsx", ".mts", ".cts")
_GIT_SETTINGS = (
    "user.name=benchmark",
    "user.email=benchmark@example.invalid",
    "commit.gpgsign=false",
    "core.hooksPath=/dev/null",
    "core.fsmonitor=false",
    # Packing in the background would run during the measurement.
    "gc.auto=0",
    "maintenance.auto=false",
)


def copy(checkout: Path, folder: Path) -> None:
    for path in _listed(checkout):
        source = checkout / path
        if source.is_file() or source.is_symlink():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source, folder / path, follow_symlinks=False)
    _commit(folder)


def write(files: Iterable[tuple[str, str]], folder: Path) -> None:
    for path, text in files:
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    _commit(folder)


def is_python(folder: Path) -> bool:
    paths = _listed(folder)
    return sum(path.endswith(".py") for path in paths) > sum(path.endswith(_JAVASCRIPT) for path in paths)


def _listed(folder: Path) -> list[str]:
    return _git(folder, "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0")[:-1]


def _commit(folder: Path) -> None:
    _git(folder, "init", "--quiet")
    _git(folder, "add", "--all", "--force")
    _git(folder, "commit", "--quiet", "--message", "Import")
    # A clone's objects are packed, and `--base` reads them.
    _git(folder, "repack", "-a", "-d", "--quiet", "--window=0")


def _git(folder: Path, *arguments: str) -> str:
    settings = [word for setting in _GIT_SETTINGS for word in ("-c", setting)]
    return output(Command(["git", *settings, *arguments], folder, statuses=(0,)))
