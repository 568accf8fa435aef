"""Turn a result into bytes."""

from msgspec import Raw, msgpack, to_builtins


def packed(result: object) -> Raw:
    """Scanned code can make a string with a lone surrogate. UTF-8 cannot hold one, so it is spelled out."""
    try:
        return Raw(msgpack.encode(result))
    except UnicodeEncodeError:
        return Raw(msgpack.encode(_spelled_out(to_builtins(result, builtin_types=(bytes,)))))


def _spelled_out(value: object) -> object:
    if isinstance(value, str):
        return value.encode(errors="backslashreplace").decode()
    if isinstance(value, dict):
        return {_spelled_out(key): _spelled_out(each) for key, each in value.items()}
    return tuple(map(_spelled_out, value)) if isinstance(value, (list, tuple)) else value
