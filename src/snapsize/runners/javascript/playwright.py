"""Playwright Test: a file for each assertion, project and platform, at a path that a template gives."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Inline, Stored
from snapsize.frameworks.javascript import jest_like, project, updating
from snapsize.frameworks.javascript.expect import Expect
from snapsize.frameworks.javascript.fixtures import UNSEEN
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.javascript.suites import Registrar
from snapsize.frameworks.javascript.tables import substitute
from snapsize.frameworks.runner import Claim, self_updating
from snapsize.model.inventory import Problem
from snapsize.resolve import members, paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.javascript.imports import SUFFIXES
from snapsize.resolve.javascript.manifests import MANIFEST, read_json, table
from snapsize.resolve.scope import Region
from snapsize.resolve.values import UNKNOWN, Entries, Items, Number, Text, Unknown, one_of, options
from snapsize.runners.javascript._playwright_config import (
    ARIA,
    SCREENSHOT,
    Project,
    defined,
    projects_running,
    sanitised,
)
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.session import JavaScriptSession
    from snapsize.store import Watched

_FOLDER = "{snapshotDir}/{testFileDir}/{testFileName}-snapshots/"
_LONGEST_NAME = 100
_ARIA_ENDING = ".aria.yml"
_FIRST_TO_PASS_WHEN_MISSING = (1, 64)
_CONFIGS = tuple(
    f"{stem}.config.{suffix}"
    for stem in ("playwright", "playwright-ct")
    for suffix in ("ts", "js", "mts", "mjs", "cts", "cjs")
)


def _loosely_sanitised(name: object) -> object:
    """A dash beside a hole may merge with the hole's own."""
    if not text.has_run_time_hole(name):
        return text.convert(name, sanitised)
    parts = text.parts_of(name)
    return text.concat(
        *(re.sub(r"\A[^\w-]+|\W+\Z", "", sanitised(p)) if isinstance(p, str) else p for p in parts)
    )


def _from_titles(title: object) -> object:
    """Long names keep their two ends, with a digest of the whole between them."""
    if isinstance(title, str) and len(title.encode("utf-16-le", "surrogatepass")) > 2 * _LONGEST_NAME:
        from hashlib import sha1

        units = title.encode("utf-16-le", "surrogatepass")
        start, end = (each.decode("utf-16-le", "replace") for each in (units[: 2 * 46], units[-2 * 47 :]))
        return sanitised(f"{start}-{sha1(title.encode(errors='replace')).hexdigest()[:5]}-{end}")
    parts = text.parts_of(title)
    if isinstance(title, str) or not (text.has_run_time_hole(title) or len(text.starred(title)) > 97):
        return text.convert(title, sanitised)
    tail = parts[-2:] if isinstance(parts[-1], Number) and isinstance(parts[-2], str) else parts[-1:]
    ends = [parts[0][:46] if isinstance(parts[0], str) else "", UNKNOWN]
    ends += [each[-44:] if isinstance(each, str) else each for each in tail]
    return _loosely_sanitised(text.concat(*ends))


def _split(name: object, ending: object) -> tuple[object, object]:
    """A name's stem and extension."""
    parts = text.parts_of(name)
    last = parts[-1]
    if not isinstance(last, str) or not (isinstance(name, str) or "." in last):
        return name, one_of([ending, ""]) if ending else ""
    extension = _ARIA_ENDING if last.endswith(_ARIA_ENDING) and ending == _ARIA_ENDING else None
    extension = extension or posixpath.splitext(last if isinstance(name, str) else "_" + last)[1]
    return text.concat(*parts[:-1], last.removesuffix(extension)), extension


def _names(use: Use, ending: object) -> Iterator[tuple[object, object]]:
    call, ev = use.call, use.call.ev
    for given in options(call.value(0)):
        for name in options(call.get(given, "name") if isinstance(given, Entries) else given):
            if isinstance(name, Items):
                yield _split(paths.joined(*map(ev.text, name.items)) if name.exact else UNKNOWN, ending)
            elif isinstance(name, (str, Text)) and name:
                stem, extension = _split(name, ending)
                yield _loosely_sanitised(stem), extension
            else:
                # What is unknown may be a name, or options without one.
                unnamed = not isinstance(name, Unknown) and members.truth(ev, name) is False
                outer, ev.region = ev.region, ev.region if unnamed else Region(ev.region)
                number = use.count(str(use.matcher == ARIA), use.test)
                ev.region = outer
                title = text.concat(jest_like.joined_titles(use.test, " "), " ", number)
                legacy = one_of([ending, ".yml"]) if use.matcher == ARIA else ending
                yield (_from_titles(title), legacy) if unnamed else (UNKNOWN, "")


