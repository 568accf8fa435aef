"""The triage file: a verdict and a reason for each accepted finding."""

from snapsize.accept.triage.editing import Pruned, prune, render
from snapsize.accept.triage.entries import TRIAGE_FILE, VERDICTS, Triage
from snapsize.accept.triage.review import Review

__all__ = ["TRIAGE_FILE", "VERDICTS", "Pruned", "Review", "Triage", "prune", "render"]
