"""A consultation with a scripted model, and a record of all that the user was shown."""

from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field

from health_agent.agents.case import Case
from health_agent.agents.consultation import Consultation
from health_agent.agents.health import health_config
from health_agent.framework import events
from health_agent.framework.console import OutputHandler
from health_agent.settings import Settings
from tests.support.model_server import ModelServer


@dataclass
class Screen(OutputHandler):
    allows: bool = False
    shown: list = field(default_factory=list)
    asked: list = field(default_factory=list)

    def handle(self, event):
        self.shown.append(event)

    def confirm(self, call):
        self.asked.append(call)
        return self.allows

    def measuring(self, label):
        return nullcontext()

    show_result = show_verdict = handle

    def of(self, kind):
        return [each for each in self.shown if isinstance(each, kind)]

    @property
    def words(self):
        """Every sentence that the model, or the rules in its place, got to say."""
        return " ".join(e.text for e in self.of(events.Thought | events.AnswerText | events.Answer))


@contextmanager
def consulting(machine, script=None, *, screen=None, server_options=None, **settings):
    """Gives the consultation, the screen and the model's server. No script means no model."""
    screen, chosen = screen or Screen(), Settings(**settings)
    with ModelServer(script, **server_options or {}) if script else nullcontext() as server:
        config = server and health_config(server.url, stepwise=chosen.stepwise)
        yield Consultation(Case(machine, chosen, screen), screen, lambda: config), screen, server
