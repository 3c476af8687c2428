"""What an agent tells its console. Code that has no agent can send these too."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from health_agent.framework.calls import ToolCall, ToolResult
from health_agent.framework.result import Result

ThoughtKind = Literal["finding", "decision", "thinking", "goal"]


class State(StrEnum):
    PLANNING = "planning"
    EXECUTING_PLAN = "executing_plan"
    DIRECT_EXECUTION = "direct_execution"
    ERROR_RECOVERY = "error_recovery"
    COMPLETION = "completion"


@dataclass(frozen=True)
class StateChanged:
    state: State


@dataclass(frozen=True)
class Thought:
    """A sentence of reasoning, without its label."""

    text: str
    kind: ThoughtKind = "thinking"


@dataclass(frozen=True)
class Planned:
    calls: tuple[ToolCall, ...]


@dataclass(frozen=True)
class ToolStarted:
    call: ToolCall
    step: int
    limit: int


@dataclass(frozen=True)
class ToolFinished:
    result: ToolResult


@dataclass(frozen=True)
class Notice:
    text: str
    warning: bool = False


@dataclass(frozen=True)
class Rejected:
    """A sentence failed the check. Its text appears only in a `Debug` event."""

    part: Literal["thought", "answer"]


@dataclass(frozen=True)
class AnswerText:
    """A checked sentence of an answer that is being streamed, with the space after it."""

    text: str


@dataclass(frozen=True)
class Answer:
    """The whole answer. It replaces any `AnswerText` before it."""

    text: str


@dataclass(frozen=True)
class Finished:
    result: Result


@dataclass(frozen=True)
class Debug:
    """Unchecked detail, sent only under `debug` or `show_prompts`."""

    label: str
    text: str


Event = (
    StateChanged
    | Thought
    | Planned
    | ToolStarted
    | ToolFinished
    | Notice
    | Rejected
    | AnswerText
    | Answer
    | Finished
    | Debug
)
