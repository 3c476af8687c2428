"""Every probe, in the order that reports list them."""

from health_agent.probes import (
    battery,
    cpu,
    disk_activity,
    disks,
    drives,
    folder,
    gpu,
    identity,
    memory,
    power,
    processes,
    space,
    startup,
)

PROBES = {
    probe.name: probe
    for probe in (
        identity.PROBE,
        # Performance and space
        cpu.PROBE,
        power.PROBE,
        processes.PROBE,
        memory.PROBE,
        disk_activity.PROBE,
        drives.PROBE,
        space.PROBE,
        folder.PROBE,
        disks.PROBE,
        gpu.PROBE,
        startup.PROBE,
        battery.PROBE,
        # Faults, security and network
    )
}
