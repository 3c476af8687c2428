"""Thirty days of the System and Application logs, keyed on provider and id."""

from health_agent.probes.events import hardware, noise, programs, restarts, services
from health_agent.probes.events.log import Events
from health_agent.probes.probe import Probe
from health_agent.system.scripts import load_script

__all__ = ["PROBE", "Events"]

PROBE = Probe(
    name="events",
    title="Event logs",
    script=load_script(__name__, "events"),
    reading=Events,
    rules=(
        restarts.blue_screens,
        restarts.unclean_shutdowns,
        restarts.thermal_shutdowns,
        hardware.hardware_errors,
        hardware.failed_memory_test,
        hardware.display_resets,
        hardware.exhausted_memory,
        programs.crashing_programs,
        services.failing_services,
        noise.exhausted_ports,
        noise.background_noise,
    ),
    parameters=("provider", "hours"),
)
