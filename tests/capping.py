"""Scan a tree by a real process, under a cap of 2 GiB and 20 seconds."""

import json
import resource
import subprocess

from command_line import SNAPSIZE, write
from scenes import VITEST

INLINE = "expect(1).toMatchInlineSnapshot(`1`);"
CAP = 2 * 1024**3


def capped(folder, files):
    write(folder, {"package.json": VITEST, "ok.test.js": f"test('a', () => {{ {INLINE} }});"} | files)
    done = subprocess.run(
        [*SNAPSIZE, "scan", "--format", "json"],
        cwd=folder,
        capture_output=True,
        timeout=20,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP)),
    )
    assert (done.returncode in (0, 1), done.stderr) == (True, b"")
    result = json.loads(done.stdout)
    assert result["summary"]["recordings"]["inline"] >= 1, "the rest of the tree is still measured"
    return [(finding["rule"], finding["message"]) for finding in result["findings"]]


def chain(first, step, length):
    return "\n".join([first, *(step.format(n=n, m=n - 1) for n in range(1, length + 1))])
