"""Name the files of a folder without git, by git's ignore rules."""

from collections.abc import Callable, Collection
from contextlib import suppress

from snapsize import limits
from snapsize.errors import CannotMeasure
from snapsize.globs import matching
from snapsize.model.inventory import Unseen
from snapsize.tree.candidates import Candidates, entries_of
from snapsize.tree.names import Names

_NEVER_WALKED = frozenset((b".git", b".hg", b".svn", b"node_modules"))
_ENVIRONMENT_MARKERS = frozenset((b"pyvenv.cfg", b"conda-meta"))


def walk(root: bytes, names: Names, look: Callable[[bytes], object]) -> Candidates:
    """One depth at a time, so that each pattern is applied to many paths at once."""
    found = Candidates()
    rules: dict[str, list[str]] = {}
    # Each folder ends in "/", and comes with the folders whose .gitignore applies to it.
    level: dict[str, tuple[str, ...]] = {"": ()}
    while level:
        below: dict[str, tuple[str, ...]] = {}
        files: list[str] = []
        governed: dict[str, dict[str, bool]] = {}
        for folder, owners in level.items():
            native = root + names.raw(folder)
            look(native)
            entries = entries_of(native)
            if entries is None:
                found.unseen.append(Unseen("unreadable", folder[:-1] or "."))
                continue
            if folder and any(entry.name in _ENVIRONMENT_MARKERS for entry in entries):
                continue
            if any(entry.name == b".gitignore" and entry.is_file(follow_symlinks=False) for entry in entries):
                look(native + b".gitignore")
                rules[folder] = _read_rules(native + b".gitignore", folder + ".gitignore")
                owners = (*owners, folder)
            for entry in entries:
                if entry.name not in _NEVER_WALKED:
                    path = folder + names.text(entry.name)
                    if is_folder := entry.is_dir(follow_symlinks=False):
                        below[path + "/"] = owners
                    else:
                        files.append(path)
                    for owner in owners:
                        governed.setdefault(owner, {})[path[len(owner) :]] = is_folder
        ignored: dict[str, bool] = {}
        for owner in sorted(governed, key=len):
            for rule in rules[owner]:
                ignored |= {owner + path: rule[0] != "!" for path in _matched(rule, governed[owner])}
        found.untracked += [path for path in files if not ignored.get(path)]
        level = {folder: owners for folder, owners in below.items() if not ignored.get(folder[:-1])}
    return found


def _matched(rule: str, is_folder: dict[str, bool]) -> Collection[str]:
    glob = rule.removeprefix("!")
    paths = [path for path in is_folder if is_folder[path]] if glob.endswith("/") else is_folder
    glob = glob.removesuffix("/")
    # As in git, a malformed pattern matches nothing.
    with suppress(ValueError):
        if glob and "." not in glob.split("/"):
            return matching(glob if "/" in glob else "**/" + glob, paths)
    return ()


def _read_rules(native: bytes, path: str) -> list[str]:
    try:
        with open(native, encoding="utf-8-sig", errors="backslashreplace") as file:
            lines = file.read(limits.SETTINGS_BYTES).split("\n")
    except OSError as error:
        raise CannotMeasure(f"{path}: {error.strerror}") from None
    trimmed = (line if line.endswith("\\ ") else line.rstrip(" ") for line in lines)
    return [line for line in trimmed if line and not line.startswith("#")]
