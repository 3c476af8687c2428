from contextlib import ExitStack

import pytest

from health_agent import AgentConfig
from tests.support.agents import Helper, Recorder, UnrulyServer, eventually
from tests.support.model_server import ModelServer


@pytest.fixture
def scripted():
    """Make an agent, and the model server that plays `script` to it."""
    with ExitStack() as stack:

        def make(script, *, first=(), consent=False, window=None, pages=None, **settings):
            server = stack.enter_context(ModelServer(script, window=window, pages=pages))
            config = AgentConfig(base_url=server.url, **settings)
            agent = Helper(config, console=Recorder(consent), first=first)
            return stack.enter_context(agent), server

        yield make


@pytest.fixture(params=[False, True], ids=["whole", "streamed"])
def streaming(request):
    return request.param


@pytest.fixture
def unruly(tmp_path):
    """An MCP server, none of whose processes may outlive the test."""
    server = UnrulyServer(tmp_path)
    yield server
    eventually(lambda: not server.running)
