"""approvaltests: an `.approved.` file named after the test function that is running."""

from __future__ import annotations

import re
from functools import partial
from typing import TYPE_CHECKING

import msgspec

from snapsize.frameworks.address import Address, Inline, Stored
from snapsize.frameworks.python import project
from snapsize.frameworks.python.node import ANY_NAME, as_name
from snapsize.frameworks.python.request import Record
from snapsize.frameworks.python.runner import Matcher, PythonRunner
from snapsize.frameworks.runner import Claim
from snapsize.resolve import paths, text
from snapsize.resolve.calls import Invocation
from snapsize.resolve.flow import take_one
from snapsize.resolve.python.classes import decorator_names
from snapsize.resolve.python.config import text_of
from snapsize.resolve.scope import Scope
from snapsize.resolve.values import UNKNOWN, Builtin, Handle, Lazy, Named, options
from snapsize.syntax import facts
from snapsize.syntax.facts import UNDEFINED

if TYPE_CHECKING:
    from snapsize.frameworks.python.session import PythonSession
    from snapsize.store import Watched

_APPROVED = ".approved"
_CONFIG = "approvaltests_config.json"
_OWN_EXTENSIONS = {"verify_as_json": ".json", "verify_xml": ".xml", "verify_html": ".html"}
_NAMER_POSITIONS = {"verify": 2, "verify_with_namer": 1, "verify_with_namer_and_writer": 0}
_OTHERS = """
    verify_all verify_all_combinations verify_all_combinations_with_labeled_input
    verify_all_combinations_with_namer verify_argument_parser verify_best_covering_pairs verify_binary
    verify_command_line verify_command_line_with_inputs verify_exception verify_executable_command verify_file
    verify_logging verify_logging_for_all_combinations verify_simple_logger verify_storyboard
"""


class Namer(Handle):
    __slots__ = ("extension", "stem")

    def __init__(self, stem: object, extension: object = UNDEFINED) -> None:
        self.stem = stem
        """The path before `.approved`."""
        self.extension = ".txt" if extension in (None, UNDEFINED) else extension


class Options(Handle):
    __slots__ = ("extension", "is_inline", "namer")

    def __init__(self, namer: object = None, extension: object = None, is_inline: bool = False) -> None:
        self.namer = namer
        self.extension = extension
        self.is_inline = is_inline

    def member(self, name: str, scope: Scope, at: int) -> object:
        if name == "for_file":
            return self
        return Builtin(partial(self._changed, name))

    def _changed(self, method: str, call: Invocation) -> Options:
        return Options(
            call.value(0, "namer") if method == "with_namer" else self.namer,
            _dotted(call.text(0, "extension_with_dot")) if method == "with_extension" else self.extension,
            self.is_inline or method == "inline",
        )


def _dotted(extension: object) -> object:
    return text.across(lambda one: "." + one.removeprefix(".") if isinstance(one, str) else one, extension)


def _subdirectory(files: Watched, folder: str) -> object:
    try:
        settings = msgspec.json.decode(text_of(files, paths.child(folder, _CONFIG)) or "{}")
    except (ValueError, RecursionError):
        return ANY_NAME
    found = settings.get("subdirectory", "") if isinstance(settings, dict) else None
    return found if isinstance(found, str) else ANY_NAME


def _default_stem(session: PythonSession) -> object:
    node, function = session.node, session.node.function
    path = function.scope.module.path if function else session.job.path
    folder = paths.folder_of(path)
    name = node.stem
    if function is not None:
        has_self = node.cls is not None and "staticmethod" not in decorator_names(function)
        name = f"{node.cls.name if node.cls and has_self else paths.stem(path)}.{function.fact.name}"
    return paths.resolved(paths.absolute(folder), _subdirectory(session.files, folder), name)


def _scenario(base: object, call: Invocation, first: int = 0) -> object:
    if not isinstance(base, Namer):
        return UNKNOWN
    names = as_name(text.join(".", call.texts()[first:]))
    return Namer(text.concat(base.stem, ".", names), base.extension)


def _pytest_namer(session: PythonSession, call: Invocation) -> Namer:
    folder = session.config.option("--approvaltests-subdirectory") or ""
    stem = paths.resolved(session.test_folder, folder, text.concat(session.test_stem, ".", session.node.name))
    return Namer(stem, call.value(1, "extension"))


