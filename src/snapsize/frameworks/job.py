"""One file to run. With the contents of the files that it reads, this is all that a result depends on."""

from msgspec import Struct

from snapsize.resolve.modules import Leads


class Audit(Struct, frozen=True, array_like=True):
    """Asks for a thorough run, which follows every call, so as to prove that something is never read."""

    keys: tuple[str, ...]
    """Pool keys that seem unread, sorted. Only tests that could read one need to run."""
    files: tuple[str, ...]
    """Files that seem unread. With any, every test runs."""
    sites_in: tuple[str, ...]
    """Tests, by `Site.test`, in which a recording seems missing."""
    registering: tuple[str, ...] = ()
    """Helpers that register an asserting hook or test merely by being loaded."""


class Job(Struct, frozen=True, array_like=True):
    path: str
    leads: dict[str, Leads]
    """For the file, and for every helper that it can reach."""
    published: dict[str, tuple[str, ...]] = {}
    """Names that reach an assertion without being imported, and the files that define each."""
    matchers: dict[str, str] = {}
    explain: bool = False
    frugal: bool = True
    """Cold calls that helpers make are left unfolded, as only a path is worth that work."""
    audit: Audit | None = None
