"""The investigations: what to measure first, and which findings answer the question."""

from dataclasses import dataclass

from health_agent.findings import Finding

BLIND_SPOTS = ("viewpoint", "monitor.gap")


@dataclass(frozen=True, kw_only=True)
class Playbook:
    name: str
    question: str
    probes: tuple[str, ...]
    concerns: tuple[str, ...] = ()
    """Patterns for the findings that answer the question. Others rank below them."""
    all_clear: str
    """The verdict when every check ran and none found a problem."""

    def is_worth_telling(self, finding: Finding) -> bool:
        """Any problem is, but a note only if it bears on the question or on what could be seen."""
        bears_on_it = not self.concerns or finding.matches([*self.concerns, *BLIND_SPOTS])
        return finding.is_problem or bears_on_it


SLOW = Playbook(
    name="slow",
    question="Why is my system slow?",
    probes=(
        "system",
        "cpu",
        "processes",
        "disk_activity",
        "memory",
        "power",
        "drives",
        "disks",
        "startup",
        "events",  # A disk that stalls or fails shows only in the log.
    ),
    concerns=("process", "cpu", "memory", "disk", "power", "startup", "gpu", "space.system-drive"),
    all_clear="Nothing is slowing this PC down right now.",
)
SECURITY = Playbook(
    name="security",
    question="Is my system secure and up to date?",
    probes=("system", "updates", "antivirus", "firewall", "hardening", "hosts", "startup"),
    concerns=("security",),
    all_clear="No gap in protection or updates was found.",
)
DISK = Playbook(
    name="disk",
    question="Can I free up disk space?",
    # Memory and processes, because a runaway program fills a drive through the page file.
    probes=("system", "drives", "disks", "memory", "processes", "space"),
    concerns=("space",),
    all_clear="No drive is short of space.",
)
ERRORS = Playbook(
    name="errors",
    question="Diagnose recent system errors",
    probes=("system", "events", "devices", "disks", "memory", "software", "updates", "drivers"),
    concerns=(
        "errors",
        "device",
        "memory",
        "disk.failing",
        "disk.health",
        "disk.io-errors",
        "disk.resets",
        "disk.file-system",
        "network.ports-exhausted",
        "security.update-failing",
    ),
    all_clear="The last 30 days show no fault that needs attention.",
)
BATTERY = Playbook(
    name="battery",
    question="How's my battery holding up?",
    probes=("system", "battery", "power", "processes"),
    concerns=("battery", "power"),
    all_clear="No battery problem was found.",
)
NETWORK = Playbook(
    name="network",
    question="Why is my network not working?",
    probes=("system", "network", "wifi", "devices", "connectivity"),
    concerns=("network",),
    all_clear="The connection works at every layer.",
)
_OFFLINE = (SLOW, SECURITY, DISK, ERRORS, BATTERY)
FULL = Playbook(
    name="full",
    question="Full system health report",
    # The network's settings are read, but no test traffic is sent unasked.
    probes=tuple(
        dict.fromkeys(
            [name for book in _OFFLINE for name in book.probes] + ["gpu", "network", "wifi"]
        )
    ),
    all_clear="Nothing on this PC needs attention.",
)

CHANGES = Playbook(
    name="changes",
    question="What changed?",
    probes=("system", "events", "software", "updates", "drivers"),
    concerns=("errors",),
    all_clear="Nothing that changed in the last 30 days has led to a fault.",
)

LOOKUP = Playbook(name="lookup", question="", probes=("system",), all_clear="")
"""For one port, process or moment, where what was looked up is the verdict."""

UNDECIDED = Playbook(
    name="undecided",
    question="",
    probes=(),
    all_clear="No problem was found in the checks that ran.",
)
"""Stands in while the model has yet to choose."""

PLAYBOOKS = {book.name: book for book in (*_OFFLINE, FULL, NETWORK)}
"""In menu order."""
