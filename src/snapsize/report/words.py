"""Phrases that several formats share."""

from snapsize.model.recording import Recording


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def size(recording: Recording) -> str:
    if recording.lines is not None:
        return f"{count(recording.lines, 'line')}, {count(recording.bytes, 'byte')}"
    if recording.kind == "binary":
        return count(recording.bytes, "byte")
    return f"at least {count(recording.at_least, 'line')}" if recording.at_least else "not measurable"
