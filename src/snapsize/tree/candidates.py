"""Ask git to name the files of a working tree."""

import os

from snapsize.model.inventory import Unseen
from snapsize.tree.git import Repository
from snapsize.tree.names import Names

_MOST_PATHSPECS = 100
_SUBMODULE_MODE = "160000"


class Candidates:
    """Names that may or may not exist on the disk."""

    def __init__(self) -> None:
        self.tracked: list[str] = []
        self.untracked: list[str] = []
        self.unchecked: dict[str, tuple[str, str]] = {}
        """The mode and blob of each tracked file that git has been told not to compare with the disk."""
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
            elif header[2:8] == _SUBMODULE_MODE:
                found.unseen.append(Unseen("submodule", path))
            else:
                found.tracked.append(path)
                flag, mode, blob, _ = header.split(" ")
                if flag in "hSs":
                    found.unchecked[path] = (mode, blob)
                if flag in "Ss":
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
                entries = entries_of(root + folder) or []
                below += [os.path.join(folder, e.name) for e in entries if e.is_dir(follow_symlinks=False)]
        ignored = repository.ignored(below) if below else set()
        level = [folder for folder in below if folder not in ignored]
    return found


def entries_of(folder: bytes) -> list[os.DirEntry[bytes]] | None:
    try:
        with os.scandir(folder) as entries:
            return list(entries)
    except OSError:
        return None
