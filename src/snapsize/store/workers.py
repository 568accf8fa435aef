"""Share work between this process and forks of it. Whatever a fork fails to deliver is done again here."""

import os
import signal
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import BinaryIO

# A fork costs about as much as analysing this much source, mostly in copied pages and repeated look-ups.
WEIGHT_PER_WORKER = 100_000
_TASK_WEIGHT = 1_000
_BATCHES = 256
"""One byte names a batch, and so many fit in any pipe."""


def worker_count(weights: Sequence[int], jobs: int | None) -> int:
    """How many processes the work pays for, this one included."""
    if not hasattr(os, "fork"):
        return 1
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    total = sum(weights) + _TASK_WEIGHT * len(weights)
    return max(1, min(jobs or cores or 1, len(weights), total // WEIGHT_PER_WORKER))


def batches(weights: Sequence[int]) -> list[list[int]]:
    """Task numbers, heaviest first so that the processes finish together."""
    share = (sum(weights) + _TASK_WEIGHT * len(weights)) / (_BATCHES - 1)
    found: list[list[int]] = []
    room = 0.0
    for number in sorted(range(len(weights)), key=weights.__getitem__, reverse=True):
        if room <= 0:
            found.append([])
            room = share
        found[-1].append(number)
        room -= weights[number] + _TASK_WEIGHT
    return found


def share(
    count: int,
    forks: int,
    work_here: Callable[[Iterator[int]], None],
    work_in_fork: Callable[[Iterator[int]], bytes],
) -> list[bytes]:
    """Each process draws batch numbers below `count` until none is left. Returns the forks' replies."""
    tickets, dispenser = os.pipe()
    os.write(dispenser, bytes(range(count)))
    os.close(dispenser)
    running: dict[int, BinaryIO] = {}
    try:
        # With no process to spare, there are simply fewer workers.
        with suppress(OSError):
            for _ in range(forks):
                _fork(tickets, work_in_fork, running)
        work_here(_draw(tickets))
        replies = []
        for pipe in running.values():
            reply = pipe.read()
            if len(reply) == int.from_bytes(reply[:8]) + 8:
                replies.append(reply[8:])
        return replies
    finally:
        os.close(tickets)
        for pid, pipe in running.items():
            pipe.close()
            with suppress(ProcessLookupError, ChildProcessError):
                os.kill(pid, signal.SIGKILL)
                os.waitpid(pid, 0)


def _draw(tickets: int, parent: int | None = None) -> Iterator[int]:
    while parent in (None, os.getppid()) and (ticket := os.read(tickets, 1)):
        yield ticket[0]


def _fork(tickets: int, work: Callable[[Iterator[int]], bytes], running: dict[int, BinaryIO]) -> None:
    parent = os.getpid()
    reading, writing = os.pipe()
    with open(writing, "wb") as outlet:
        inlet = open(reading, "rb")  # noqa: SIM115
        # Ctrl-C is for the parent, which ends the forks; they keep it blocked.
        mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        try:
            pid = os.fork()
            if pid == 0:
                try:
                    for pipe in (inlet, *running.values()):
                        pipe.close()
                    reply = work(_draw(tickets, parent))
                    outlet.write(len(reply).to_bytes(8) + reply)
                    outlet.close()
                finally:
                    os._exit(0)
            running[pid] = inlet
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, mask)
