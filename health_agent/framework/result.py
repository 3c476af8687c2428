"""How a query ended."""

from dataclasses import dataclass
from typing import Any, Literal

Status = Literal[
    "completed",
    "step_limit",
    "tool_limit",
    "loop_detected",
    "refused",
    "rejected",
    "unreadable",
    "model_error",
    "cancelled",
]


class _Subscriptable:
    """Fields also read as keys, as in GAIA: `result["status"]`."""

    def __getitem__(self, key: str) -> Any:
        return vars(self)[key]


@dataclass(frozen=True)
class Usage(_Subscriptable):
    model_calls: int = 0
    prompt_tokens: int = 0
    completion_tokens: int = 0
    total_tokens: int = 0

    def plus_call(self, prompt_tokens: int, completion_tokens: int) -> "Usage":
        return Usage(
            self.model_calls + 1,
            self.prompt_tokens + prompt_tokens,
            self.completion_tokens + completion_tokens,
            self.total_tokens + prompt_tokens + completion_tokens,
        )


@dataclass(frozen=True)
class Result(_Subscriptable):
    """`completed` means that the text is the model's. Otherwise `reason` says why it is not."""

    result: str
    status: Status
    answered_by: Literal["model", "fallback"]
    reason: str
    steps_taken: int
    steps_limit: int
    usage: Usage
