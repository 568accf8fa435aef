"""Find imports in Python bytes without a parse. Text that only looks like one is found too."""

import re
from collections.abc import Iterator

_BRACKETED = rb"\(((?:[^()#]++|#.*+)*+)\)"
_TO_LINE_END = rb"((?:[^\n#;\\]++|\\\r?\n)*+)"
_KEYWORD = re.compile(rb"import(?<!\wimport)(?!\w)[ \t]*+(?:%b|%b)" % (_BRACKETED, _TO_LINE_END))
_FROM = re.compile(rb"(?:\A|[\s:;\xbf])from[ \t]*([\w.\x80-\xff]+)[\s\\]*\Z")
_NAME = re.compile(rb"#.*|([\w.\x80-\xff]+)(?:[\s\\]+as[\s\\]+[\w\x80-\xff]+)?")
_CALL = re.compile(rb"""import(?:orskip|_module)\(\s*(?:\w+\s*=\s*)?["']([\w.\x80-\xff]+)["']""")
_LONGEST_MODULE = 300
STAR = "*"


def imports(data: bytes) -> Iterator[tuple[str, str | None, int]]:
    """Each module, the name that is taken from it if any, and the offset of what is bound."""
    for call in _CALL.finditer(data):
        yield call[1].decode(errors="replace"), None, call.start(1)
    for statement in _KEYWORD.finditer(data):
        at = statement.start()
        # A backslash may carry the module's name over from the line before.
        reach = data.rfind(b"\n", max(at - _LONGEST_MODULE, 0), at)
        if reach > 0 and data[reach - 1 : reach] in (b"\\", b"\r"):
            reach = data.rfind(b"\n", max(at - _LONGEST_MODULE, 0), reach)
        origin = _FROM.search(data[max(reach, at - _LONGEST_MODULE, 0) : at])
        module = origin[1].decode(errors="replace") if origin else None
        if module is not None and statement[0].rstrip().endswith(b"*"):
            yield module, STAR, at
            continue
        for found in _NAME.finditer(data, *statement.span(1 if statement[1] is not None else 2)):
            if found[1]:
                name = found[1].decode(errors="replace")
                yield (name, None, found.start()) if module is None else (module, name, found.start())


def submodule(module: str, name: str) -> str:
    return module + name if module.endswith(".") else f"{module}.{name}"
