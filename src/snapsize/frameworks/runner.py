"""What every runner declares, and what every language's framework does with a file."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from msgspec import Struct

from snapsize.frameworks.address import PoolReader
from snapsize.frameworks.job import Job
from snapsize.model.inventory import Problem
from snapsize.model.recording import Location
from snapsize.resolve.language import Language
from snapsize.resolve.modules import Leads

if TYPE_CHECKING:
    from snapsize.frameworks.session import Session
    from snapsize.store import Watched


class Claim(Struct, frozen=True):
    """A file lies where only this runner puts things."""

    reader: PoolReader | None
    """None for a whole-file recording."""
    owners: Sequence[str] | None
    """Every test file in the tree that could read it by default. None when that cannot be told."""
    bookkeeping: bool = False
    """It is the runner's, but no recording."""


class Runner(Struct, frozen=True, kw_only=True, eq=False):
    name: str
    words: Sequence[str]
    """Names that make a file worth parsing."""
    needles: Sequence[str] = ("napshot",)
    """Text that each of its words contains. Every distinct needle costs a pass over all source."""
    modules: Sequence[str] = ()
    """What tests import it as."""
    markers: Sequence[str] = ()
    """Text, one of which is in the path of anything that it claims."""
    claim: Callable[[Watched, str], Claim | None] | None = None
    inspect: Callable[[Watched, str], Iterable[Problem]] | None = None
    """Given a project's folder: the `self-updating` and `silent-mint` problems in its config."""


def self_updating(place: Location, runner: str, what: str) -> Problem:
    return Problem(
        "self-updating", place, f"{what} makes {runner} write recordings and pass, even in CI", what
    )


Shares = Literal["no", "yes", "if imported"]


class Survey(Struct, frozen=True, array_like=True):
    """What a file's bytes show without a parse."""

    leads: Leads
    shares: Shares = "no"


R = TypeVar("R", bound=Runner)


class Framework(ABC, Generic[R]):
    language: Language

    def __init__(self, runners: Sequence[R]) -> None:
        self.runners = runners

    @cached_property
    def by_name(self) -> dict[str, R]:
        return {runner.name: runner for runner in self.runners}

    @cached_property
    def needles(self) -> list[str]:
        return sorted({needle for runner in self.runners for needle in runner.needles})

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset(word for runner in self.runners for word in runner.words)

    @cached_property
    def vocabulary(self) -> frozenset[str]:
        """Every word that `survey` wants to be told of."""
        return self.words

    @abstractmethod
    def survey(self, files: Watched, path: str, data: bytes, words: Sequence[str]) -> Survey:
        """`words` are those in the file that are in the vocabulary, or are a configured matcher's name."""

    @abstractmethod
    def shares(self, path: str, data: bytes) -> Shares:
        """Whether other files may reach an assertion through this one, if it has any."""

    @abstractmethod
    def publishers_for(self, path: str, publishers: Sequence[str]) -> Sequence[str]:
        """Of the files that publish a name, those that this file may get it from."""

    @cached_property
    def packages(self) -> frozenset[str]:
        """Imports that stand for an installed library, even in a tree that holds its source."""
        return frozenset(module for runner in self.runners for module in runner.modules)

    @abstractmethod
    def load(self, files: Watched, job: Job) -> Session:
        """Run a file's top level alone, to learn what it offers to others. Raises Unreadable."""

    @abstractmethod
    def run(self, files: Watched, job: Job) -> list[Session]:
        """Run a file and its tests, once for each runner that it runs under. Raises Unreadable."""