def _path(use: Use, each: Project, stem: object, extension: object) -> object:
    session, ev = use.session, use.call.ev
    inner = paths.relative(each.test_folder, session.test_path)
    name = paths.name_of(session.test_path)
    sources = (module.source.data for module in ev.loader.modules.values() if module)
    # A thorough run allows for any project and suffix, since a config that is not seen may name more.
    vague = ev.thorough or any(b"snapshotSuffix" in data for data in sources)
    optional = {
        "projectName": UNKNOWN if ev.thorough else each.name,
        "snapshotSuffix": UNKNOWN if vague else project.PLATFORMS,
        "ext": extension,
    }
    tokens = optional | {
        "arg": stem,
        "platform": project.PLATFORMS,
        "snapshotDir": each.snapshot_folder,
        "testDir": each.test_folder,
        "testFileDir": paths.fold(posixpath.dirname, inner),
        "testFilePath": inner,
        "testFileName": name,
        "testFileBaseName": posixpath.splitext(name)[0],
    }

    def token(match: re.Match[str]) -> object:
        before = match[1] or ""
        if match[2] == "testName":
            return text.concat(before, _from_titles(jest_like.joined_titles(use.test, " ")))
        if match[2] not in optional:
            return text.concat(before, tokens[match[2]])
        return text.across(
            lambda one: one if one == "" or isinstance(one, Unknown) else text.concat(before, one),
            tokens[match[2]],
        )

    default = _FOLDER + ("{arg}{ext}" if use.matcher == ARIA else "{arg}{-projectName}{-snapshotSuffix}{ext}")
    template = each.templates.get(use.matcher) or each.templates.get("") or default
    return paths.resolved(each.home, substitute(template, rf"\{{(.)?(testName|{'|'.join(tokens)})\}}", token))


def _stored(use: Use, ending: object) -> None:
    test = use.session.job.path
    projects, sure = use.session.files.shared(
        ("projects of", test), lambda files: projects_running(files, RUNNER, test)
    )
    names = list(_names(use, ending))
    path = one_of(_path(use, each, *name) for each in projects for name in names)
    # A hole in a name does no harm, unless the template leaves the file among the tests themselves.
    folders = {paths.folder_of(text.starred(each).partition("*")[0]) for each in options(path)}
    exposed = any(use.session.test_path.startswith(folder + "/") for folder in folders)
    use.record(Stored(path, path if exposed else "", expects_match=True), sure)


def _aria(use: Use) -> None:
    given = use.call.value(0)
    if given is UNDEFINED or isinstance(given, Entries):
        _stored(use, _ARIA_ENDING)
    else:
        use.record(Inline(UNDEFINED if given == "" else use.call.raw(0)))


def _merged_tests(session: JavaScriptSession, call: Invocation) -> object:
    merged = Registrar(session, RUNNER, "test", "test")
    unseen = UNSEEN if call.ev.thorough else {}
    for each in map(call.ev.force, call.arguments):
        merged = merged.with_fixtures(each.fixtures if isinstance(each, Registrar) else unseen)
    return merged


def _claim(files: Watched, path: str) -> Claim | None:
    test = path.partition("-snapshots/")[0]
    if not test.endswith(SUFFIXES) or paths.name_of(path).startswith("."):
        return None
    return Claim(None, jest_like.owners_of(files, test))


def _inspect(files: Watched, folder: str) -> Iterator[Problem]:
    written = table(read_json(files, paths.child(folder, MANIFEST)), "devDependencies").get(
        "@playwright/test"
    )
    version = tuple(map(int, re.findall(r"\d{1,4}", str(written))[:2]))
    modes = ["all", "changed", *["missing"] * (version >= _FIRST_TO_PASS_WHEN_MISSING)]
    flags = rf"(?:-u|--update-snapshots)(?:[= ](?:{'|'.join(modes)})|(?! +(?:none|missing|default)\b))"
    yield from updating.in_test_script(files, RUNNER, folder, flags)
    for config in updating.configs_naming(files, RUNNER, folder, rb"\bupdateSnapshots\b"):
        if config.get("updateSnapshots") in modes:
            yield self_updating(config.place("updateSnapshots"), RUNNER.name, "`updateSnapshots`")


_MODULES = (
    "@playwright/test",
    "playwright/test",
    *(f"@playwright/experimental-ct-{each}" for each in ("react", "react17", "vue", "svelte")),
)
_MATCHERS = {
    "toMatchSnapshot": lambda use: _stored(use, one_of((".txt", ".png", ".jpg", ".webp", ".dat"))),
    SCREENSHOT: lambda use: _stored(use, one_of((".png", ".webp"))),
    ARIA: _aria,
}

RUNNER = JavaScriptRunner(
    name="playwright",
    words=tuple(_MATCHERS),
    needles=("napshot", "Screenshot"),
    matchers=_MATCHERS,
    modules=_MODULES,
    api={
        **dict.fromkeys(("", "test"), "test"),
        "expect": "expect",
        **dict.fromkeys(("mergeTests", "mergeExpects", "devices", "request", "selectors"), "own"),
        **dict.fromkeys(("chromium", "firefox", "webkit"), "own"),
    },
    functions={
        "@playwright/test.mergeTests": _merged_tests,
        "@playwright/test.mergeExpects": lambda session, call: Expect(session),
    },
    # A test that asks for a recording's path may read the file by itself.
    context={"snapshotPath": lambda use: use.session.doubts.blind()},
    contexts=2,
    untitled="",
    packages=("playwright", "@playwright/test"),
    config_names=_CONFIGS,
    fold={f"{module}.defineConfig": defined for module in _MODULES},
    markers=("-snapshots/",),
    claim=_claim,
    adopts=lambda files, test: bool(files.under(f"{test}-snapshots")),
    inspect=_inspect,
)
