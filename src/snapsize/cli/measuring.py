"""The options that every measuring command shares, and the run of the gate that they ask for."""

import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Sequence

from snapsize import gate
from snapsize.cli.arguments import whole_number
from snapsize.cli.progress import ProgressBar
from snapsize.store import Store


def add_paths(parser: ArgumentParser) -> None:
    parser.add_argument(
        "paths", nargs="*", metavar="PATH", help="report only on these tests, recordings or folders"
    )


def add_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group("measuring")
    size = whole_number(0)
    group.add_argument(
        "--max-lines", type=size, metavar="N", help="the line ceiling, in place of the setting"
    )
    group.add_argument(
        "--max-bytes", type=size, metavar="N", help="the byte ceiling, in place of the setting"
    )
    group.add_argument("--config", metavar="FILE", help="read the settings from this file")
    group.add_argument(
        "--no-cache", dest="cache", action="store_false", help="neither read nor write the cache"
    )
    group.add_argument("--jobs", type=whole_number(1), metavar="N", help="use at most N processes")


def measure(
    options: Namespace,
    paths: Sequence[str],
    *,
    base: str | None = None,
    explain: frozenset[str] = frozenset(),
) -> gate.Run:
    request = gate.Request(
        paths=tuple(paths),
        cwd=os.getcwd(),
        config=options.config,
        max_lines=options.max_lines,
        max_bytes=options.max_bytes,
        base=base,
        cache=options.cache,
        jobs=options.jobs,
        explain=explain,
        observed=options.observed,
    )
    options.observed = None
    if not sys.stderr.isatty():
        return gate.run(request)
    with ProgressBar() as bar:
        return gate.run(request, bar.update)


def replay_source(measured: gate.Run, options: Namespace) -> Store | None:
    return measured.store if options.cache else None


def repeated_arguments(options: Namespace) -> tuple[str, ...]:
    """What another command must be given to see the same findings."""
    given = {"--max-lines": options.max_lines, "--max-bytes": options.max_bytes, "--config": options.config}
    flags = [f"{flag}={value}" for flag, value in given.items() if value is not None]
    return (*flags, *(f"./{path}" if path.startswith("-") else path for path in options.paths))
