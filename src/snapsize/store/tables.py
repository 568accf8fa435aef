"""One project's cache file: named tables, each decoded when it is first used."""

import os
from collections.abc import Collection
from typing import Any, Generic, TypeVar

from msgspec import Raw, msgpack

from snapsize.store import folder

Key = TypeVar("Key")
Value = TypeVar("Value")

SPARE_ROWS = 2_000


class Table(Generic[Key, Value]):
    def __init__(self, rows: dict[Key, Value]) -> None:
        self.rows = rows
        self.used: set[Key] = set()
        self.changed = False

    def get(self, key: Key) -> Value | None:
        self.used.add(key)
        return self.rows.get(key)

    def put(self, key: Key, value: Value) -> None:
        self.used.add(key)
        self.rows[key] = value
        self.changed = True

    def keep(self, keys: Collection[Key]) -> None:
        self.rows = {key: value for key, value in self.rows.items() if key in keys}


class Tables:
    def __init__(self, root: str, stamp: bytes | None) -> None:
        """With no stamp, nothing is read or saved."""
        self._stamp = stamp or b""
        self._path = folder.location(os.fsencode(root), ".results") if stamp else None
        self._open: dict[str, Table[Any, Any]] = {}
        content = self._path and folder.load(self._path, self._stamp)
        self._encoded = msgpack.decode(content, type=dict[str, Raw]) if content else {}

    def table(self, name: str, shape: type[dict[Key, Value]]) -> Table[Key, Value]:
        if name not in self._open:
            encoded = self._encoded.get(name)
            self._open[name] = Table({} if encoded is None else msgpack.decode(encoded, type=shape))
        return self._open[name]

    def save(self) -> None:
        changed = {name: table for name, table in self._open.items() if table.changed}
        if self._path is None or not changed:
            return
        for table in changed.values():
            if len(table.rows) > 2 * len(table.used) + SPARE_ROWS:
                table.keep(table.used)
        body = msgpack.encode(self._encoded | {name: table.rows for name, table in changed.items()})
        if len(body) > folder.FILE_BYTES:
            for table in self._open.values():
                table.keep(table.used)
            body = msgpack.encode({name: table.rows for name, table in self._open.items()})
        folder.save(self._path, self._stamp, body)
