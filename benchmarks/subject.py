"""snapsize on one scratch tree, with a cache that is empty, current, or one edit behind."""

import json
import shutil
import statistics
import subprocess
import time
from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from benchmarks.timing import Command, Failure, Trial, output, run, started
from snapsize.cli.watch import END_LINE

# snapsize does not trust the time stamp of a file that has only just changed.
_SETTLE_SECONDS = 0.05
# A watch checks once more after its first scan, and a person does not save during that.
_BETWEEN_SAVES_SECONDS = 1.0


class Subject:
    def __init__(self, snapsize: Sequence[str], folder: Path) -> None:
        self.snapsize = snapsize
        self.folder = folder
        self.cache = folder.with_name(f"{folder.name}.cache")

    def command(self, *arguments: str) -> Command:
        return Command([*self.snapsize, *arguments], self.folder, self.cache)

    def ask(self, name: str) -> Any:
        return json.loads(output(self.command(name, "--format", "json")))

    def trials(self, *arguments: str) -> dict[str, Trial]:
        command = self.command(*arguments)

        def empty_cache() -> None:
            if self.cache.exists():
                shutil.rmtree(self.cache)

        def fill_cache() -> None:
            time.sleep(_SETTLE_SECONDS)
            run(command)

        def fall_behind() -> None:
            fill_cache()
            self._edit()

        return {
            "cold": Trial(command, empty_cache),
            "warm": Trial(command, fill_cache),
            "edited": Trial(command, fall_behind),
        }

    @cached_property
    def test_file(self) -> str:
        """The test file that reads the median number of recordings."""
        recordings = self.ask("list")["recordings"]
        counts = Counter(site["test_file"] for recording in recordings for site in recording["sites"])
        if not counts:
            raise Failure(f"snapsize finds no snapshot assertion in {self.folder.name}")
        ranked: list[str] = sorted(counts, key=lambda path: (counts[path], path))
        return ranked[len(ranked) // 2]

    def watch_seconds(self, runs: int) -> float:
        """The median time from saving the test file to the end of the new report."""
        command = self.command("scan", "--watch")
        times = []
        with started(command, subprocess.PIPE, subprocess.DEVNULL) as process:
            assert process.stdout is not None
            self._read_report(process.stdout)
            for _ in range(runs):
                time.sleep(_BETWEEN_SAVES_SECONDS)
                self._edit()
                start = time.perf_counter()
                self._read_report(process.stdout)
                times.append(time.perf_counter() - start)
        return statistics.median(times)

    def _read_report(self, lines: IO[bytes]) -> None:
        if f"{END_LINE}\n".encode() not in lines:
            raise Failure(f"`scan --watch` gave no report in {self.folder.name}")

    def _edit(self) -> None:
        """Add a blank second line: the content is new, and every assertion moves."""
        path = self.folder / self.test_file
        first, _, rest = path.read_bytes().partition(b"\n")
        path.write_bytes(first + b"\n\n" + rest)
