"""The matchers that Vitest's browser mode adds: ARIA snapshots in the usual pool, and screenshots."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Stored
from snapsize.frameworks.javascript import jest_like, project, updating
from snapsize.frameworks.javascript.config import Config, configs_above
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.runner import Claim
from snapsize.resolve import members, paths, text
from snapsize.resolve.javascript.imports import SUFFIXES
from snapsize.resolve.values import UNKNOWN, Closure, Entries, Named, Text, one_of, options
from snapsize.runners.javascript import vitest
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.store import Watched

_FOLDER = "__screenshots__"
_BROWSERS = ("chromium", "firefox", "webkit", "chrome", "edge", "safari")
_RESOLVER = "resolveScreenshotPath"


def _sanitised(part: str) -> str:
    return re.sub("-+", "-", re.sub(r"[^\w/-]+", "", re.sub(r"\s+", "-", part), flags=re.ASCII))


def _stem(name: object) -> object:
    if isinstance(name, str):
        return _sanitised(posixpath.basename(name)[:-4] if name.endswith(".png") else name).strip("/")
    parts = [_sanitised(p.removesuffix(".png")) if isinstance(p, str) else p for p in text.parts_of(name)]
    # A dash beside a hole may merge with the hole's own, but one that comes before a counter stays.
    keeps = not text.has_run_time_hole(name)
    return text.concat(*(p.strip("-") if isinstance(p, str) and not keeps else p for p in parts))


def _settings(files: Watched, folder: str) -> list[tuple[Config, object]]:
    """Each `test.browser` that may apply, at the top of a config or in one of its projects."""

    def browsers(files: Watched) -> Iterator[tuple[Config, object]]:
        for path in configs_above(files, vitest.RUNNER, folder):
            config = Config(files, vitest.RUNNER, path)
            for each in (config.value, *members.iterate(config.ev, config.get("test", "projects")).items):
                if isinstance(browser := config.get("test", "browser", within=each), Entries):
                    yield config, browser

    return files.shared(("browser settings", folder), lambda files: list(browsers(files)))


def _path(use: Use, stem: object, config: Config | None, browser: object) -> object:
    session, call = use.session, use.call
    folder: object = _FOLDER
    resolver, owner = (
        call.get(call.raw(len(call.arguments) - 1), _RESOLVER) if call.arguments else UNDEFINED,
        None,
    )
    if config is not None:
        matcher = config.get("expect", "toMatchScreenshot", within=browser)
        # Vitest 4 took the folder from the option that is also used for failed tests.
        for each in (browser, matcher):
            written = config.get("screenshotDirectory", within=each)
            folder = folder if written is UNDEFINED else one_of([folder, config.ev.text(written)])
        if not isinstance(resolver, Closure):
            resolver, owner = config.get(_RESOLVER, within=matcher), config
    root = config.folder if config else session.working_folder()
    name = paths.name_of(session.test_path)
    # A thorough run allows for any browser, since a config that is not seen may name more.
    browsers = UNKNOWN if call.ev.thorough else one_of(_BROWSERS)
    if isinstance(resolver, Closure):
        told: dict[object, object] = {
            "arg": stem,
            "ext": ".png",
            "root": root,
            "browserName": browsers,
            "platform": project.PLATFORMS,
            "screenshotDirectory": folder,
            "testFileDirectory": paths.relative(root, session.test_folder),
            "testFileName": name,
        }
        given = Entries(told, UNKNOWN)
        found = owner.call(resolver, given) if owner else call.back(resolver, given)
        return paths.resolved(root, call.ev.text(found))
    if owner and resolver is not UNDEFINED:
        return Named(_RESOLVER)
    return paths.resolved(
        session.test_folder, folder, name, text.concat(stem, "-", browsers, "-", project.PLATFORMS, ".png")
    )


def _screenshot(use: Use) -> None:
    assert vitest.RUNNER.name_of is not None
    session, name = use.session, use.call.value(0)
    # Named calls are counted too.
    number = use.count("screenshot", use.test)
    if name is UNDEFINED or isinstance(name, Entries):
        name = text.concat(vitest.RUNNER.name_of(use.test), " ", number)
    elif not all(isinstance(each, (str, Text)) for each in options(name)):
        name = UNKNOWN
    stem = text.across(_stem, name)
    settings = _settings(session.files, paths.folder_of(session.job.path))
    path = one_of([_path(use, stem, *each) for each in settings] or [_path(use, stem, None, UNDEFINED)])
    use.record(Stored(path, expects_match=True), sure=bool(settings))


def _claim(files: Watched, path: str) -> Claim | None:
    """The folder also holds the screenshots of failed tests, whose names tell no browser or platform."""
    home, _, inner = f"/{path}".partition(f"/{_FOLDER}/")
    test, _, name = inner.partition("/")
    if not test.endswith(SUFFIXES) or not re.search(rf"-(?:{'|'.join(_BROWSERS)})-\w+\.png\Z", name):
        return None
    return Claim(None, jest_like.owners_of(files, paths.child(home[1:], test)))


_MATCHERS = {
    "toMatchAriaSnapshot": vitest.RUNNER.matchers["toMatchSnapshot"],
    "toMatchAriaInlineSnapshot": vitest.RUNNER.matchers["toMatchInlineSnapshot"],
    "toMatchScreenshot": _screenshot,
}

RUNNER = JavaScriptRunner(
    name="vitest-browser",
    host=vitest.RUNNER,
    words=tuple(_MATCHERS),
    needles=("napshot", "Screenshot"),
    matchers=_MATCHERS,
    # They drive the page, and assert nothing.
    functions={
        f"vitest/browser.{name}": lambda session, call: call.unfollowed(inert=True)
        for name in ("page", "userEvent")
    },
    markers=(_FOLDER,),
    claim=_claim,
    inspect=updating.as_host(vitest.RUNNER),
)
