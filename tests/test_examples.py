"""Each example runs as its docstring says."""

import re
import runpy
import sys
from pathlib import Path

import pytest

from tests.support.agents import PNG, UnrulyServer, eventually
from tests.support.model_server import ModelServer, answer, call, prompt_text

ROOT = Path(__file__).parents[1]


@pytest.fixture
def example(monkeypatch, capsys):
    def run(path, url, *arguments):
        monkeypatch.setenv("LEMONADE_BASE_URL", url)
        monkeypatch.setattr(sys, "argv", [str(path), *map(str, arguments)])
        status = 0
        try:
            runpy.run_path(str(ROOT / "examples" / path), run_name="__main__")
        except SystemExit as stop:
            status = stop.code
        return status, capsys.readouterr().out

    return run


def test_minimal_agent(example):
    with ModelServer([call("free_space"), answer("There is room.")]) as server:
        status, output = example("minimal_agent.py", server.url)
    assert not status
    assert "There is room." in output
    assert "GB is free." in prompt_text(server.requests[1])


@pytest.mark.heavy
@pytest.mark.parametrize("flags", [[], ["--stream"]], ids=["whole", "streamed"])
def test_minimal_agent_calls_its_tool_on_a_real_model(example, llama_server, flags):
    status, output = example("minimal_agent.py", llama_server, *flags)
    assert re.search(r"\] free_space\n.* GB is free\.", output), output
    assert not status, output


def test_mcp_agent(example, tmp_path):
    mcp = UnrulyServer(tmp_path)
    command = [sys.executable, *mcp.config()["args"]]
    with ModelServer([call("mcp_server_echo", text="hello"), answer("It echoes.")]) as server:
        status, _ = example("mcp_agent.py", server.url, "Echo?", *command)
    assert not status
    assert server.requests[1]["messages"][-1]["content"].endswith(":\nhello")
    eventually(lambda: not mcp.running)


def test_tool_policies_with_no_terminal(example):
    with ModelServer([]) as server:
        _, output = example("tool_policies.py", server.url)
    assert re.findall(r": (ok|failed|refused)\.", output) == ["ok", "failed", "refused", "refused"]
    assert "Notes left: shopping, ideas" in output
    assert server.requests == []


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_tool_policies_at_a_terminal():
    import pexpect

    script = str(ROOT / "examples" / "tool_policies.py")
    with pexpect.spawn(sys.executable, [script], timeout=60) as terminal:
        terminal.expect_exact("name: shopping")
        terminal.expect_exact("[y/N]")
        terminal.sendline("y")
        terminal.expect_exact("Notes left: ideas")


def test_vision(example, tmp_path):
    picture = tmp_path / "dialog.png"
    picture.write_bytes(PNG)
    with ModelServer(["An error dialog."]) as server:
        status, output = example("vision.py", server.url, picture)
        complaint, _ = example("vision.py", server.url, tmp_path / "missing.png")
    assert not status
    assert "An error dialog." in output
    assert "data:image/png" in str(server.requests[0])
    assert "Cannot read" in complaint


def test_the_agent_in_the_manual(example, tmp_path):
    manual = (ROOT / "docs" / "writing-an-agent.md").read_text(encoding="utf-8")
    script = tmp_path / "manual.py"
    script.write_text(re.search(r"```python\n(.*?)```", manual, re.DOTALL)[1])
    with ModelServer([call("free_space", unit="MB"), answer("There is room.")]) as server:
        _, output = example(script, server.url)
    assert " MB is free." in output
    assert output.endswith("completed\n")
