from enum import Enum
from pathlib import Path
from typing import Literal

import jsonschema
import pytest

from health_agent import Agent, ToolCall, tool
from health_agent.framework.schemas import outline, reply_schema
from health_agent.framework.tools import Tool, ToolRegistry
from tests.support.model_server import answer, call, plan


class Order(Enum):
    NAME = "name"
    SIZE = "size"


def files(
    folder: Path,
    unit: Literal["GB", "MB"] = "GB",
    order: Order = Order.NAME,
    limit: int | None = None,
    tags: tuple[str, ...] = (),
):
    """List the files
    in a folder.

    Only the first paragraph is for the model.
    """
    return {"name": folder.name, "order": order, "limit": limit}


@pytest.fixture
def tools():
    registry = ToolRegistry()
    registry.register(files)
    return registry


def run(tools, name, **arguments):
    return tools.execute(ToolCall(name, arguments), confirm=lambda call: True)


def test_a_tool_is_listed_on_one_line(tools):
    assert tools.find("files").listing == (
        "files(folder, unit?: GB|MB, order?: name|size, limit?: int, tags?: [str]): "
        "List the files in a folder."
    )


def test_arguments_arrive_as_their_annotated_types(tools):
    result = run(tools, "files", folder="a/é", order="size")
    assert result.text == '{"name":"é","order":"size","limit":null}'


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ({}, "'folder' is a required property"),
        ({"folder": 1}, "folder: 1 is not of type 'string'"),
        ({"folder": "a", "unit": "KB"}, "unit: 'KB' is not one of"),
        ({"folder": "a", "force": True}, "'force' was unexpected"),
    ],
)
def test_wrong_arguments_are_explained(tools, arguments, complaint):
    result = run(tools, "files", **arguments)
    assert result.status == "failed"
    assert complaint in result.text
    assert "Use files(folder" in result.text


def test_names_resolve_only_when_there_is_one_match(tools):
    for name in ("mcp_a_Shell", "mcp_a_read", "mcp_b_read"):
        tools.register(lambda: "ran", name=name)
    assert tools.find("FILES").name == "files"
    assert tools.find("shell").name == "mcp_a_Shell"
    assert "Closest: mcp_b_read, mcp_a_read" in run(tools, "read").text


def test_a_denied_tool_is_neither_offered_nor_run(tools):
    tools.register(lambda: pytest.fail("ran"), name="wipe", policy="deny")
    assert [each.name for each in tools.offered] == ["files"]
    assert run(tools, "wipe").status == "refused"


def test_a_bug_in_a_tool_is_a_failed_result(tools):
    tools.register(lambda: 1 / 0, name="bug")
    assert run(tools, "bug").text == "ZeroDivisionError: division by zero"


def test_mistakes_in_registering_raise(tools):
    with pytest.raises(ValueError, match="already"):
        tools.register(files)
    with pytest.raises(ValueError, match="allow, confirm or deny"):
        tools.register(files, name="other", policy="Confirm")


def test_marked_functions_and_methods_keep_their_options():
    @tool(name="renamed", policy="confirm")
    def free() -> None: ...

    class Mine(Agent):
        @tool
        def by_hand(self) -> None: ...

        @tool
        def by_itself(self) -> None: ...

        def register_tools(self):
            self.tools.register(free)
            self.tools.register(self.by_hand, policy="deny")

    policies = {each.name: each.policy for each in Mine().tools}
    assert policies == {"renamed": "confirm", "by_hand": "deny", "by_itself": "allow"}


def test_a_foreign_schema_is_reduced_to_what_servers_accept():
    node = {"type": "object", "properties": {"child": {"$ref": "#/$defs/Node"}}}
    text = {"type": "string", "maxLength": 5000, "pattern": "(?=x)"}
    schema = {"properties": {"text": text, "tree": node, "any": True}, "$defs": {"Node": node}}
    reduced = outline(schema)
    assert reduced["properties"]["text"] == {"type": "string"}
    assert "$ref" not in str(reduced)
    assert Tool("t", "", schema, print).listing.startswith("t(text?, tree?: {child?:")


def test_the_reply_schema_admits_exactly_what_is_allowed(tools):
    parameters = {"files": tools.find("files").parameters}
    why = "FINDING: It is full. DECISION: Look."
    good = call("files", why, folder="a")
    replies = [answer("Yes.", why), good, plan(good, thought=why), {"thought": why}]
    replies += [call("files", why), call("other", why), answer("Yes.", "No labels.")]

    def admitted(*arguments, **options):
        validator = jsonschema.Draft202012Validator(reply_schema(*arguments, **options))
        return list(filter(validator.is_valid, replies))

    assert admitted(parameters, may_plan=True, may_pass=True) == replies[:4]
    assert admitted(parameters, may_plan=False, may_pass=False) == replies[:2]
    assert admitted({}, may_plan=True, may_pass=False) == replies[:1]
