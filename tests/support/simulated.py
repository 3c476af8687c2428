"""A simulated Windows PC as a `Machine`, without the cost of starting an MCP server."""

from machine_cases import MACHINES
from stage import simulated

__all__ = ["MACHINES", "simulated"]
