"""A request to run a tool, and what came of it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from health_agent.errors import HealthAgentError


class ToolError(HealthAgentError):
    """Raised by a tool that could not do its job. The model reads the message."""


class ToolRefusedError(ToolError):
    """Raised by a tool that asked the user itself and was told no. No more tools run."""


@dataclass(frozen=True)
class ToolCall:
    name: str
    arguments: Mapping[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        pairs = (f"{key}={as_text(value)}" for key, value in self.arguments.items())
        return f"{self.name}({', '.join(pairs)})" if self.arguments else self.name


@dataclass(frozen=True)
class ToolResult:
    call: ToolCall
    text: str
    status: Literal["ok", "failed", "refused"] = "ok"


def as_text(value: object) -> str:
    """A string as it is, and anything else as compact JSON."""
    if isinstance(value, str):
        return value
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
