"""Measure what one file's assertions read."""

from __future__ import annotations

from collections.abc import Callable, Iterable

from msgspec import Struct

from snapsize.errors import Unreadable
from snapsize.frameworks.address import Assertion, Elsewhere, Inline, Literal, Pooled, PoolReader, Stored
from snapsize.measure import measure_file, measure_inline
from snapsize.model.inventory import Problem
from snapsize.model.recording import Location, Recording, Site
from snapsize.pools import Pool
from snapsize.resolve import paths, text
from snapsize.resolve.pattern import Pattern
from snapsize.resolve.values import Number, PastLimit, Text, one_of, options
from snapsize.store import Watched
from snapsize.trace.blame import blame, distinct


class Reading(Struct, array_like=True):
    recordings: list[Recording] = []
    """With every entry of each pool that is read, whether or not it has a site."""
    problems: list[Problem] = []
    suspects: list[Problem] = []
    """`missing`, unless a thorough run finds that the assertion may not run."""
    pools: dict[str, bool] = {}
    """Each pool that was read, and whether an entry of it can be proven to be unread."""
    wild: list[Location] = []
    """Assertions that could read any file at all."""


def read_pool(files: Watched, path: str, reader: PoolReader, reading: Reading) -> Pool | None:
    """None, and a problem, when it cannot be read. Damage is a problem too."""
    try:
        pool = reader(files.chunks(path))
    except Unreadable as error:
        reading.problems.append(
            unreadable(Location(path, error.line), "the pool cannot be read", error.cause)
        )
        return None
    if pool.damage:
        reading.problems.append(
            unreadable(Location(path, pool.damage.line), "the pool is malformed", pool.damage.cause)
        )
    return pool


def unreadable(place: Location, what: str, cause: str, site: Site | None = None) -> Problem:
    return Problem("unmeasurable", place, f"{what}: {cause}", what, site)


def add_entries(
    files: Watched, path: str, pool: Pool, sites: dict[str, list[Site]], reading: Reading
) -> None:
    for entry in pool.entries:
        readers = tuple(distinct(sites.get(entry.key, [])))
        reading.recordings.append(
            Recording("pooled", path, entry.key, entry.line, entry.lines, entry.bytes, entry.digest, readers)
        )
        if entry.file is not None:
            target = paths.within_root(str(paths.resolved(paths.absolute(paths.folder_of(path)), entry.file)))
            if target is not None and files.has(target):
                add_file(files, target, readers, reading)


def add_file(files: Watched, path: str, sites: tuple[Site, ...], reading: Reading) -> None:
    try:
        reading.recordings.append(measure_file(files, path, sites))
    except Unreadable as error:
        site = sites[0] if sites else None
        place = site.entry if site else Location(path)
        reading.problems.append(unreadable(place, f"{path} cannot be measured", error.cause, site))
        reading.recordings.append(Recording("file", path, None, 1, None, 0, 0, sites))


def read_file(files: Watched, task: tuple[str, tuple[Site, ...]]) -> Reading:
    """A task for the store: one whole file, and the sites that read it."""
    reading = Reading()
    add_file(files, *task, reading)
    return reading


