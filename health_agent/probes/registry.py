"""Every probe, in the order that reports list them."""

from health_agent.probes import (
    antivirus,
    bandwidth,
    battery,
    connectivity,
    cpu,
    devices,
    disk_activity,
    disks,
    drivers,
    drives,
    events,
    firewall,
    folder,
    gpu,
    hardening,
    hosts,
    identity,
    memory,
    network,
    power,
    processes,
    software,
    space,
    startup,
    updates,
    wifi,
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
        events.PROBE,
        devices.PROBE,
        drivers.PROBE,
        software.PROBE,
        updates.PROBE,
        antivirus.PROBE,
        firewall.PROBE,
        hardening.PROBE,
        hosts.PROBE,
        network.PROBE,
        wifi.PROBE,
        connectivity.PROBE,
        bandwidth.PROBE,
    )
}
