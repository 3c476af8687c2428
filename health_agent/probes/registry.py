"""Every probe, in the order that reports list them."""

from health_agent.probes import identity

PROBES = {
    probe.name: probe
    for probe in (
        identity.PROBE,
        # Performance and space
        # Faults, security and network
    )
}
