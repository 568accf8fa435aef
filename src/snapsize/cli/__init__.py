"""Arguments in, an outcome out. Only the command and the format in use are imported."""

from collections.abc import Sequence

from snapsize.cli.arguments import EarlyExit, parse
from snapsize.cli.outcome import Outcome, refusal
from snapsize.errors import CannotMeasure
from snapsize.tree.observed import Observed

__all__ = ["Outcome", "run"]


def run(argv: Sequence[str], observed: Observed | None = None) -> Outcome:
    try:
        command, options = parse(argv)
        options.observed = observed
        return command(options)
    except EarlyExit as early:
        return early.outcome
    except CannotMeasure as error:
        return refusal(error)
    except BrokenPipeError:
        raise
    except Exception as error:
        # Python's own status for a crash is 1, which would read as "there are findings".
        return refusal(_crash(error))


def _crash(error: Exception) -> CannotMeasure:
    import traceback

    frame = traceback.extract_tb(error.__traceback__)[-1]
    return CannotMeasure(
        f"internal error, so nothing was measured: {type(error).__name__}: {error}"
        f" (in {frame.name}, {frame.filename} line {frame.lineno})"
    )
