"""Which programs an incident is down to: those that grew, not those that are merely large."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from heapq import nlargest
from typing import Literal

from health_agent.monitor.records import Contributor, Resource
from health_agent.monitor.sampling import Scan
from health_agent.system.process_table import ProcessRow
from health_agent.units import KB, MB

Use = Mapping[Resource, Mapping[str, float]]

_UNITS: dict[Resource, tuple[Literal["percent", "bytes", "bytes_per_second"], float]] = {
    # Each with the least growth worth naming.
    Resource.CPU: ("percent", 3),
    Resource.MEMORY: ("bytes", 50 * MB),
    Resource.COMMIT: ("bytes", 50 * MB),
    Resource.DISK: ("bytes_per_second", 200 * KB),
}
_NAMED = 5
_FOLLOWED = 50


def calmest(past: Iterable[Use], resource: Resource) -> Mapping[str, float]:
    """What each program used when all of them together used least."""
    known = (use[resource] for use in past if resource in use)
    return min(known, key=lambda amounts: sum(amounts.values()), default={})


@dataclass
class _Account:
    lead: ProcessRow
    processes: int = 0
    command_line: str = ""
    peak: float = 0
    total: float = 0


@dataclass
class Blame:
    resource: Resource
    before: Mapping[str, float]
    command_line: Callable[[int], str]
    _accounts: dict[str, _Account] = field(default_factory=dict)
    _seconds: float = 0

    def add(self, scan: Scan, seconds: float) -> None:
        """`seconds` is how much of the scan's time fell within the pressure."""
        self._seconds += seconds
        for name, amount in scan.use[self.resource].items():
            if name in self._accounts or self._has_grown(name, amount):
                self._account(name, amount, scan).total += amount * seconds
        kept = nlargest(_FOLLOWED, self._accounts, key=self._growth)
        self._accounts = {name: self._accounts[name] for name in kept}

    def contributors(self) -> tuple[Contributor, ...]:
        return tuple(
            Contributor(
                name=name,
                processes=account.processes,
                pid=account.lead.pid,
                create_time=account.lead.create_time,
                command_line=account.command_line,
                unit=_UNITS[self.resource][0],
                before=round(self.before.get(name, 0), 1),
                during=round(self._during(name), 1),
            )
            for name, account in list(self._accounts.items())[:_NAMED]
            if self._has_grown(name, self._during(name))
        )

    def _account(self, name: str, amount: float, scan: Scan) -> _Account:
        """The program's account, which describes it as it was at its peak."""
        account = self._accounts.get(name)
        if account is None or amount > account.peak:
            lead = scan.lead(name, self.resource)
            account = account or self._accounts.setdefault(name, _Account(lead))
            if not account.processes or lead.pid != account.lead.pid:
                account.command_line = self.command_line(lead.pid)  # Now, while it still runs.
            account.lead, account.processes, account.peak = lead, len(scan.members[name]), amount
        return account

    def _during(self, name: str) -> float:
        account = self._accounts[name]
        return account.total / self._seconds if self.resource.is_rate else account.peak

    def _growth(self, name: str) -> float:
        return self._during(name) - self.before.get(name, 0)

    def _has_grown(self, name: str, amount: float) -> bool:
        return amount - self.before.get(name, 0) >= _UNITS[self.resource][1]
