"""Pass results from one call of a plan to the next, and notice a model that goes in circles."""

import json
import re
from collections.abc import Sequence
from typing import Any

from health_agent.framework.calls import ToolError, ToolResult

_REFERENCE = re.compile(r"\$(?:PREV|STEP_(\d{1,4}))((?:\.[^.\s]+)*)")


def substitute(value: Any, results: Sequence[ToolResult]) -> Any:
    """Replace each string that is exactly `$PREV.key` or `$STEP_n.key`, counting from 0."""
    if isinstance(value, dict):
        return {key: substitute(item, results) for key, item in value.items()}
    if isinstance(value, list):
        return [substitute(item, results) for item in value]
    if not isinstance(value, str) or not (reference := _REFERENCE.fullmatch(value)):
        return value
    try:
        found = _value_of(results[int(reference[1] or -1)])
        for key in reference[2].split(".")[1:]:
            found = found[int(key) if isinstance(found, list) else key]
    except (LookupError, TypeError, ValueError):
        raise ToolError(f"{value} is not in the plan's results. Pass the value itself.") from None
    return found


def _value_of(result: ToolResult) -> Any:
    if result.status != "ok":
        raise LookupError
    try:
        return json.loads(result.text)
    except ValueError:
        return result.text


def is_looping(items: Sequence[object], limit: int) -> bool:
    """Whether the last `limit` items or more are one item or cycle, such as A-B-A-B, repeated."""
    for period in range(1, len(items) // 2 + 1):
        span = max(limit, 2 * period)
        if len(items) >= span and items[-span:-period] == items[-span + period :]:
            return True
    return False
