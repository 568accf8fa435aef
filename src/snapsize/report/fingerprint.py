"""A name for each finding that outlives edits around it, for services that track findings between runs."""

from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec
from xxhash import xxh3_128_hexdigest

from snapsize.model.finding import Finding, Report


def fingerprinted(report: Report, findings: Iterable[Finding]) -> Iterator[tuple[Finding, str]]:
    """Findings of one identity, such as two inline recordings of a test, are numbered in order of place."""
    seen: Counter[bytes] = Counter()
    for finding in findings:
        identity = finding.identity
        parts = (finding.rule, report.prefix + identity.path, identity.key, identity.test, identity.subject)
        name = msgspec.json.encode(parts)
        seen[name] += 1
        yield finding, xxh3_128_hexdigest(b"%b%d" % (name, seen[name]))
