"""Work out, from the paths asked for, the project root, its settings and the part to report on."""

import os
from collections.abc import Sequence

from msgspec import Struct, structs

from snapsize import settings
from snapsize.errors import CannotMeasure
from snapsize.model.finding import Finding
from snapsize.model.inventory import Inventory
from snapsize.model.recording import Recording, Site
from snapsize.settings import Settings
from snapsize.tree.git import top_level
from snapsize.tree.names import Names


class Scope:
    """The files and folders to report on, from the project root. The root is the empty string."""

    __slots__ = ("_answers", "is_everything")

    def __init__(self, paths: Sequence[str]) -> None:
        self.is_everything = "" in paths
        self._answers = {"": False} | dict.fromkeys(paths, True)

    def narrow(self, inventory: Inventory) -> Inventory:
        """A recording that is named brings the assertions that read it."""
        if self.is_everything:
            return inventory
        readers = {site for r in inventory.recordings if self.has_path(r.path) for site in r.sites}
        return structs.replace(
            inventory,
            recordings=list(filter(self.has_recording, inventory.recordings)),
            sites=[site for site in inventory.sites if self.has_site(site) or site in readers],
            unseen=[unseen for unseen in inventory.unseen if self.has_path(unseen.path)],
        )

    def has_path(self, path: str) -> bool:
        answer = self._answers.get(path)
        if answer is None:
            folder = path
            while answer is None:
                folder = folder.rpartition("/")[0]
                answer = self._answers.get(folder)
            self._answers[path] = answer
        return answer

    def has_site(self, site: Site) -> bool:
        has_path = self.has_path
        return has_path(site.test_file) or any(has_path(call.path) for call in (site.location, *site.via))

    def has_recording(self, recording: Recording) -> bool:
        return self.has_path(recording.path) or any(map(self.has_site, recording.sites))

    def has_finding(self, finding: Finding) -> bool:
        return (
            self.has_path(finding.location.path)
            or self.has_path(finding.identity.path)
            or (finding.site is not None and self.has_site(finding.site))
            or (finding.recording is not None and self.has_recording(finding.recording))
        )


class Project(Struct, frozen=True):
    root: str
    settings: Settings
    scope: Scope
    consulted: list[str]
    """Every path that was read or looked for on the way."""


def locate(paths: Sequence[str], cwd: str, config: str | None) -> Project:
    given = paths or (".",)
    consulted = [os.path.join(cwd, path) for path in given]
    targets = [_resolved(path, cwd) for path in given]
    start = os.path.commonpath([path if os.path.isdir(path) else os.path.dirname(path) for path in targets])
    # The usual case is settled without starting git.
    top = start if os.path.lexists(os.path.join(start, ".git")) else top_level(start)
    found = settings.find(start, top, consulted.append)
    root = os.path.dirname(found[0]) if found else top or _root_without_git(start, targets, cwd)
    if config is not None:
        config = os.path.join(cwd, config)
        consulted.append(config)
        chosen = settings.load(config)
    else:
        chosen = settings.from_table(found[1], found[0]) if found else Settings()
    scope = Scope([_listed_name(path, root) for path in targets])
    return Project(root, chosen, scope, consulted)


def _listed_name(path: str, root: str) -> str:
    relative = "" if path == root else os.path.relpath(path, root).replace(os.sep, "/")
    return Names({}).text(os.fsencode(relative))


def _resolved(path: str, cwd: str) -> str:
    """A link to a file keeps its own name, which is the one that the tree lists."""
    absolute = os.path.join(cwd, path)
    if not path or not os.path.lexists(absolute):
        raise CannotMeasure(f"{path or 'the empty path'}: no such file or folder")
    if os.path.isdir(absolute):
        return os.path.realpath(absolute)
    folder, name = os.path.split(absolute)
    return os.path.join(os.path.realpath(folder), name)


def _root_without_git(start: str, targets: list[str], cwd: str) -> str:
    """A file's root is the current folder, when that holds it: its helpers may lie outside its own."""
    here = os.path.realpath(cwd)
    if not all(map(os.path.isdir, targets)) and os.path.commonpath([here, start]) == here:
        return here
    return start
