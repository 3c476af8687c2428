"""The rules that span several subjects."""

from health_agent.probes.probe import Rule

RULES: tuple[Rule, ...] = (
    # Performance and space
    # Faults, security and network
)
