"""The projects that a Playwright config defines, and which of them run a file."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from msgspec import Struct

from snapsize.frameworks.javascript import globs
from snapsize.frameworks.javascript.config import Config, configs_above
from snapsize.frameworks.javascript.runner import JavaScriptRunner
from snapsize.resolve import members, paths, regex, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.values import UNKNOWN, Entries, Items, Text, options
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.store import Watched

ARIA, SCREENSHOT = "toMatchAriaSnapshot", "toHaveScreenshot"
_DEFAULT_FILES = "**/*.@(spec|test).?(c|m)[jt]s?(x)"


class Project(Struct):
    home: str
    name: object = ""
    test_folder: object = ""
    snapshot_folder: object = ""
    templates: dict[str, object] = {}
    """By matcher. The empty name stands for the rest."""
    wanted: list[object] = []
    unwanted: list[object] = []
    sure: bool = False
    """It surely exists, and compares its snapshots."""


def _projects_of(files: Watched, runner: JavaScriptRunner, path: str) -> list[Project]:
    config = Config(files, runner, path)
    ev = config.ev

    def one(own: object, sure: bool) -> Project:
        def option(*names: str) -> object:
            """A project's value shuts out the config's. Options that are not seen are taken to be unset."""
            owners = [each for each in (ev.force(own), config.value) if isinstance(each, Entries)]
            owner = next((each for each in owners if names[0] in each.entries), UNDEFINED)
            return config.get(*names, within=owner)

        def folder(name: str, default: object) -> object:
            written = option(name)
            return default if written is UNDEFINED else paths.resolved(config.folder, ev.text(written))

        def patterns(name: str) -> list[object]:
            written = option(name)
            listed = (
                written if isinstance(written, Items) else Items([] if written is UNDEFINED else [written])
            )
            return [*map(ev.force, listed.items), *([] if listed.exact else [UNKNOWN])]

        name = config.get("name", within=own)
        test_folder = folder("testDir", config.folder)
        templates = {each: option("expect", each, "pathTemplate") for each in (ARIA, SCREENSHOT)}
        seen = all(isinstance(each, Entries) and not each.open for each in (ev.force(own), config.value))
        return Project(
            config.folder,
            "" if name is UNDEFINED else text.convert(ev.text(name), sanitised),
            test_folder,
            folder("snapshotDir", test_folder),
            {
                key: ev.text(value)
                for key, value in (templates | {"": option("snapshotPathTemplate")}).items()
                if isinstance(value, (str, Text)) or (not key and value is not UNDEFINED)
            },
            patterns("testMatch") or [_DEFAULT_FILES],
            patterns("testIgnore"),
            sure and seen and members.truth(ev, option("ignoreSnapshots")) is False,
        )

    written = config.get("projects")
    if written is UNDEFINED:
        return [one(config.value, True)]
    listed = members.iterate(ev, written)
    owns = [each for item in listed.items for each in options(ev.force(item))]
    return [one(each, listed.exact) for each in (*owns, *([UNKNOWN] if listed.open else []))]


def _runs(each: Project, test: str) -> bool | None:
    def matches(pattern: object) -> bool | None:
        if isinstance(pattern, facts.Regex):
            compiled = regex.harmless(pattern.pattern, test)
            return compiled.search(test) is not None if compiled and "i" not in pattern.flags else None
        return globs.matches("**/" + pattern.lower(), test.lower()) if isinstance(pattern, str) else None

    wanted, unwanted = set(map(matches, each.wanted)), set(map(matches, each.unwanted))
    inside = test.startswith(each.test_folder + "/") if isinstance(each.test_folder, str) else None
    if inside is False or wanted == {False} or True in unwanted:
        return False
    return True if each.sure and inside and True in wanted and None not in unwanted else None


def projects_running(files: Watched, runner: JavaScriptRunner, test: str) -> tuple[list[Project], bool]:
    """The projects that may run a file, and whether one surely does. A config need not be above its tests."""

    def of(configs: list[str]) -> list[Project]:
        return [
            each
            for path in configs
            for each in files.shared(("projects", path), partial(_projects_of, runner=runner, path=path))
        ]

    above = configs_above(files, runner, paths.folder_of(test))
    others = [path for name in runner.config_names for path in files.named(name) if path not in above]
    candidates = of(above) + [each for each in of(others) if isinstance(each.test_folder, str)]
    verdicts = [(each, _runs(each, paths.absolute(test))) for each in candidates]
    running = [each for each, verdict in verdicts if verdict is not False]
    folder = paths.absolute(paths.folder_of(test))
    fallback = [Project(folder, UNKNOWN, folder, folder)]
    return running or fallback, any(verdict for _, verdict in verdicts)


def sanitised(part: str) -> str:
    return re.sub(r"[\x00-\x2c\x2e\x2f\x3a-\x40\x5b-\x60\x7b-\x7f]+", "-", part)


def defined(call: Invocation) -> object:
    """Later configs replace the options of earlier ones, but add to their projects."""
    given = [call.value(n) for n in range(len(call.arguments))]
    if len(given) == 1:
        return given[0]
    known = [each.entries for each in given if isinstance(each, Entries)]
    return Entries(
        {key: value for each in known for key, value in each.items()} | {"projects": UNKNOWN}, UNKNOWN
    )
