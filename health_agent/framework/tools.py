"""Tools: typed functions that a model may call, each under a policy."""

import difflib
import inspect
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, TypeVar, Unpack, cast, get_args, overload

import jsonschema
from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python
from referencing import Registry

from health_agent.errors import HealthAgentError
from health_agent.framework import background
from health_agent.framework.calls import ToolCall, ToolError, ToolRefusedError, ToolResult, as_text
from health_agent.framework.schemas import Schema, signature
from health_agent.text import one_line

Policy = Literal["allow", "confirm", "deny"]
Function = TypeVar("Function", bound=Callable[..., Any])

_MARK = "__tool_options__"


class ToolOptions(TypedDict, total=False):
    name: str | None
    description: str | None
    policy: Policy
    changes: bool
    hidden: bool


@dataclass(frozen=True)
class Tool:
    """`changes` marks a tool with side effects. A `hidden` one runs only in the initial plan."""

    name: str
    description: str
    parameters: Schema
    run: Callable[[Mapping[str, Any]], object]
    policy: Policy = "allow"
    changes: bool = False
    hidden: bool = False

    def __post_init__(self) -> None:
        if self.policy not in get_args(Policy):
            raise ValueError(f"The policy of {self.name} must be allow, confirm or deny.")

    @property
    def harmless(self) -> bool:
        return self.policy == "allow" and not self.changes

    @property
    def listing(self) -> str:
        return f"{self.name}({signature(self.parameters)}): {self.description}".removesuffix(": ")


@overload
def tool(function: Function, /) -> Function: ...
@overload
def tool(**options: Unpack[ToolOptions]) -> Callable[[Function], Function]: ...
def tool(function: Any = None, /, **options: Unpack[ToolOptions]) -> Any:
    """Mark a function as a tool. An agent registers its own marked methods by itself."""

    def mark(function: Function) -> Function:
        setattr(function, _MARK, options)
        return function

    return mark if function is None else mark(function)


class ToolRegistry:
    def __init__(self) -> None:
        self._tools: dict[str, Tool] = {}
        self._functions: list[Callable[..., Any]] = []

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())

    def __contains__(self, name: str) -> bool:
        return name in self._tools

    @property
    def offered(self) -> list[Tool]:
        """The tools that the model is told about."""
        return [tool for tool in self if tool.policy != "deny" and not tool.hidden]

    def add(self, tool: Tool) -> None:
        if tool.name in self:
            raise ValueError(f"There is already a tool called {tool.name}.")
        self._tools[tool.name] = tool

    def register(self, function: Function, **options: Unpack[ToolOptions]) -> Function:
        """Add a plain or async function. Its annotations and docstring describe it."""
        chosen: dict[str, Any] = {**getattr(function, _MARK, {}), **options}
        name = chosen.pop("name", None) or function.__name__
        summary = (inspect.getdoc(function) or "").partition("\n\n")[0]
        description = one_line(chosen.pop("description", None) or summary)
        adapter = TypeAdapter[object](cast(Any, function))
        # Validating arguments against a function converts them to its types, then calls it.
        self.add(Tool(name, description, adapter.json_schema(), adapter.validate_python, **chosen))
        self._functions.append(function)
        return function

    def register_marked(self, owner: object) -> None:
        """Register the `@tool` methods of `owner` that are not registered yet."""
        for name, _ in inspect.getmembers(type(owner), lambda member: hasattr(member, _MARK)):
            if (method := getattr(owner, name)) not in self._functions:
                self.register(method)

    def find(self, name: str, *, hidden: bool = False) -> Tool | None:
        """The tool of that name, or the only one that matches without case or prefix."""
        tools = [tool for tool in self if hidden or not tool.hidden]
        for matches in (
            [tool for tool in tools if tool.name == name],
            [tool for tool in tools if tool.name.lower() == name.lower()],
            [tool for tool in tools if tool.name.lower().endswith(f"_{name.lower()}")],
        ):
            if len(matches) == 1:
                return matches[0]
        return None

    def execute(
        self, call: ToolCall, confirm: Callable[[ToolCall], bool], *, hidden: bool = False
    ) -> ToolResult:
        """Resolve, validate, confirm and run. Whatever goes wrong becomes the result."""
        try:
            tool = self.find(call.name, hidden=hidden)
            if tool is None:
                raise ToolError(self._not_found(call.name))
            if tool.policy == "deny":
                raise ToolRefusedError(f"{tool.name} is not allowed.")
            _validate(tool, call.arguments)
            if tool.policy == "confirm" and not confirm(ToolCall(tool.name, call.arguments)):
                raise ToolRefusedError("The user did not allow this, so it was not run.")
            background.checkpoint()
            value = tool.run(dict(call.arguments))
            if inspect.iscoroutine(value):
                value = background.run(value)
            return ToolResult(call, _result_text(value))
        except ToolRefusedError as refusal:
            return ToolResult(call, str(refusal), "refused")
        except HealthAgentError as error:
            return ToolResult(call, str(error), "failed")
        except Exception as error:
            return ToolResult(call, f"{type(error).__name__}: {error}", "failed")

    def _not_found(self, name: str) -> str:
        names = [tool.name for tool in self.offered]
        closest = difflib.get_close_matches(name[:80], names, n=5, cutoff=0)
        hint = f" Closest: {', '.join(closest)}." if closest else ""
        return f"There is no tool called {one_line(name, 80)}.{hint}"


def _validate(tool: Tool, arguments: Mapping[str, Any]) -> None:
    dialect = jsonschema.validators.validator_for(tool.parameters)
    # An empty registry: a schema from an MCP server must not make us fetch a URL.
    validator = dialect(tool.parameters, registry=Registry())
    if error := jsonschema.exceptions.best_match(validator.iter_errors(dict(arguments))):
        where = "".join(f"{part}: " for part in error.absolute_path)
        usage = f"{tool.name}({signature(tool.parameters)})"
        raise ToolError(f"Wrong arguments. {where}{one_line(error.message, 200)}. Use {usage}.")


def _result_text(value: object) -> str:
    return "Done." if value is None else as_text(to_jsonable_python(value, fallback=str))
