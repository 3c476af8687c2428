"""The rules that span several subjects."""

from health_agent.diagnosis import (
    battery_causes,
    cpu_causes,
    disk_causes,
    memory_causes,
    network_causes,
    space_causes,
    storage_faults,
)
from health_agent.probes.probe import Rule

RULES: tuple[Rule, ...] = (
    *cpu_causes.RULES,
    *memory_causes.RULES,
    *disk_causes.RULES,
    *space_causes.RULES,
    *battery_causes.RULES,
    *storage_faults.RULES,
    *network_causes.RULES,
)
