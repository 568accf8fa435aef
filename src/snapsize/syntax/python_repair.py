"""Ask libcst about Python that the grammar rejects.

libcst runs in a process of its own, because deep nesting overflows its native stack and no handler can
catch that.
"""

import json
import os
import subprocess
import sys

from snapsize import limits
from snapsize.errors import Unreadable

_SCRIPT = os.path.join(os.path.dirname(os.path.abspath(__file__)), "python_blanking.py")


def repaired(data: bytes) -> bytes:
    """The same code at the same offsets, less what the grammar cannot read. Raises Unreadable if invalid."""
    try:
        # With -P and this folder, nothing in the scanned tree can be imported or written to.
        done = subprocess.run(
            [sys.executable, "-P", _SCRIPT],
            input=data,
            capture_output=True,
            cwd=os.path.dirname(_SCRIPT),
            timeout=limits.SECOND_PARSE_SECONDS,
        )
    except subprocess.TimeoutExpired as error:
        raise Unreadable(f"it is past the limit of {error.timeout:.0f} seconds to parse") from None
    if done.returncode:
        raise Unreadable("the Python parser gave up on it; it may be nested too deeply")
    answer = json.loads(done.stdout)
    if "cause" in answer:
        raise Unreadable(answer["cause"], answer["line"])
    return str(answer["blanked"]).encode()
