import io

import pytest
from rich.cells import cell_len
from rich.console import Console

from health_agent import Agent, AgentConfig, CleanConsole, TerminalConsole, ToolCall, events
from health_agent.framework.calls import ToolResult
from tests.support.model_server import answer, call

HOSTILE = "[red]磁盘[/red]\x1b[2J\x1b]0;title\x07 C:\\notepad.exe " + "long" * 60
CALL = ToolCall(HOSTILE, {"path": HOSTILE})
EVENTS = [
    events.Planned((CALL, CALL)),
    events.ToolStarted(CALL, 1, 75),
    events.ToolFinished(ToolResult(CALL, f"{HOSTILE}\n\n" * 9)),
    events.ToolFinished(ToolResult(CALL, HOSTILE, "failed")),
    events.Thought(HOSTILE, "finding"),
    events.Notice(HOSTILE),
    events.Debug("reply", HOSTILE),
    events.Answer(f"{HOSTILE}\n\n- {HOSTILE}"),
]


class Screen(io.StringIO):
    def isatty(self):
        return True


def clean(file, width=60, **options):
    return CleanConsole(Console(file=file, width=width, legacy_windows=False, **options))


def shown(*sequence, **options):
    file = io.StringIO()
    console = clean(file, **options)
    with console.waiting("Thinking"):
        for event in sequence:
            console.handle(event)
    return file.getvalue()


def test_a_whole_run(scripted, streaming):
    thought = "FINDING: The disk is suspect. It is nearly out of space. DECISION: Measure it."
    text = "It has **only 9.4 GB**. Act now.\n\n1. Empty the recycle bin, which holds most of it."
    agent, _ = scripted([call("disk", thought), answer(text)], streaming=streaming)
    agent.console = clean(file := io.StringIO(), width=50)
    tokens = agent.process_query("Why?").usage.total_tokens
    assert file.getvalue().splitlines() == [
        "",
        "  FINDING   The disk is suspect. It is nearly",
        "            out of space.",
        "  DECISION  Measure it.",
        "",
        "  [1/20] disk",
        '  │ C:\\ has "9.4 GB" free',
        "",
        "  Conclusion ───────────────────────────────────",
        "  It has only 9.4 GB. Act now.",
        "",
        "  1. Empty the recycle bin, which holds most of",
        "     it.",
        "",
        f"  2 steps, 2 model calls, {tokens} tokens",
    ]


@pytest.mark.parametrize("width", [40, 80, 200])
def test_untrusted_text_stays_text_and_fits(width):
    text = shown(*EVENTS, width=width)
    assert max(map(cell_len, text.splitlines())) <= min(width, 100)
    assert "\x1b" not in text
    assert all(part in text for part in ("[red]磁盘[/red]", "C:\\notepad.exe", "and 3 more lines"))


@pytest.mark.parametrize("make", [clean, TerminalConsole])
def test_a_cp1252_pipe(make):
    pipe = io.TextIOWrapper(io.BytesIO(), encoding="cp1252", write_through=True)
    console = make(pipe)
    for event in EVENTS:
        console.handle(event)
    assert b"[red]??[/red] C:\\notepad.exe" in pipe.buffer.getvalue()
    assert b"???" not in pipe.buffer.getvalue(), "our own decoration must be plain"


def test_findings_are_green_and_decisions_yellow_unless_colour_is_off(monkeypatch):
    thoughts = events.Thought("a", "finding"), events.Thought("b", "decision")
    terminal = {"force_terminal": True, "color_system": "standard"}
    monkeypatch.delenv("NO_COLOR", raising=False)
    assert all(part in shown(*thoughts, **terminal) for part in ("32mFINDING", "33mDECISION"))
    monkeypatch.setenv("NO_COLOR", "1")
    assert "32m" not in shown(*thoughts, **terminal)


def test_a_streamed_answer_that_does_not_stand_is_withdrawn():
    text = shown(events.AnswerText("First. "), events.Rejected("answer"), events.Answer("Second."))
    assert text.index("First.") < text.index("withdrawn") < text.index("Second.")


def test_a_pause_takes_the_spinner_off_the_screen(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    console = clean(screen := Screen(), force_terminal=True, force_interactive=True)
    hide_cursor, show_cursor = "\x1b[?25l", "\x1b[?25h"

    def spinning():
        return screen.getvalue().count(hide_cursor) > screen.getvalue().count(show_cursor)

    with console.waiting("Working"):
        assert spinning()
        with console.paused():
            assert not spinning()
        assert spinning()
    assert not spinning()


def test_the_terminal_console_logs_everything_once(scripted, streaming):
    agent, _ = scripted([call("broken", "FINDING: Odd."), "It is off."], streaming=streaming)
    agent.console = TerminalConsole(file := io.StringIO())
    agent.process_query("Why?")
    log = file.getvalue()
    for line in ("[finding] Odd.", "[failed] The sensor", "error_recovery", "[answer] It is off."):
        assert log.count(line) == 1


def test_silent_mode(capsys):
    console = Agent(AgentConfig(silent_mode=True)).console
    console.handle(events.Answer("Hello"))
    assert (console.confirm(CALL), capsys.readouterr().out) == (False, "")


@pytest.mark.parametrize("make", [clean, TerminalConsole])
@pytest.mark.parametrize(
    ("keyboard", "screen", "typed", "allowed"),
    [
        (Screen, Screen, "y\n", True),
        (Screen, Screen, "\n", False),
        (Screen, Screen, "always\n", False),
        (Screen, Screen, "", False),
        (io.StringIO, Screen, "y\n", False),
        (Screen, io.StringIO, "y\n", False),
    ],
)
def test_consent_needs_a_yes_at_a_terminal(monkeypatch, make, keyboard, screen, typed, allowed):
    monkeypatch.setattr("sys.stdin", keyboard(typed))
    assert make(screen()).confirm(ToolCall("stop")) is allowed


def test_consent_shows_every_character(monkeypatch):
    monkeypatch.setattr("sys.stdin", Screen("n\n"))
    command = "x" * 5000 + "\r\x1b[2K\u202e\nRemove-Item C:\\a"
    clean(screen := Screen(), color_system=None).confirm(ToolCall("shell", {"command": command}))
    assert "x" * 5000 + "\\r\\x1b[2K\\u202e\n      Remove-Item C:\\a\n" in screen.getvalue()
