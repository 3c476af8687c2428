"""Keep untrusted text harmless: no escape codes, no direction tricks, no secrets."""

import re

_ESCAPE_SEQUENCE = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\))")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0b-\x1f\x7f-\x9f\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufeff]"
)

_SECRET_NAME = r"(?:pass(?:word|wd|phrase)?|pwd|secret|token|credentials?|auth|sig|key)"
_VALUE = r"""(?:"[^"]*"|'[^']*'|[^\s"';&]+)"""
_SECRETS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"(\bBearer\s+|\bAuthorization:\s*Basic\s+)[\w.~+/=-]{8,}",
        rf"""({_SECRET_NAME}["']?\s?[=:]\s?){_VALUE}""",
        rf"((?<!\S)(?:--?|/)[\w-]{{0,40}}{_SECRET_NAME}\s+)(?!-){_VALUE}",
        r"(://[^\s/:@]{1,200}:)[^\s/]{1,200}(?=@)",
        r"((?<!\S)(?:-u|--user)\s+[^\s:]{1,200}:)\S+",
        r"(\bmysql\w*(?:\.exe)?\b.{0,200}?\s-p)\S+",
        r"()\b(?:sk-|gh[pousr]_|github_pat_|xox[abprs]-|hf_|AKIA|eyJ)[\w.-]{16,}",
    )
]


def printable(text: str) -> str:
    """The text without anything a terminal would obey. Line breaks and tabs stay."""
    return _INVISIBLE.sub("", _ESCAPE_SEQUENCE.sub("", text))


def one_line(text: str, limit: int | None = None) -> str:
    """Printable text on a single line, cut to `limit` characters."""
    line = " ".join(printable(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 3].rstrip() + "..."


def mask_secrets(text: str) -> str:
    """A command line or message with its passwords, tokens and keys replaced by `***`."""
    for pattern in _SECRETS:
        text = pattern.sub(r"\1***", text)
    return text
