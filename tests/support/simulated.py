"""A simulated Windows PC as a `Machine`, without the cost of starting an MCP server."""

from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from simulator import Simulator

from health_agent.probes.machine import Machine, Place
from health_agent.probes.sources import PowerShellSource
from health_agent.system.shell import ShellResult

MACHINES = Path(__file__).parents[1] / "machines"


@dataclass
class SimulatedShell:
    simulator: Simulator
    label: str = "the simulator"
    scripts: list = field(default_factory=list)

    def run(self, script, timeout):
        self.scripts.append(script)
        return ShellResult(*self.simulator.run(script, timeout))


@contextmanager
def simulated(description=""):
    """`description` is a machine file's path, or its TOML."""
    load = Simulator.from_file if isinstance(description, Path) else Simulator.from_toml
    with load(description) as simulator:
        shell = SimulatedShell(simulator)
        yield Machine(PowerShellSource(shell, timeout=120), Place.BEHIND_SERVER, shell)
