"""AVA. Its Markdown report is the pool, since a reviewer reads that. The binary twin is bookkeeping."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize.errors import Unreadable
from snapsize.frameworks.address import Elsewhere, Pooled
from snapsize.frameworks.javascript import globs, jest_like, project, updating
from snapsize.frameworks.javascript.config import Config, any_matches, configs_above
from snapsize.frameworks.javascript.context import Context
from snapsize.frameworks.javascript.runner import Declaration, JavaScriptRunner, Use
from snapsize.frameworks.javascript.suites import Block
from snapsize.frameworks.runner import Claim
from snapsize.model.inventory import Problem
from snapsize.pools import ava
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.imports import SUFFIXES
from snapsize.resolve.javascript.manifests import MANIFEST, nearest
from snapsize.resolve.values import UNKNOWN, Closure, Entries, Text, Unknown, one_of, options
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.store import Watched

_TWIN = "AVA Snapshot v"
_DEFAULT_FILES = ("{,src/,source/}test.*", "**/{*.spec,*.test,test-*}.*", "**/{__tests__,test,tests}/**")
_HELPERS = (
    "**/_*",
    "**/__tests__/**/__{helper,fixture}?(s)__/**",
    "**/test?(s)/**/{helper,fixture}?(s)/**",
)


def _declaration(call: Invocation) -> Declaration:
    """`test(title?, body or macro, ...arguments)`. A macro may make the title from the rest."""
    first = call.value(0)
    titled = all(isinstance(each, (str, Text)) for each in options(first)) or (
        not isinstance(first, (Closure, Entries)) and len(call.arguments) > 1
    )
    title, body = first if titled else UNDEFINED, call.value(int(titled))
    extra = call.arguments[titled + 1 :] + [UNKNOWN] * (20 if call.open else 0)
    if isinstance(body, Entries):
        maker, body = call.get(body, "title"), call.get(body, "exec")
        title = title if maker is UNDEFINED else call.back(maker, title, *extra)
    elif isinstance(body, Closure) and body.name:
        # A plain function is a macro too, and may have been given a `title` that is not followed.
        title = UNKNOWN if f"{body.name}.title".encode() in body.scope.module.source.data else title
    return UNKNOWN if title is UNDEFINED else title, body, extra, UNDEFINED


def _name(block: Block) -> object:
    def tidied(title: object) -> object:
        parts = [re.sub(r"\s+", " ", p) if isinstance(p, str) else p for p in text.parts_of(title)]
        # Space beside a hole may merge with the hole's own, or be trimmed with it.
        return text.concat(*(part.strip() if isinstance(part, str) else part for part in parts))

    return text.across(tidied, jest_like.joined_titles(block, " "))


def _report_of(files: Watched, test: str) -> object:
    folder, name = paths.folder_of(test), paths.name_of(test) + ".md"
    home = paths.folder_of(nearest(files, folder, MANIFEST) or "")
    inner = folder[len(home) :].lstrip("/")
    parts = inner.split("/")
    subfolder = (
        "__snapshots__" if "__tests__" in parts else "snapshots" * ("test" in parts or "tests" in parts)
    )
    found = [
        paths.resolved(paths.absolute(home), moved, inner, name)
        for config in configs_above(files, RUNNER, folder)
        if (moved := _snapshot_folder(files, config)) is not None
    ]
    default = paths.resolved(paths.absolute(folder), subfolder, name)
    return next((each for each in (*found, default) if project.exists(files, each)), [*found, default][0])


def _snapshot_folder(files: Watched, config: str) -> object | None:
    def read(files: Watched) -> object | None:
        folded = Config(files, RUNNER, config)
        if not isinstance(folded.value, Entries) or "snapshotDir" not in folded.value.entries:
            return None
        return folded.ev.text(folded.get("snapshotDir"))

    return files.shared(("snapshotDir", config), read)


def _keys_in(files: Watched, report: object) -> dict[str, list[str]]:
    """The keys under each title, in order. A title or a label may itself hold the separator."""
    try:
        path = paths.within_root(str(report)) or ""
        entries = ava.read(files.chunks(path)).entries if project.exists(files, report) else []
    except Unreadable:
        return {}
    found: dict[str, list[str]] = {}
    for entry in entries:
        for separator in re.finditer(" > ", entry.key):
            found.setdefault(entry.key[: separator.start()], []).append(entry.key)
    return found


def _snapshot(use: Use, skipped: bool = False) -> None:
    session, call = use.session, use.call
    path, title = session.job.path, _name(use.test)
    report = session.files.shared(("ava report", path), lambda files: _report_of(files, path))
    twin = str(report).removesuffix(".md") + ".snap"
    if not project.exists(session.files, report) and project.header_of(session.files, twin).startswith(_TWIN):
        use.record(Elsewhere("the report that shows the binary snapshot file as text is absent"))
        return
    number = session.ordinal("", use.test, 1, use.test)
    label = call.value(1)
    if isinstance(label, Entries):
        if "id" in label.entries:
            use.record(Pooled(report, call.ev.text(call.get(label, "id")), ava.read))
            return
        label = call.value(2)
    default = text.concat("Snapshot ", session.spell(number))
    label = one_of(default if each is UNDEFINED else call.ev.text(each) for each in options(label))
    key = text.concat(title, " > ", UNKNOWN if skipped else label)
    if isinstance(title, str) and isinstance(key, str):
        # AVA finds a value by its place in the test, and rewrites the label only along with the value.
        keys = session.files.shared(("ava keys", report), lambda files: _keys_in(files, report))
        held = keys.get(title, [])
        if key not in held and held:
            fits = isinstance(number, int) and number <= len(held)
            key = held[number - 1] if fits else key if isinstance(number, int) else one_of(held)  # type: ignore[operator]
    use.record(Pooled(report, key, ava.read, report if text.holes(report) else ""), sure=not skipped)


def _attempt(use: Use) -> None:
    """`t.try` records under the test that makes it, and only if the attempt is committed."""
    _, body, extra, _ = _declaration(use.call)
    with use.call.ev.uncertain():
        use.call.back(body, Context(use.session, RUNNER, use.test), *extra)


def _collects(config: Config | None, test: str) -> bool | None:
    if (
        config is None
        or paths.absolute(
            paths.folder_of(
                nearest(config.files, paths.folder_of(paths.within_root(test) or ""), MANIFEST) or ""
            )
        )
        != config.folder
    ):
        return None
    relative = test.removeprefix(config.folder + "/")

    def glob(pattern: str) -> bool | None:
        plain = pattern.removeprefix("!").rstrip("/")
        return globs.matches(plain, relative) or globs.matches(plain + "/**", relative)

    written = config.strings("files") or []
    wanted = [each for each in written if not str(each).startswith("!")]
    unwanted = [each for each in written if each not in wanted or isinstance(each, Unknown)]
    excluded = any_matches([*unwanted, *_HELPERS[: 1 if wanted else None]], glob)
    # A script may name more files, and TypeScript is often run from where it was compiled to.
    included = any_matches(wanted or [*_DEFAULT_FILES], glob)
    return False if excluded else True if included and excluded is False else None


def _claim(files: Watched, path: str) -> Claim | None:
    if not path.endswith((".md", ".snap")):
        return None
    opening = project.header_of(files, paths.absolute(path))
    if opening.startswith(_TWIN):
        return Claim(None, None, bookkeeping=True)
    if not opening.startswith("# Snapshot report for `"):
        return None
    name = paths.name_of(path).removesuffix(".md")
    namesakes = [each for each in files.named(name) if _report_of(files, each) == paths.absolute(path)]
    folder = re.sub(r"(?:\A|/)(?:snapshots|__snapshots__)\Z", "", paths.folder_of(path))
    gone = jest_like.owners_of(
        files, paths.child(folder, name), lambda other: paths.within_root(str(_report_of(files, other))) or ""
    )
    return Claim(ava.read, namesakes or (None if gone else gone))


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    """Nothing makes AVA write in CI."""
    return updating.silent_mint(files, RUNNER, folder)


RUNNER = JavaScriptRunner(
    name="ava",
    words=(),
    modules=("ava",),
    api={"": "test", "meta": "own"},
    declaration=_declaration,
    context={
        "snapshot": _snapshot,
        "snapshot.skip": lambda use: _snapshot(use, skipped=True),
        "try": _attempt,
    },
    context_words=("snapshot",),
    packages=("ava",),
    config_names=("ava.config.js", "ava.config.cjs", "ava.config.mjs", MANIFEST),
    manifest_key="ava",
    header="# Snapshot report",
    markers=(".snap", *(suffix + ".md" for suffix in SUFFIXES)),
    claim=_claim,
    inspect=_inspect,
    name_of=_name,
    collects=_collects,
    adopts=lambda files, test: project.exists(files, _report_of(files, test)),
)
