"""jest-image-snapshot, which also runs under other runners that copy Jest's matcher interface."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

from snapsize.frameworks.address import Stored
from snapsize.frameworks.javascript import jest_like, updating
from snapsize.frameworks.javascript.expect import MatcherFunction
from snapsize.frameworks.javascript.runner import JavaScriptRunner, Use
from snapsize.frameworks.runner import Claim
from snapsize.resolve import members, paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.values import UNKNOWN, Closure, Entries, Unknown
from snapsize.runners.javascript import jest
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.frameworks.javascript.session import JavaScriptSession
    from snapsize.store import Watched

_MATCHER = "toMatchImageSnapshot"
_CONFIGURE = "configureToMatchImageSnapshot"
_FOLDER = "__image_snapshots__"
_WORD = (
    r"[A-Z]+(?=[A-Z][a-z])|[A-Z]?[a-z]+|[A-Z]+|\d*(?:1ST|2ND|3RD|(?![123])\dTH)(?=\b|[a-z_])"
    r"|\d*(?:1st|2nd|3rd|(?![123])\dth)(?=\b|[A-Z_])|\d+"
)


def _words(plain: str) -> str:
    return "-".join(re.findall(_WORD, plain.replace("'", ""))).lower()


def _kebab_case(name: object) -> object:
    """As lodash does for ASCII. A word that touches a hole or any other character becomes part of a hole."""
    marked = "".join(part if isinstance(part, str) else "\x80" for part in text.parts_of(name))
    known = re.sub(r"(?<![\w'])[\w']*+(?:[^\x00-\x7f][\w']*+)+", "\x80", marked, flags=re.ASCII)
    return text.join(UNKNOWN, map(_words, known.split("\x80")))


def _image(use: Use, defaults: object = UNDEFINED) -> None:
    session, call, ev = use.session, use.call, use.call.ev
    runner = session.runner()

    def option(name: str) -> object:
        given = call.get(call.raw(0), name)
        return call.get(defaults, name) if given is UNDEFINED else given

    # It shares the counter of the runner's own pool.
    counter = text.across(use.count, runner.name_of(use.test) if runner.name_of else UNKNOWN)
    title = jest_like.joined_titles(use.test, " ", keep_empty=True)
    if runner is not jest.RUNNER:
        title = text.concat(UNKNOWN, " ", title)
    stem = text.across(_kebab_case, text.concat(paths.name_of(session.test_path), "-", title))
    default = text.concat(stem, "-", counter)
    identifier = option("customSnapshotIdentifier")
    if isinstance(identifier, Closure):
        told = {"testPath": session.test_path, "currentTestName": title, "counter": counter}
        identifier = call.back(identifier, Entries({**told, "defaultIdentifier": default}))  # type: ignore[dict-item]
        identifier = default if members.truth(ev, identifier) is False else identifier
    elif members.truth(ev, identifier) is False:
        identifier = text.concat(default, "-snap")
    folder: object = f"{session.test_folder}/{_FOLDER}"
    written: object = ""
    custom = option("customSnapshotsDir")
    # Options that are unknown as a whole most often only set a tolerance.
    hidden = isinstance(custom, Unknown) and not _names(call, "customSnapshotsDir", call.raw(0), defaults)
    if members.truth(ev, custom) is not False and not hidden:
        written = ev.text(custom)
        folder = paths.resolved(session.working_folder(), written)
    path = paths.joined(folder, text.concat(ev.text(identifier), ".png"))
    # Code that is not seen may have added the matcher with defaults of its own.
    seen = _MATCHER in session.published
    use.record(Stored(path, written, expects_match=True), sure=seen and not hidden)


def _names(call: Invocation, option: str, *given: object) -> bool:
    return any(isinstance(each, Entries) and option in each.entries for each in map(call.ev.force, given))


def _configured(session: JavaScriptSession, call: Invocation) -> MatcherFunction:
    function = MatcherFunction(session, _MATCHER, call.scope, call.at)
    function.takes_received, function.matcher = True, partial(_image, defaults=call.raw(0))
    return function


def _claim(files: Watched, path: str) -> Claim | None:
    """Only a default name tells which test file an image belongs to."""
    folder, name = paths.folder_of(path), paths.name_of(path)
    if paths.name_of(folder) != _FOLDER or not name.endswith("-snap.png"):
        return None
    beside = jest_like.sources_in(files, paths.folder_of(folder))
    return Claim(
        None, [each for each in beside if name.startswith(_words(paths.name_of(each)) + "-")] or None
    )


RUNNER = JavaScriptRunner(
    name="jest-image-snapshot",
    host=jest.RUNNER,
    words=(_MATCHER, _CONFIGURE),
    matchers={_MATCHER: _image},
    delegates={f"jest-image-snapshot.{_MATCHER}": _MATCHER},
    functions={f"jest-image-snapshot.{_CONFIGURE}": _configured},
    markers=(_FOLDER,),
    claim=_claim,
    inspect=updating.as_host(jest.RUNNER),
)
