"""Find settings and scripts that let a runner write its recordings and pass."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from snapsize import limits
from snapsize.errors import Unreadable
from snapsize.frameworks.javascript.config import Config, commands, configs_in, evidence_in, place_of_key
from snapsize.frameworks.javascript.runner import JavaScriptRunner
from snapsize.frameworks.runner import self_updating
from snapsize.model.inventory import Problem
from snapsize.model.recording import Location
from snapsize.resolve import paths
from snapsize.resolve.javascript.manifests import MANIFEST, nearest, read_json, table

if TYPE_CHECKING:
    from snapsize.store import Watched

_RUNS_SCRIPT = (
    r"(?:npm run(?:-script)?|pnpm(?: run)?|yarn(?: run)?|bun run|deno task|run-[sp]|npm-run-all)"
    r" +([\w:.-]+)([^&|;]*)"
)


def in_test_script(
    files: Watched,
    runner: JavaScriptRunner,
    folder: str,
    flags: str,
    variables: str = "(?!)",
    names: Sequence[str] = (),
    kept_in: tuple[str, str] = (MANIFEST, "scripts"),
) -> Iterator[Problem]:
    """`flags` matches among the runner's arguments, and `variables` anywhere in a script that starts it.

    A script with one of the `names` updates by its name alone. `kept_in` is a file and its key.
    """
    if folder:
        # A workspace's root may start the runner for every package in it.
        yield from in_test_script(files, runner, paths.folder_of(folder), flags, variables, names, kept_in)
    manifest, key = paths.child(folder, kept_in[0]), kept_in[1]
    scripts = table(read_json(files, manifest), key)
    passed_on = {"test": ""}
    for _ in scripts:
        called = [call for name in passed_on for call in re.findall(_RUNS_SCRIPT, str(scripts.get(name, "")))]
        if all(name in passed_on for name, _ in called):
            break
        passed_on = dict(called) | passed_on
    for name, given in commands(files, manifest, runner, key):
        if name in passed_on:
            found = re.search(rf"(?<!\S)(?:{flags})(?!\S)", f"{given} {passed_on[name]}")
            found = found or re.search(rf"(?<!\S)(?:{variables})(?!\S)", scripts[name])
            if found or name in names:
                what = f"`{found[0]}` in" if found else "the name of"
                place = place_of_key(files, manifest, name, after=key)
                yield self_updating(place, runner.name, f"{what} the `{name}` script")


def configs_naming(files: Watched, runner: JavaScriptRunner, folder: str, pattern: bytes) -> Iterator[Config]:
    """The configs that the `test` script uses, if they seem to set an option."""
    for path in configs_in(files, runner, folder):
        name = paths.name_of(path)
        if name in (*runner.config_names, MANIFEST) or name in test_arguments(files, runner, folder):
            try:
                if re.search(pattern, files.read(path, limits.SOURCE_BYTES)):
                    yield Config(files, runner, path)
            except Unreadable:
                continue


def test_arguments(files: Watched, runner: JavaScriptRunner, folder: str) -> str:
    """What the `test` script passes to the runner."""
    started = commands(files, paths.child(folder, MANIFEST), runner)
    return " ".join(given for name, given in started if name == "test")


def as_host(host: JavaScriptRunner) -> Callable[[Watched, str], Iterable[Problem]]:
    """A plugin writes when its host would."""
    return lambda files, folder: (
        host.inspect(files, folder) if host.inspect and evidence_in(files, host, folder) else ()
    )


def silent_mint(files: Watched, runner: JavaScriptRunner, folder: str) -> Iterator[Problem]:
    path = next(iter(configs_in(files, runner, folder)), None) or nearest(files, folder, MANIFEST)
    if path is not None:
        message = f"outside CI, {runner.name} writes a missing recording and passes"
        yield Problem("silent-mint", Location(path), message, runner.name)
