"""The real mcp client, for tests that are not async."""

import os
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass

from anyio.from_thread import BlockingPortal, start_blocking_portal
from mcp import Client, StdioServerParameters, stdio_client

from tests.support.cli import PROGRAM


@dataclass
class Session:
    portal: BlockingPortal
    client: Client

    @property
    def tools(self):
        return {tool.name: tool for tool in self.portal.call(self.client.list_tools).tools}

    def result(self, tool, /, **arguments):
        return self.portal.call(self.client.call_tool, tool, arguments)

    def call(self, tool, /, **arguments):
        """The structured output, which the client has checked against the tool's schema."""
        result = self.result(tool, **arguments)
        assert not result.is_error, result.content
        return result.structured_content

    def error(self, tool, /, **arguments):
        result = self.result(tool, **arguments)
        assert result.is_error, result.content
        return result.content[0].text


@contextmanager
def connected(server, mode="auto"):
    client = Client(server, mode=mode, read_timeout_seconds=240)
    with start_blocking_portal() as portal, portal.wrap_async_context_manager(client):
        yield Session(portal, client)


@contextmanager
def started(command, env, mode="auto", cwd=None):
    program, *arguments = map(str, command)
    server = StdioServerParameters(command=program, args=arguments, env=env, cwd=cwd)
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as log:
        with connected(stdio_client(server, errlog=log), mode) as session:
            yield session
        log.seek(0)
        assert "Traceback" not in log.read()


def serving(*options, mode="auto"):
    """`health-agent mcp` over stdio, in this test's home."""
    return started([*PROGRAM, "mcp", "--no-model", *options], dict(os.environ), mode)
