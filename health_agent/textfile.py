"""Read and write text files the way Windows programs save them."""

import codecs
import os
from pathlib import Path

from health_agent.errors import HealthAgentError, UsageError
from health_agent.units import size


def decode(raw: bytes) -> str:
    """Text from UTF-8 or UTF-16, with or without a BOM, or from the western ANSI code page."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return raw.decode("utf-16")
    if b"\0" in raw[:2]:
        return raw.decode("utf-16-be" if raw[0] == 0 else "utf-16-le")
    try:
        return raw.decode("utf-8-sig")
    except UnicodeDecodeError:
        return raw.decode("cp1252")


def read_text(path: Path, limit: int) -> str:
    """The file's text with `\\n` line ends. A file of more than `limit` bytes is refused."""
    try:
        with path.open("rb") as file:
            raw = file.read(limit + 1)
    except OSError as error:
        raise UsageError(f"Cannot read {path}: {error.strerror}. Check the path.") from error
    if len(raw) > limit:
        raise UsageError(
            f"{path} is larger than the limit of {size(limit)}. Check that it is the right file."
        )
    try:
        return decode(raw).replace("\r\n", "\n")
    except UnicodeDecodeError as error:
        raise UsageError(f"{path} is not readable text. Save it again as UTF-8.") from error


def write_text(path: Path, text: str, *, encoding: str = "utf-8", newline: str = "\n") -> None:
    """Replace the file in one step, so that a failed write leaves the old one whole."""
    draft = path.parent / f".{path.name}.{os.getpid()}.tmp"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.write_text(text, encoding=encoding, newline=newline)
            draft.replace(path)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise HealthAgentError(
            f"Cannot write {path}: {error.strerror}. Free some space or choose another folder."
        ) from error