class Reader:
    def __init__(
        self, files: Watched, test_file: str, owns: Callable[[str], bool], is_pool: Callable[[str], bool]
    ) -> None:
        self.files = files
        self.test_file = test_file
        self.owns = owns
        """Whether a pool with this first line is the runner's own."""
        self.is_pool = is_pool
        """Whether a runner derives this path for some test. No pattern is taken to mean such a file."""
        self.reading = Reading()
        self._inline: dict[tuple[str, int, str], tuple[Literal, list[Site]]] = {}
        self._pools: dict[str, tuple[PoolReader, list[Assertion]]] = {}
        self._files: dict[str, list[tuple[object, Site]]] = {}
        self._ignored: set[str] = set()

    def read(self, assertions: Iterable[Assertion]) -> Reading:
        for assertion in assertions:
            address = assertion.address
            if isinstance(address, Inline):
                self._add_inline(assertion)
            elif isinstance(address, Pooled):
                found = self._existing(assertion, address.pool, address.written)
                for path, _ in found:
                    self._pools.setdefault(path, (address.reader, []))[1].append(assertion)
            elif isinstance(address, Stored):
                for path, value in self._existing(assertion, address.path, address.written):
                    if (
                        isinstance(value, str)
                        or not text.has_run_time_hole(address.written)
                        or not self.is_pool(path)
                    ):
                        self._files.setdefault(path, []).append((value, assertion.site))
            elif isinstance(address, Elsewhere) and address.reason:
                self._unmeasurable(assertion.site, address.reason, address.reason, wild=True)
        self._finish()
        return self.reading

    def _finish(self) -> None:
        recordings = self.reading.recordings
        for literal, sites in self._inline.values():
            size = measure_inline(literal.text, literal.source_lines)
            lines, at_least = (None, size.lines) if literal.computed else (size.lines, 0)
            readers = tuple(distinct(sites))
            recordings.append(
                Recording(
                    "inline",
                    literal.path,
                    None,
                    literal.line,
                    lines,
                    size.bytes,
                    size.digest,
                    readers,
                    at_least,
                )
            )
        for path, (reader, assertions) in self._pools.items():
            self._read_pool(path, reader, assertions)
        for path, claims in self._files.items():
            absolute = paths.absolute(path)
            if blamed := blame({absolute}, claims).get(absolute):
                add_file(self.files, path, tuple(distinct(blamed)), self.reading)

    def _add_inline(self, assertion: Assertion) -> None:
        literal, site = assertion.literal, assertion.site
        if literal is None:
            self._suspect(assertion, f"`{site.matcher}` has no value yet", "inline value", site.location)
            return
        self._inline.setdefault((literal.path, literal.line, literal.text), (literal, []))[1].append(site)
        if literal.computed:
            calls = [
                call
                for call in (*site.via, site.location)
                if call.path == literal.path and call.line <= literal.line
            ]
            message = (
                f"the inline value depends on `{literal.computed}`, so its size is known only at run time"
            )
            place = max(calls, default=site.location)
            self.reading.problems.append(Problem("unmeasurable", place, message, literal.computed, site))

    def _read_pool(self, path: str, reader: PoolReader, assertions: list[Assertion]) -> None:
        pool = read_pool(self.files, path, reader, self.reading)
        whole = pool is not None and not pool.damage and not pool.foreign
        self.reading.pools[path] = whole and pool is not None and self.owns(pool.header)
        if pool is None:
            return
        if pool.foreign:
            cause = f"it is not in the format that {assertions[0].site.runner} writes"
            self.reading.problems.append(unreadable(Location(path), "the pool is malformed", cause))
        keys = {entry.key for entry in pool.entries}
        claims = [
            (key, assertion.site)
            for assertion in assertions
            if isinstance(assertion.address, Pooled)
            for key in options(assertion.address.key)
        ]
        add_entries(self.files, path, pool, blame(keys, claims), self.reading)
        for assertion in assertions if self.reading.pools[path] else ():
            address = assertion.address
            key = address.key if isinstance(address, Pooled) and isinstance(address.pool, str) else None
            if isinstance(key, str) and key not in keys:
                self._suspect(assertion, f'no entry "{key}" in {path}', _without_counter(key))

    def _existing(self, assertion: Assertion, value: object, written: object) -> list[tuple[str, object]]:
        """The files that a path can name, each with the option of the path that names it."""
        site, address = assertion.site, assertion.address
        found: list[tuple[str, object]] = []
        run_time = [hole for hole in text.holes(written) if not isinstance(hole, Number)]
        wild = False
        for option in options(value):
            if isinstance(option, str):
                found += [(path, option) for path in self._named(assertion, option, only=option is value)]
            else:
                matched = self._matching(option, authored=bool(run_time))
                wild = wild or matched is None
                found += [(path, option) for path in matched or ()]
        if run_time:
            self._run_time_path(site, run_time[0], written, wild)
        elif wild:
            self._run_time_path(site, text.holes(value)[0], value, wild)
        elif (
            not found and isinstance(address, Stored) and address.expects_match and not isinstance(value, str)
        ):
            shown = text.starred(options(value)[0]).removeprefix(paths.ROOT + "/")
            if self.files.presence(paths.folder_of(shown.partition("*")[0])) in ("listed", "absent"):
                self._suspect(assertion, f"no file matches {shown}", shown)
        return found

    def _named(self, assertion: Assertion, absolute: str, only: bool) -> list[str]:
        path, site = paths.within_root(absolute), assertion.site
        if path is None:
            shown = paths.outside_root(absolute)
            self._unmeasurable(
                site, f"the recording lies outside the project root: {shown}", "outside the root"
            )
            return []
        presence = self.files.presence(path)
        if presence == "ignored" and path not in self._ignored:
            self._ignored.add(path)
            self._suspect(assertion, f"git ignores {path}, so no reviewer sees it", path)
        elif presence == "unseen":
            self._unmeasurable(site, f"{path} is in a submodule, or left out by a sparse checkout", path)
        elif presence == "absent" and only:
            address = assertion.address
            if not isinstance(address, Pooled):
                self._suspect(assertion, f"{path} does not exist", path)
            elif isinstance(address.key, str):
                self._suspect(
                    assertion,
                    f'no entry "{address.key}": {path} does not exist',
                    _without_counter(address.key),
                )
        return [path] if presence in ("listed", "ignored") else []

    def _matching(self, value: object, authored: bool) -> list[str] | None:
        """None when the pattern says too little to pick files by."""
        pattern = Pattern(value)
        folder = paths.within_root(paths.folder_of(pattern.prefix))
        if folder is None:
            return None
        rest = text.starred(value)[len(paths.absolute(folder)) + 1 :]
        broad = authored and self.test_file.startswith(paths.child(folder, ""))
        if broad and not rest.strip("*/."):
            return None
        listed = self.files.under(folder)
        start = pattern.prefix[len(paths.ROOT) + 1 :]
        found = [
            path
            for path in Pattern(start).candidates(listed)
            if pattern.matches(paths.absolute(path), any_count=True) and path != self.test_file
        ]
        if broad and "/" not in rest and not rest.rpartition(".")[0].strip("*."):
            # An extension alone says too little to search the folders below the tests by.
            found = [path for path in found if paths.folder_of(path) == folder]
        return found

    def _run_time_path(self, site: Site, hole: object, written: object, wild: bool) -> None:
        expression = text.shown(hole)[2:-1]
        if isinstance(hole, PastLimit):
            message = f"the path is past the limit of {expression}"
        else:
            message = f"the path depends on `{expression}`, which is known only at run time"
            if patterns := [option for option in options(written) if isinstance(option, Text)]:
                message += ": " + text.shown(one_of(patterns)).replace(paths.ROOT + "/", "")
        self.reading.problems.append(
            Problem("unmeasurable", site.entry, message, expression, site, run_time_path=True)
        )
        if wild:
            self.reading.wild.append(site.entry)

    def _unmeasurable(self, site: Site, message: str, subject: str, wild: bool = False) -> None:
        self.reading.problems.append(Problem("unmeasurable", site.entry, message, subject, site))
        if wild:
            self.reading.wild.append(site.entry)

    def _suspect(
        self, assertion: Assertion, message: str, subject: str, place: Location | None = None
    ) -> None:
        if assertion.certain:
            site = assertion.site
            self.reading.suspects.append(Problem("missing", place or site.entry, message, subject, site))


def _without_counter(key: str) -> str:
    return key.rstrip("0123456789").rstrip(" .") or key
