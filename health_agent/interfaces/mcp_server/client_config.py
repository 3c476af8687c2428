"""How a client should start this installation's server."""

import json
import os
import re
import shlex
import sys

from health_agent import paths

NAME = "health-agent"
PRIVACY = (
    "Results go to the client's model, which usually runs in the cloud. They hold the names of "
    "this PC, its user, programs and folders, and command lines with their secrets masked."
)


def server_command(*, read_only: bool) -> list[str]:
    # -P: a client starts us in its project's folder, whose files must not be imported.
    command = [sys.executable, "-P", "-m", "health_agent", "mcp"]
    return [*command, "--read-only"] if read_only else command


def environment() -> dict[str, str]:
    """Clients pass on few variables, and the server must find the same settings and audit log."""
    return {"HEALTH_AGENT_HOME": str(paths.home())} if os.getenv("HEALTH_AGENT_HOME") else {}


def json_block(*, read_only: bool) -> str:
    program, *arguments = server_command(read_only=read_only)
    server = {"command": program, "args": arguments, "env": environment()}
    return json.dumps({"mcpServers": {NAME: server}}, indent=2)


def claude_line(*, read_only: bool) -> str:
    variables = [word for pair in environment().items() for word in ("--env", "=".join(pair))]
    # --env takes any number of values, so another option has to stand between it and the name.
    words = ["claude", "mcp", "add", *variables, "--scope", "user", NAME, "--"]
    quote = quote_for_windows if sys.platform == "win32" else shlex.quote
    return " ".join(map(quote, [*words, *server_command(read_only=read_only)]))


def quote_for_windows(word: str) -> str:
    """For cmd and PowerShell alike. PowerShell drops a bare `--` on its way to a script."""
    return word if word != "--" and re.fullmatch(r"[\w\\:.=-]+", word) else f'"{word}"'


def explanation(*, read_only: bool) -> str:
    consent = (
        "No tool can change this PC."
        if read_only
        else "Three tools end processes, and the client's permission prompt is your only "
        "confirmation. To leave them out, add --read-only."
    )
    return "\n\n".join(
        [
            "For Claude Code, run:",
            claude_line(read_only=read_only),
            "For other clients, add this to their MCP settings:",
            json_block(read_only=read_only),
            PRIVACY,
            consent,
        ]
    )
