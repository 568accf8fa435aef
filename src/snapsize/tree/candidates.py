"""Name the files of a working tree: through git, or by a walk that follows the same ignore rules."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from snapsize import limits
from snapsize.errors import CannotMeasure
from snapsize.model.inventory import Unseen
from snapsize.tree.git import Repository
from snapsize.tree.names import Names

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

_NEVER_WALKED = frozenset((b".git", b".hg", b".svn", b"node_modules"))
_ENVIRONMENT_MARKERS = frozenset((b"pyvenv.cfg", b"conda-meta"))
_MOST_PATHSPECS = 100
SUBMODULE_MODE = "160000"


class Candidates:
    """Names that may or may not exist on the disk."""

    def __init__(self) -> None:
        self.tracked: list[str] = []
        self.untracked: list[str] = []
        self.unchecked: set[str] = set()
        """Tracked files that git has been told not to compare with the disk."""
        self.sparse: set[str] = set()
        self.unseen: list[Unseen] = []
        self.folders: list[str] = []
        """Folders with no tracked file in them, in which a new file would be listed."""


class GitLister:
    def __init__(self, repository: Repository, names: Names) -> None:
        self._repository = repository
        self._names = names
        self._others = repository.start("ls-files", "-z", "--others", "--exclude-standard", "--directory")
        self._index = repository.start("ls-files", "-z", "-v", "--stage")

    def cancel(self) -> None:
        self._index.cancel()
        self._others.cancel()

    def tracked(self) -> Candidates:
        found = Candidates()
        for record in self._names.records(self._index.output()):
            header, _, path = record.partition("\t")
            if header.startswith("H 10"):
                found.tracked.append(path)
            elif header[2:8] == SUBMODULE_MODE:
                found.unseen.append(Unseen("submodule", path))
            else:
                found.tracked.append(path)
                if header[0] != "H":
                    found.unchecked.add(path)
                if header[0] in "Ss":
                    found.sparse.add(path)
        return found

    def add_untracked(self, found: Candidates, replaced: list[str]) -> None:
        """`replaced` are tracked files that have become folders, which git leaves out of its first answer."""
        others = self._names.records(self._others.output())
        found.untracked = [path for path in others if not path.endswith("/")]
        # When the root itself is untracked, git names it "./".
        folders = ["" if path == "./" else path[:-1] for path in others if path.endswith("/")] + replaced
        complaints = self._others.complaint
        if folders:
            wanted = [b":(literal)" + self._names.raw(folder or ".") for folder in folders]
            command = self._repository.start(
                *("ls-files", "-z", "--others", "--exclude-standard", "--"),
                *(wanted if len(wanted) <= _MOST_PATHSPECS else ()),
            )
            for path in self._names.records(command.output()):
                if path.endswith("/"):
                    found.unseen.append(Unseen("submodule", path[:-1]))
                else:
                    found.untracked.append(path)
            found.folders = folders
            complaints += command.complaint
        above = len(self._repository.folder) - len(self._repository.top)
        for line in set(complaints.splitlines()):
            if line.startswith("warning: could not open directory '"):
                found.unseen.append(Unseen("unreadable", line.partition("'")[2].rpartition("/'")[0][above:]))


def untracked_folders(
    repository: Repository, root: bytes, tops: list[bytes], closed: set[bytes]
) -> list[bytes]:
    """These folders, and those below them that git does not ignore. Git itself names no empty one."""
    found: list[bytes] = []
    level = tops
    while level:
        found += level
        below = []
        for folder in level:
            if folder not in closed and os.path.basename(folder) != b".git":
                entries = _entries(root + folder) or []
                below += [os.path.join(folder, e.name) for e in entries if e.is_dir(follow_symlinks=False)]
        ignored = repository.ignored(below) if below else set()
        level = [folder for folder in below if folder not in ignored]
    return found


def walk(root: bytes, names: Names, look: Callable[[bytes], object]) -> Candidates:
    found = Candidates()
    pending: list[tuple[str, list[tuple[int, GitIgnoreSpec]]]] = [("", [])]
    while pending:
        folder, rules = pending.pop()
        native = root + names.raw(folder)
        look(native)
        entries = _entries(native)
        if entries is None:
            found.unseen.append(Unseen("unreadable", folder[:-1] or "."))
            continue
        if folder and any(entry.name in _ENVIRONMENT_MARKERS for entry in entries):
            continue
        for entry in entries:
            if entry.name == b".gitignore" and entry.is_file(follow_symlinks=False):
                look(entry.path)
                rules = [(len(folder), _read_rules(entry.path, folder + ".gitignore")), *rules]
        for entry in entries:
            if entry.name in _NEVER_WALKED:
                continue
            is_folder = entry.is_dir(follow_symlinks=False)
            path = folder + names.text(entry.name) + "/" * is_folder
            verdicts = (spec.check_file(path[start:]).include for start, spec in rules)
            if next((verdict for verdict in verdicts if verdict is not None), False):
                continue
            if is_folder:
                pending.append((path, rules))
            else:
                found.untracked.append(path)
    return found


def _entries(folder: bytes) -> list[os.DirEntry[bytes]] | None:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return None


def _read_rules(native: bytes, path: str) -> "GitIgnoreSpec":
    from pathspec import GitIgnoreSpec

    try:
        with open(native, encoding="utf-8-sig", errors="backslashreplace") as file:
            text = file.read(limits.SETTINGS_BYTES)
    except OSError as error:
        raise CannotMeasure(f"{path}: {error.strerror}") from None
    return GitIgnoreSpec.from_lines(text.split("\n"))
