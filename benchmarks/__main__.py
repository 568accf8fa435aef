"""`python -m benchmarks TREE...`: print the figures as Markdown, and progress on standard error."""

import argparse
import os
import platform
import shlex
import shutil
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.sections import SECTIONS, Bench

_STATES = (
    "Cold: snapsize's cache is empty. Warm: nothing changed since the last run. "
    "Edited: one test file changed since the last run."
)


def main() -> int:
    options = _options()
    options.work.mkdir(parents=True, exist_ok=True)
    print(f"{platform.platform()}, {os.cpu_count()} cores, Python {platform.python_version()}.")
    print(f"Medians of {options.runs} interleaved runs. {_STATES}\n")
    with tempfile.TemporaryDirectory(dir=options.work) as scratch:
        peers = options.peers or options.work / "peers"
        bench = Bench(options.snapsize, options.trees, peers, Path(scratch), options.runs)
        for name in dict.fromkeys(options.section or SECTIONS):
            print(f"## {SECTIONS[name].__doc__}".removesuffix(".") + "\n")
            start = time.perf_counter()
            with bench.attempt(f"section {name}"):
                SECTIONS[name](bench)
            print(f"section {name} took {time.perf_counter() - start:.0f} s", file=sys.stderr)
    return 1 if bench.failed else 0


def _options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m benchmarks",
        description="Time snapsize. Each tree is copied first, and never changed.",
        epilog="sections:\n" + "\n".join(f"  {name:10}{one.__doc__}" for name, one in SECTIONS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("trees", nargs="*", type=_absolute, metavar="TREE", help="a git checkout")
    add("--section", action="append", choices=SECTIONS, help="run only this section; may be repeated")
    add("--runs", type=int, default=5, metavar="N", help="timed runs of each command (default: 5)")
    add(
        "--snapsize",
        type=shlex.split,
        default=[str(Path(sys.executable).with_name("snapsize"))],
        metavar="COMMAND",
        help="the command to time (default: the one beside this Python)",
    )
    add(
        "--work",
        type=_absolute,
        default=Path.home() / ".cache" / "snapsize-benchmarks",
        metavar="FOLDER",
        help="for the copies and the peers (default: ~/.cache/snapsize-benchmarks)",
    )
    add("--peers", type=_absolute, metavar="FOLDER", help="where the peers are, or are to be installed")
    options = parser.parse_args()
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not options.snapsize or not (program := shutil.which(options.snapsize[0])):
        parser.error(f"no such command: {shlex.join(options.snapsize)}")
    options.snapsize[0] = os.path.abspath(program)
    if not options.trees and {"peers", "python"} & set(options.section or SECTIONS):
        parser.error("the peers and python sections need a TREE")
    for tree in options.trees:
        if not (tree / ".git").exists():
            parser.error(f"{tree} is not the top of a git checkout")
        for folder in filter(None, (options.work, options.peers)):
            if folder.is_relative_to(tree):
                parser.error(f"{folder} is inside {tree}, which must not change")
    return options


def _absolute(path: str) -> Path:
    return Path(path).resolve()


if __name__ == "__main__":
    sys.exit(main())
