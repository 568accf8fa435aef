"""Read git objects through one long-lived `git cat-file` in each process."""

import os
from collections.abc import Generator
from contextlib import closing
from subprocess import Popen

from snapsize.tree.base import CHUNK_BYTES
from snapsize.tree.git import spawn, stop


class MissingBlob(Exception):
    pass


class Blobs:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._idle: dict[tuple[int, str], Popen[bytes]] = {}
        """By process id as well, since a forked worker must not talk to its parent's git."""

    def size(self, name: str) -> int:
        with closing(self._ask("--batch-check", name)) as answer:
            return int(b"".join(answer))

    def stream(self, name: str) -> Generator[bytes, None, None]:
        return self._ask("--batch", name)

    def close(self) -> None:
        while self._idle:
            stop(self._idle.popitem()[1])

    def _ask(self, mode: str, name: str) -> Generator[bytes, None, None]:
        key = (os.getpid(), mode)
        process = self._idle.pop(key, None) or spawn(self._folder, ["cat-file", f"{mode}=%(objectsize)"])
        assert process.stdin is not None and process.stdout is not None
        finished = False
        try:
            process.stdin.write(f"{name}\n".encode())
            process.stdin.flush()
            size = process.stdout.readline().strip()
            if not size.isdigit():
                raise MissingBlob
            if mode == "--batch-check":
                yield size
            else:
                left = int(size)
                while left:
                    piece = process.stdout.read(min(left, CHUNK_BYTES))
                    if not piece:
                        raise MissingBlob
                    left -= len(piece)
                    yield piece
                process.stdout.read(1)
            finished = True
        except BrokenPipeError:
            raise MissingBlob from None
        finally:
            # One that is left in the middle of an answer is of no further use.
            if not finished or self._idle.setdefault(key, process) is not process:
                stop(process)
