"""Find the file that an import names: by relative path, `tsconfig` alias, or workspace package."""

from __future__ import annotations

import posixpath
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from snapsize.resolve import paths
from snapsize.resolve.javascript.manifests import MANIFEST, nearest, read_json, table

if TYPE_CHECKING:
    from snapsize.store import Watched

SUFFIXES = (".ts", ".tsx", ".js", ".jsx", ".mjs", ".cjs", ".mts", ".cts")
_WRITTEN_AS = {".js": (".ts", ".tsx"), ".jsx": (".tsx",), ".mjs": (".mts",), ".cjs": (".cts",)}
_BUILD_FOLDERS = ("dist", "build", "lib", "out", "esm", "cjs")
_TEST_ENDINGS = (".test", ".spec", "_test", "-test", "_spec", "-spec")
_CONFIGS = ("tsconfig.json", "jsconfig.json")
_MOST_EXTENDS = 10


def locate(files: Watched, folder: str, specifier: str) -> str | None:
    if specifier.startswith("."):
        return file_at(files, folder, specifier)

    def find(files: Watched) -> str | None:
        found = (file_at(files, base, path) for base, path in _meanings(files, folder, specifier))
        return next(filter(None, found), None)

    return files.shared(("import", folder, specifier), find)


def file_at(files: Watched, folder: str, relative: str) -> str | None:
    path = posixpath.normpath(posixpath.join(folder, relative))
    stem, suffix = posixpath.splitext(path)
    if (suffix in SUFFIXES or suffix == ".json") and files.has(path):
        return path
    candidates = [stem + other for other in _WRITTEN_AS.get(suffix, ())]
    candidates += [path + other for other in (*SUFFIXES, ".json")]
    candidates += [paths.child("" if path == "." else path, "index" + other) for other in SUFFIXES]
    return next(filter(files.has, candidates), None)


def _meanings(files: Watched, folder: str, specifier: str) -> Iterator[tuple[str, str]]:
    base, aliases, base_url = _aliases(files, nearest(files, folder, *_CONFIGS))
    yield from ((base, target) for target in _mapped(aliases, specifier))
    if base_url is not None:
        yield base_url, specifier
    manifest = nearest(files, folder, MANIFEST)
    home = paths.folder_of(manifest or "")
    if specifier.startswith("#") and manifest:
        yield from (
            (home, target) for target in _mapped(table(read_json(files, manifest), "imports"), specifier)
        )
    elif specifier.startswith(("@/", "~/")):
        # Bundlers are given this alias so often that it is worth a try without reading their config.
        yield from ((paths.child(home, "src"), specifier[2:]), (home, specifier[2:]))
    else:
        yield from _in_workspace(files, specifier)


def _aliases(files: Watched, config: str | None, depth: int = 0) -> tuple[str, dict[str, Any], str | None]:
    """The folder that `paths` starts from, `paths` itself, and `baseUrl`."""
    if config is None or depth > _MOST_EXTENDS:
        return "", {}, None
    written, folder = read_json(files, config), paths.folder_of(config)
    base, aliases, base_url = folder, dict[str, Any](), None
    extended = written.get("extends")
    for parent in extended[:3] if isinstance(extended, list) and not depth else [extended]:
        if isinstance(parent, str) and parent.startswith("."):
            inherited = _aliases(files, file_at(files, folder, parent), depth + 1)
            base, aliases, base_url = (
                inherited if inherited[1] or inherited[2] is not None else (base, aliases, base_url)
            )
    options = table(written, "compilerOptions")
    if "paths" in options:
        base, aliases = folder, table(options, "paths")
    if isinstance(own := options.get("baseUrl"), str):
        base_url = posixpath.join(folder, own)
    return base if base_url is None else base_url, aliases, base_url


def _mapped(mapping: dict[str, Any], specifier: str) -> Iterator[str]:
    """The targets of the keys that match, the most specific key first."""
    yield from _targets(mapping.get(specifier))
    for key in sorted(mapping, key=len, reverse=True):
        before, star, after = key.partition("*")
        if star and specifier.startswith(before) and specifier[len(before) :].endswith(after):
            middle = specifier[len(before) : len(specifier) - len(after)]
            yield from (target.replace("*", middle) for target in _targets(mapping[key]))


def _targets(value: object, depth: int = 0) -> Iterator[str]:
    if isinstance(value, str) and not value.endswith((".d.ts", ".d.mts", ".d.cts")):
        yield value
    elif isinstance(value, (list, dict)) and depth < 8:
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _targets(inner, depth + 1)


def _workspace(files: Watched) -> dict[str, str]:
    # Where two packages share a name, the shallower one is the real one and the other a test's fixture.
    manifests = sorted(files.named(MANIFEST), key=lambda path: -path.count("/"))
    return {name: path for path in manifests if isinstance(name := read_json(files, path).get("name"), str)}


def _in_workspace(files: Watched, specifier: str) -> Iterator[tuple[str, str]]:
    segments = specifier.split("/")
    length = 2 if specifier.startswith("@") else 1
    manifest = files.shared("workspace", _workspace).get("/".join(segments[:length]))
    if manifest is None:
        return
    home, written, inner = (
        paths.folder_of(manifest),
        read_json(files, manifest),
        "/".join([".", *segments[length:]]),
    )
    exports = written.get("exports")
    if not (isinstance(exports, dict) and any(key.startswith(".") for key in exports)):
        exports = {".": [exports, written.get("source"), written.get("module"), written.get("main")]}
    for target in (*_mapped(exports, inner), inner, f"src/{inner}"):
        yield home, target
        # What a package publishes is built from its sources, and is seldom in the tree.
        first, _, rest = target.removeprefix("./").partition("/")
        if first in _BUILD_FOLDERS:
            yield home, "src/" + posixpath.splitext(rest)[0]


def is_test_name(path: str) -> bool:
    return path.rpartition(".")[0].endswith(_TEST_ENDINGS)


def words_for(files: Watched, path: str) -> list[str]:
    folder, stem = paths.folder_of(path), posixpath.splitext(paths.name_of(path))[0]
    if is_test_name(path):
        return ["/" + stem]
    words = ["/" + (paths.name_of(folder) if stem == "index" and folder else stem)]
    manifest = nearest(files, folder, MANIFEST)
    written = read_json(files, manifest) if manifest else {}
    name = written.get("name")
    if isinstance(name, str) and any(
        locate(files, folder, name + inner[1:]) == path for inner in (".", *table(written, "exports"))
    ):
        words.append(name)
    base, aliases, base_url = _aliases(files, nearest(files, folder, *_CONFIGS))
    for home, mapping in ((base, aliases), (paths.folder_of(manifest or ""), table(written, "imports"))):
        words += [
            key for key, to in mapping.items() if any(file_at(files, home, t) == path for t in _targets(to))
        ]
    if base_url is not None and file_at(files, base_url, words[0][1:]) == path:
        words[0] = words[0][1:]
    return words
