"""Apply `snapsize: reads` comments, which name the files behind a path known only at run time."""

import posixpath
import re

from msgspec import structs

from snapsize import globs
from snapsize.accept.directives import Coverage, Reads, parse, stale
from snapsize.model.inventory import Inventory
from snapsize.model.recording import Site
from snapsize.settings import Settings
from snapsize.store import Store
from snapsize.trace.reading import Reading, read_file
from snapsize.tree.protocol import Tree


def answer(inventory: Inventory, tree: Tree, settings: Settings, store: Store) -> Inventory:
    """A comment that matches no file answers nothing: the assertion would pass with nothing measured."""
    directives = [reads for reads in map(parse, inventory.comments) if isinstance(reads, Reads)]
    if not directives:
        return inventory
    problems = []
    files: dict[Reads, list[str]] = {}
    for reads in directives:
        try:
            files[reads] = _files(reads, tree)
        except ValueError as error:
            problems.append(stale(reads.comment, f"is malformed: {error}"))
    coverage = Coverage((reads.comment, reads) for reads in files)
    asked: set[Reads] = set()
    readers: dict[str, set[Site]] = {}
    for problem in inventory.problems:
        site = problem.site
        near = coverage.on_the_way_to(site) if site is not None and problem.run_time_path else []
        asked.update(near)
        paths = [path for reads in near for path in files[reads]]
        if site is None or not paths:
            problems.append(problem)
            continue
        for path in paths:
            if not settings.is_excluded(path):
                readers.setdefault(path, set()).add(site)
    for reads, paths in files.items():
        if reads not in asked:
            problems.append(stale(reads.comment, "is not needed: no path here is known only at run time"))
        elif not paths and tree.presence(_split(reads)[0]) != "unseen":
            problems.append(stale(reads.comment, "matches no file"))
    return _with_readers(structs.replace(inventory, problems=problems), readers, tree, store)


def _split(reads: Reads) -> tuple[str, str]:
    """The folder that the glob spells out, from the project root, and the glob that applies inside it."""
    components = reads.glob.split("/")
    fixed = next(
        (n for n, part in enumerate(components) if re.search(r"[*?\[\\]", part)), len(components) - 1
    )
    start = "" if reads.glob.startswith("/") else posixpath.dirname(reads.comment.location.path)
    folder = posixpath.normpath(posixpath.join(start, *components[:fixed]))
    if folder.partition("/")[0] == "..":
        raise ValueError("it leads out of the project root")
    return "" if folder == "." else folder, "/".join(components[fixed:])


def _files(reads: Reads, tree: Tree) -> list[str]:
    folder, glob = _split(reads)
    prefix = folder and folder + "/"
    inside = globs.matching(glob, (path[len(prefix) :] for path in tree.under(folder)))
    return [prefix + path for path in inside]


def _with_readers(inventory: Inventory, readers: dict[str, set[Site]], tree: Tree, store: Store) -> Inventory:
    recordings = []
    # A file that only looked like a pool is one file recording, but a glob does not mean a pool that is read.
    pools = {each.path for each in inventory.recordings if each.kind == "pooled" and each.sites}
    readers = {path: sites for path, sites in readers.items() if path not in pools}
    unmeasured = dict(readers)
    for recording in inventory.recordings:
        if recording.path not in readers or recording.kind == "inline":
            recordings.append(recording)
        elif recording.kind != "pooled":
            sites = {*recording.sites, *unmeasured.pop(recording.path)}
            recordings.append(structs.replace(recording, sites=tuple(sorted(sites))))
    problems = [p for p in inventory.problems if p.rule != "orphan" or p.location.path not in readers]
    tasks = [(path, tuple(sorted(sites))) for path, sites in sorted(unmeasured.items())]
    for reading in store.each(
        tree, "reads", tasks, read_file, Reading, lambda task: tree.size(task[0]) // 50
    ):
        recordings += reading.recordings
        problems += reading.problems
    unseen = [item for item in inventory.unseen if item.path not in readers]
    return structs.replace(inventory, recordings=recordings, problems=problems, unseen=unseen)
