"""Which files a working tree has, with the evidence that lets a later run take that over without git."""

import os
from collections.abc import Callable
from stat import S_ISDIR, S_ISLNK, S_ISREG

from msgspec import Struct

from snapsize.model.inventory import Unseen
from snapsize.tree import git_inputs
from snapsize.tree.base import below, folders_of, lineage
from snapsize.tree.candidates import GitLister, entries_of, untracked_folders
from snapsize.tree.git import Repository, find_repository
from snapsize.tree.names import Names
from snapsize.tree.observed import NOT_THERE, Observed, Signature

Look = Callable[[list[str]], list[Signature]]


class Census(Struct, array_like=True):
    """It rests on no file's content but git's own, so it outlasts an edit."""

    repository: Repository | None
    spelled: dict[str, bytes]
    files: list[str] = []
    links: list[str] = []
    unseen: list[Unseen] = []
    untracked: list[str] = []
    unchecked: dict[str, tuple[str, str]] = {}
    """The mode and blob of each tracked file that git has been told not to compare with the disk."""
    plainly_dirty: bool = False
    """A file is untracked or deleted."""
    inputs: dict[bytes, Signature] = {}
    """The census holds for as long as these do."""

    def confirm(self, root: bytes, observed: Observed) -> bool:
        """Whether it still holds. If so, `inputs` is brought up to date."""
        stamps = observed.branch().look_all(list(self.inputs))
        for (path, was), now in zip(self.inputs.items(), stamps, strict=True):
            if now != was:
                # Many editors save by renaming a new file over the old one, which touches the folder.
                same_folder = S_ISDIR(now[0]) and (now[0], now[4]) == (was[0], was[4])
                if not (same_folder and path.startswith(root) and self._accounts_for(path, root)):
                    return False
                self.inputs[path] = now
        return True

    def _accounts_for(self, native: bytes, root: bytes) -> bool:
        """Whether a folder holds just the plain files that are listed in it, and folders among the inputs."""
        names = Names(self.spelled)
        folder = names.text(native.removeprefix(root))
        if self.repository is None or any(folder in lineage(unseen.path) for unseen in self.unseen):
            return False
        listed = {path for path in below(self.files, folder) if path.rpartition("/")[0] == folder}
        entries = entries_of(native)
        if entries is None or not listed.isdisjoint(self.links):
            return False
        plain = [entry.path for entry in entries if entry.is_file(follow_symlinks=False)]
        others = {entry.path for entry in entries}.difference(plain)
        known = all(path in self.inputs and S_ISDIR(self.inputs[path][0]) for path in others)
        return known and set(plain) == {root + names.raw(path) for path in listed}


class CensusTaker:
    """Git starts at once, and runs beside Python until the census is asked for."""

    def __init__(self, root: str, names: Names, inputs: Observed) -> None:
        self._root = root
        self._native_root = os.fsencode(os.path.join(root, ""))
        self._names = names
        self._inputs = inputs
        self._around = find_repository(root)
        self.repository = None if self._around is None or self._around.ignores_folder() else self._around
        self._lister = None if self.repository is None else GitLister(self.repository, names)
        self._tracked_folders: set[str] = set()
        self._untracked_folders: list[str] = []

    def cancel(self) -> None:
        if self._lister is not None:
            self._lister.cancel()
        self._lister = None

    def take(self, look: Look) -> Census:
        census = Census(self.repository, self._names.spelled)
        if self.repository is None:
            from snapsize.tree.walk import walk

            found = walk(self._native_root, self._names, self._inputs.look)
            _add_existing(census, found.untracked, look)
        else:
            lister = self._lister or GitLister(self.repository, self._names)
            found = lister.tracked()
            self._tracked_folders = folders_of([*found.tracked, *(unseen.path for unseen in found.unseen)])
            replaced = _add_existing(census, self._outside_links(found.tracked), look)
            whole = len(census.files) == len(found.tracked)
            gone = set() if whole else set(found.tracked).difference(census.files)
            census.unseen += [Unseen("sparse", path) for path in gone & found.sparse]
            lister.add_untracked(found, replaced)
            _add_existing(census, found.untracked, look)
            census.plainly_dirty = bool(found.untracked or gone.difference(found.unchecked))
        self._untracked_folders = found.folders
        census.files.sort()
        census.unseen += set(found.unseen)
        census.untracked, census.unchecked = found.untracked, found.unchecked
        return census

    def inputs(self, census: Census) -> Observed:
        """All that the census rests on. No file comes, goes or changes kind unless its folder changes."""
        inputs, raw = self._inputs, self._names.raw
        paths = list(git_inputs.discovery_inputs(self._root, self._around))
        if self._around is not None:
            paths += git_inputs.listing_inputs(self._around)
        for path in dict.fromkeys(paths):
            # Device files stand in for empty settings, and their times mean nothing.
            if path != os.devnull:
                inputs.watch(path)
        if self.repository is None:
            return inputs
        closed = {raw(unseen.path) for unseen in census.unseen}
        tops = [raw(folder) for folder in self._untracked_folders]
        folders = untracked_folders(self.repository, self._native_root, tops, closed)
        rule_files = [b"/" + name.encode() for name in git_inputs.RULE_FILES]
        for folder in {*folders, *map(raw, self._tracked_folders)}:
            native = self._native_root + folder
            inputs.look(native)
            # These count even if they are ignored themselves. A new one changes its folder.
            for name in rule_files:
                if os.access(native + name, os.F_OK):
                    inputs.look(native + name)
        return inputs

    def _outside_links(self, tracked: list[str]) -> list[str]:
        """Leave out files whose folder has become a link: git counts them as deleted."""
        folders = list(self._tracked_folders)
        stamps = self._inputs.look_all(self._names.raw_all(self._native_root, folders))
        links = {folder for folder, stamp in zip(folders, stamps, strict=True) if S_ISLNK(stamp[0])}
        return [path for path in tracked if links.isdisjoint(lineage(path))] if links else tracked


def _add_existing(census: Census, paths: list[str], look: Look) -> list[str]:
    """Returns the paths that are folders."""
    files, folders = census.files, []
    for path, stamp in zip(paths, look(paths), strict=True):
        mode = stamp[0]
        if S_ISREG(mode):
            files.append(path)
        elif S_ISDIR(mode):
            folders.append(path)
        elif mode or stamp[1] not in NOT_THERE:
            files.append(path)
            if S_ISLNK(mode):
                census.links.append(path)
    return folders