def _object(session: PythonSession, name: str) -> Handle | None:
    def default(call: Invocation) -> Namer:
        return Namer(_default_stem(session), call.value(0, "extension"))

    def scenario(call: Invocation) -> object:
        return _scenario(Namer(_default_stem(session)), call)

    with_parameters = Builtin(lambda call: Options(scenario(call)))
    return {
        "Options": Builtin(lambda call: Options()),
        "NamerFactory": Record({"with_parameters": lambda: with_parameters}),
        "get_scenario_namer": Builtin(scenario),
        "ScenarioNamer": Builtin(lambda call: _scenario(call.value(0), call, 1)),
        "PyTestNamer": Builtin(partial(_pytest_namer, session)),
        **dict.fromkeys(("get_default_namer", "StackFrameNamer"), Builtin(default)),
    }.get(name)


def _docstring(session: PythonSession) -> object:
    function = session.node.function
    body = function and function.fact.body.fact()
    for _, first in body.statements[:1] if isinstance(body, facts.Block) else ():
        if function and isinstance(first.fact(), facts.String):
            return Lazy(first, function.scope)
    return UNDEFINED


def _extension(matcher: str, call: Invocation, chosen: object) -> object:
    if matcher == "verify_binary":
        return _dotted(call.text(1, "file_extension_with_dot"))
    if matcher == "verify_file" and chosen is None:
        return text.across(lambda one: one or ".txt", paths.suffix(call.text(0, "file_name")))
    return _OWN_EXTENSIONS.get(matcher) or chosen or ".txt"


def _address(matcher: str, session: PythonSession, call: Invocation, given: object, namer: object) -> Address:
    if not isinstance(given, Options):
        stem = _default_stem(session)
        if given not in (None, UNDEFINED):
            return Stored(text.concat(stem, UNKNOWN, _APPROVED, UNKNOWN))
        given = Options()
    if given.is_inline:
        return Inline(_docstring(session))
    extension = _extension(matcher, call, given.extension)
    if namer in (None, UNDEFINED, call.open):
        namer = given.namer or Namer(_default_stem(session))
    elif isinstance(namer, Namer):
        extension = namer.extension
    if not isinstance(namer, Namer):
        return Stored(Named("namer"), Named("namer"))
    stem = text.concat(namer.stem, _APPROVED)
    path = text.concat(stem, extension)
    in_tree = paths.within_root(path) if isinstance(path, str) else None
    if matcher == "verify" and in_tree and session.files.presence(in_tree) == "absent":
        # A value that is `Verifiable` chooses its own extension.
        return Stored(text.concat(stem, ".", ANY_NAME), expects_match=True)
    return Stored(path)


def _verify(matcher: str, session: PythonSession, call: Invocation) -> object:
    namers = options(call.value(_NAMER_POSITIONS.get(matcher), "namer"))
    cases = [(given, namer) for given in options(call.value(None, "options")) for namer in namers]

    def record(given: object, namer: object) -> None:
        session.record(call, matcher, _address(matcher, session, call, given, namer), RUNNER.name)

    take_one(call.ev, [partial(record, *case) for case in cases])
    return UNKNOWN


def _claim(files: Watched, path: str) -> Claim | None:
    """Other languages have approved files too, so the name must begin with a module or a class here."""
    folder = paths.folder_of(path)
    owner, test = re.split(r"[.\[]", paths.name_of(path) + ".")[:2]
    above = paths.folder_of(folder)
    home = above if folder and _subdirectory(files, above) == paths.name_of(folder) else folder
    module = project.owner_of(files, home, owner)
    beside = [each for each in files.under(home) if each.endswith(".py") and paths.folder_of(each) == home]
    owners = [module] if module else [each for each in beside if f"class {owner}" in text_of(files, each)]
    if any(f"def {test}(" in text_of(files, each) for each in owners):
        # Any installed function that the test calls may verify in its name.
        return None
    return Claim(None, owners) if owners or (beside and owner.startswith("test_")) else None


_FUNCTIONS: dict[str, Matcher] = {
    name: partial(_verify, name) for name in (*_NAMER_POSITIONS, *_OWN_EXTENSIONS, *_OTHERS.split())
}

RUNNER = PythonRunner(
    name="approvaltests",
    words=("approvaltests",),
    needles=("approvaltests",),
    modules=("approvaltests",),
    packages=("approvaltests",),
    functions=_FUNCTIONS,
    submodules=("approvals", "combination_approvals", "command_line_approvals", "logging_approvals"),
    classes=_object,
    markers=(f"{_APPROVED}.",),
    claim=_claim,
)
