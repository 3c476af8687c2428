"""Where an agent's events go, and who answers its requests for consent."""

import json
import sys
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import IO

from health_agent.framework import events
from health_agent.framework.calls import ToolCall
from health_agent.text import one_line, printable


class OutputHandler:
    """Override what you need. Every method is called on the thread that asked the question."""

    def handle(self, event: events.Event) -> None:
        """Show or record one event."""

    def confirm(self, call: ToolCall) -> bool:
        """Whether this one call may run."""
        return False

    def waiting(self, label: str) -> AbstractContextManager[None]:
        """Surrounds slow work, for a spinner."""
        return nullcontext()

    def paused(self) -> AbstractContextManager[None]:
        """Surrounds code that needs the terminal to itself, such as a tool that prompts."""
        return nullcontext()


class SilentConsole(OutputHandler):
    """Shows nothing and allows nothing that needs consent."""


class TerminalConsole(OutputHandler):
    """A plain, complete log with no colour or animation."""

    def __init__(self, file: IO[str] | None = None) -> None:
        self._file = file or sys.stdout
        self._streamed = ""

    def handle(self, event: events.Event) -> None:
        streamed, self._streamed = self._streamed, ""
        match event:
            case events.AnswerText(text):
                self._streamed = streamed + text
                self._write(f"[answer] {text.strip()}")
            case events.Answer(text):
                if text.strip() != streamed.strip():
                    self._write(f"[answer] {text}")
            case events.StateChanged(events.State.COMPLETION):
                self._streamed = streamed
            case _:
                self._write(_log_line(event))

    def confirm(self, call: ToolCall) -> bool:
        return ask_consent(call, self._file, self._write)

    def _write(self, text: str, end: str = "\n") -> None:
        print(encodable(printable(text), self._file), end=end, file=self._file, flush=True)


def _log_line(event: events.Event) -> str:
    match event:
        case events.StateChanged(state):
            return f"[state] {state}"
        case events.Thought(text, label) | events.Debug(label, text):
            return f"[{label}] {text}"
        case events.Planned(calls):
            return f"[plan] {' -> '.join(one_line(call.name) for call in calls)}"
        case events.ToolStarted(call, step, limit):
            return f"[step {step}/{limit}] {one_line(str(call))}"
        case events.ToolFinished(result):
            return f"[{result.status}] {result.text}"
        case events.Notice(text, warning):
            return f"[{'warning' if warning else 'note'}] {text}"
        case events.Rejected(part):
            return f"[rejected] A sentence of the {part} did not pass the check."
        case events.Finished(result):
            return f"[{result.status}] {result.steps_taken} of {result.steps_limit} steps"
    raise ValueError(event)


def encodable(text: str, file: IO[str], errors: str = "replace") -> str:
    """Text that the file can take. A pipe on Windows is often cp1252."""
    encoding = getattr(file, "encoding", None) or "utf-8"
    return text.encode(encoding, errors).decode(encoding)


def ask_consent(call: ToolCall, screen: IO[str], write: Callable[[str, str], None]) -> bool:
    """Show the whole call and ask. With nobody at a terminal to see it, the answer is no."""
    if not (sys.stdin and sys.stdin.isatty() and screen.isatty()):
        return False
    lines = [f"{_visible(call.name)} needs your permission."]
    for name, value in call.arguments.items():
        text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        first, *others = map(_visible, text.split("\n"))
        lines += [f"  {_visible(name)}: {first}", *(f"    {line}" for line in others)]
    write(encodable("\n".join(lines), screen, "backslashreplace"), "\n")
    write("Allow it once? [y/N] ", "")
    return sys.stdin.readline().strip().lower() in ("y", "yes")


def _visible(text: str) -> str:
    """Hidden characters are spelled out, not dropped: the user approves exactly what will run."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)
