"""The console for people: findings in green, decisions in yellow, previews and a spinner."""

import re
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass

from rich.console import Console, Group
from rich.live import Live
from rich.padding import Padding
from rich.spinner import Spinner
from rich.text import Text

from health_agent.framework import events
from health_agent.framework.calls import ToolCall, ToolResult, as_text
from health_agent.framework.console import OutputHandler, ask_consent, encodable
from health_agent.framework.result import Result
from health_agent.text import one_line, printable
from health_agent.units import count

_MAX_WIDTH = 100
_MARGIN = "  "
_LABEL_WIDTH = 10
_LABELS = {
    "finding": ("FINDING", "bold green"),
    "decision": ("DECISION", "bold yellow"),
    "thinking": ("Thinking", "dim"),
    "goal": ("Goal", "cyan"),
}
_EMPHASIS = re.compile(r"\*\*(?=\S)(.+?)\*\*|`([^`]+)`")
_BULLET = re.compile(r"\s*(?:[-*\u2022]|\d{1,2}[.)]) +|\s*")


@dataclass
class _Passage:
    """Text that may still grow. All but its last line is printed for good."""

    kind: str
    text: str = ""
    printed: int = 0


class CleanConsole(OutputHandler):
    def __init__(self, console: Console | None = None, *, preview_lines: int = 6) -> None:
        self.console = console or Console()
        self._preview_lines = preview_lines
        self._passage: _Passage | None = None
        self._streamed = ""
        self._said_once: set[events.Event] = set()
        self._block: str | None = None
        self._labels: list[str | None] = []
        self._live: Live | None = None

    def handle(self, event: events.Event) -> None:
        match event:
            case events.Thought(text, kind) if event not in self._said_once:
                if kind in ("goal", "thinking"):
                    self._said_once.add(event)
                self._extend(kind, f"{one_line(text)} ")
            case events.AnswerText(text):
                self._extend("answer", text)
                self._streamed += text
            case events.Answer(text):
                if text.strip() != self._streamed.strip():
                    self._withdraw()
                    self._extend("answer", text)
                self._settle()
                self._streamed = ""
                self._said_once.clear()
            case events.Thought() | events.StateChanged() | events.Rejected("thought"):
                pass
            case events.Debug(label, text):
                self._settle()
                self._print(self._wrap(f"[{label}]\n{text}", "dim"), "debug")
            case _:
                self._withdraw()
                self._show(event)

    def confirm(self, call: ToolCall) -> bool:
        def write(text: str, end: str) -> None:
            indented = Text(_MARGIN + text.replace("\n", f"\n{_MARGIN}"), "bold")
            self.console.print(indented, end=end, soft_wrap=True)

        with self.paused():
            return ask_consent(call, self.console.file, write)

    def waiting(self, label: str) -> AbstractContextManager[None]:
        return self._activity(label)

    def paused(self) -> AbstractContextManager[None]:
        return self._activity(None)

    def _show(self, event: events.Event) -> None:
        match event:
            case events.Planned(calls) if len(calls) > 1:
                names = self._glyph(" \u2192 ", " > ").join(one_line(call.name) for call in calls)
                self._print(self._labelled("Plan", "cyan", names), "plan")
            case events.ToolStarted(call, step, limit):
                self._block = self._block and "before a step"
                self._print(self._step(call, step, limit), "step")
            case events.ToolFinished(result):
                self._print(self._preview(result), "step")
            case events.Notice(text, warning):
                self._print(self._wrap(text, "yellow" if warning else "dim"), "notice")
            case events.Finished(result):
                self._print(self._wrap(_summary(result), "dim"), "summary")

    def _step(self, call: ToolCall, step: int, limit: int) -> list[Text]:
        values = "  ".join(f"{key}: {as_text(value)}" for key, value in call.arguments.items())
        heading = Text.assemble(
            (f"[{step}/{limit}] ", "dim"),
            (self._safe(one_line(call.name, 80)), "bold cyan"),
            (f"  {self._safe(one_line(values, 240))}", "dim"),
        )
        return self._hang(Text(), heading, indent=2)

    def _preview(self, result: ToolResult) -> list[Text]:
        bar = Text(self._glyph("\u2502 ", "| "), "dim")
        if result.status != "ok":
            label, style = ("Failed", "red") if result.status == "failed" else ("Not run", "yellow")
            message = f"{label}: {one_line(result.text[:2000], 300)}"
            return [bar + line for line in self._wrap(message, style, self._width - 2)]
        rows = [row for row in result.text.splitlines() if row.strip()]
        shown = rows[: self._preview_lines]
        lines = []
        for row in shown:
            line = Text(self._safe(row[:1000]).expandtabs(4).rstrip(), "dim")
            if line.cell_len > self._width - 2:
                line.truncate(self._width - 5)
                line.append("...")
            lines.append(bar + line)
        if shown and len(rows) > len(shown):
            lines.append(bar + Text(f"and {count(len(rows) - len(shown), 'more line')}", "dim"))
        return lines

    def _extend(self, kind: str, text: str) -> None:
        if self._passage is None or self._passage.kind != kind:
            self._settle()
            self._passage = _Passage(kind)
            if kind == "answer" and not self._streamed:
                rule = self._glyph("\u2500", "-") * (self._width - len("Conclusion "))
                self._print([Text.assemble(("Conclusion ", "bold"), (rule, "dim"))], "heading")
                self._block = "answer"
        self._passage.text += text
        if self._labels and self._labels[-1]:
            self._flush(self._passage, keep=1)
        else:
            self._settle()

    def _settle(self) -> None:
        if passage := self._passage:
            self._passage = None
            self._flush(passage, keep=0)

    def _withdraw(self) -> None:
        """Close the open passage. If it was part of an answer, say that it does not stand."""
        self._settle()
        if self._streamed:
            self._streamed = ""
            self._print(self._wrap("That answer was withdrawn.", "yellow"), "notice")

    def _flush(self, passage: _Passage, keep: int) -> None:
        lines = self._lines(passage)
        ready = lines[passage.printed : len(lines) - keep]
        passage.printed += len(ready)
        self._redraw()
        self._print(ready, "answer" if passage.kind == "answer" else "thought")

    def _lines(self, passage: _Passage) -> list[Text]:
        if passage.kind != "answer":
            return self._labelled(*_LABELS[passage.kind], passage.text.strip())
        lines = []
        for paragraph in self._safe(passage.text).expandtabs(4).strip().split("\n"):
            body = _BULLET.sub("", paragraph, count=1)
            bullet = paragraph.removesuffix(body)[-self._width // 2 :]
            lines += self._hang(Text(bullet), _emphasised(body), len(bullet))
        return lines

    def _labelled(self, label: str, style: str, text: str) -> list[Text]:
        lead = Text.assemble((label.ljust(_LABEL_WIDTH), style))
        return self._hang(lead, _emphasised(self._safe(text)), _LABEL_WIDTH)

    def _hang(self, lead: Text, body: Text, indent: int) -> list[Text]:
        first, *others = body.wrap(self.console, self._width - indent, overflow="fold")
        return [lead + first, *(Text(" " * indent) + line for line in others)]

    def _wrap(self, text: str, style: str, width: int | None = None) -> list[Text]:
        body = Text.assemble((self._safe(text), style))
        return list(body.wrap(self.console, width or self._width, overflow="fold"))

    def _print(self, lines: list[Text], block: str) -> None:
        """Print lines, after a blank one if they start another kind of block."""
        if not lines:
            return
        if self._block != block:
            self.console.print()
        self._block = block
        for line in lines:
            indented = Text(_MARGIN) + line
            indented.rstrip()
            self.console.print(indented, soft_wrap=True)

    @contextmanager
    def _activity(self, label: str | None) -> Iterator[None]:
        self._settle()
        self._labels.append(label)
        try:
            self._redraw()
            yield
        finally:
            self._labels.pop()
            self._settle()
            self._redraw()

    def _redraw(self) -> None:
        """Keep the spinner, and above it the line that is still growing, below all else."""
        label = self._labels[-1] if self._labels else None
        if label is None or not self.console.is_interactive:
            if self._live:
                self._live.stop()
                self._live = None
            return
        text = Text(self._safe(one_line(label)), "dim", no_wrap=True)
        spinner = Spinner(self._glyph("dots", "line"), text, style="cyan")
        growing = self._lines(self._passage)[-1:] if self._passage else []
        view = Padding(Group(*growing, spinner), (0, 0, 0, len(_MARGIN)), expand=False)
        if self._live is None:
            # What a tool prints goes above the spinner, but never from a pipe to the screen.
            self._live = Live(
                console=self.console,
                transient=True,
                refresh_per_second=8,
                redirect_stdout=sys.stdout.isatty(),
                redirect_stderr=sys.stderr.isatty(),
            )
            self._live.start()
        self._live.update(view)

    @property
    def _width(self) -> int:
        return max(min(self.console.width, _MAX_WIDTH) - 2 * len(_MARGIN), 2 * _LABEL_WIDTH)

    def _glyph(self, fancy: str, plain: str) -> str:
        return plain if self.console.options.ascii_only or self.console.legacy_windows else fancy

    def _safe(self, text: str) -> str:
        return encodable(printable(text), self.console.file)


def _emphasised(text: str) -> Text:
    """Bold and code spans only. Full Markdown would eat the backslashes in Windows paths."""
    styled, position = Text(), 0
    for span in _EMPHASIS.finditer(text):
        styled.append(text[position : span.start()])
        styled.append(span[1] or span[2], "bold" if span[1] else "cyan")
        position = span.end()
    return styled.append(text[position:])


def _summary(result: Result) -> str:
    parts = [count(result.steps_taken, "step")]
    if result.usage.model_calls:
        parts.append(count(result.usage.model_calls, "model call"))
        parts.append(count(result.usage.total_tokens, "token"))
    return ", ".join(parts)
