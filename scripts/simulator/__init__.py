"""A simulated Windows PC that answers real PowerShell. See docs/simulator.md."""

from simulator.errors import SimulatorError
from simulator.session import Simulator

__all__ = ["Simulator", "SimulatorError"]
