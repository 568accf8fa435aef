"""File names as text. They are UTF-8 whatever the locale, and any other byte is spelled `\\xe9`."""

from snapsize.errors import CannotMeasure


class Names:
    def __init__(self, spelled: dict[str, bytes]) -> None:
        self.spelled = spelled

    def text(self, raw: bytes) -> str:
        path = raw.decode(errors="backslashreplace")
        if "\\x" in path:
            for part, raw_part in zip(path.split("/"), raw.split(b"/"), strict=True):
                if self.spelled.setdefault(part, raw_part) != raw_part:
                    raise CannotMeasure(
                        f"{path}: two names are spelled alike; rename the one that is not UTF-8"
                    )
        return path

    def records(self, output: bytes) -> list[str]:
        """Split what git prints under `-z`. A path may follow a tab-ended header."""
        text = output.decode(errors="backslashreplace")
        if "\\x" in text:
            for record in output.split(b"\0"):
                self.text(record)
                self.text(record.partition(b"\t")[2])
        return text.split("\0")[:-1]

    def raw(self, path: str) -> bytes:
        if "\\x" in path:
            return b"/".join(self.spelled.get(part) or _encode(part) for part in path.split("/"))
        return _encode(path)

    def raw_all(self, prefix: bytes, paths: list[str]) -> list[bytes]:
        """For paths that came from `text` or `records`."""
        return [prefix + raw for raw in map(self.raw if self.spelled else str.encode, paths)]


def _encode(text: str) -> bytes:
    return text.encode(errors="surrogatepass")
