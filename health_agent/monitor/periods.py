"""Sum up five minutes of samples and scans as one record of the coarse history."""

from collections import defaultdict
from collections.abc import Mapping
from heapq import nlargest

from health_agent.monitor.records import Period, ProgramUse, Resource, Sample, new_id
from health_agent.monitor.sampling import Scan, merged
from health_agent.system.process_table import ProcessRow

PERIOD_SECONDS = 300
_LARGEST = 15
_BUSIEST = 5


class PeriodBuilder:
    def __init__(self) -> None:
        self._id = new_id()
        self._samples: list[Sample] = []
        self._seconds = self._scanned_seconds = 0.0
        self._cpu: dict[str, float] = defaultdict(float)
        self._least_memory: dict[str, float] = {}
        self._leads: dict[str, tuple[ProcessRow, int]] = {}

    @property
    def is_full(self) -> bool:
        return self._seconds >= PERIOD_SECONDS

    def add(self, sample: Sample, scan: Scan | None) -> None:
        self._samples.append(sample)
        self._seconds += sample.seconds
        if scan is None:
            return
        cpu, memory = scan.use[Resource.CPU], scan.use[Resource.COMMIT]
        self._scanned_seconds += scan.seconds
        for name in _notable(cpu, memory):
            self._leads[name] = scan.lead(name, Resource.COMMIT), len(scan.members[name])
        for name in self._leads.keys() & memory.keys():
            self._cpu[name] += cpu[name] * scan.seconds
            self._least_memory[name] = min(memory[name], self._least_memory.get(name, memory[name]))

    def periods(self) -> list[Period]:
        """The period so far, or nothing before its first sample."""
        if not self._samples:
            return []
        programs = tuple(map(self._program, _notable(self._cpu, self._least_memory)))
        return [Period(id=self._id, load=merged(self._samples), programs=programs)]

    def _program(self, name: str) -> ProgramUse:
        lead, processes = self._leads[name]
        return ProgramUse(
            name=name,
            processes=processes,
            pid=lead.pid,
            create_time=lead.create_time,
            cpu_percent=round(self._cpu[name] / (self._scanned_seconds or 1), 1),
            memory_bytes=round(self._least_memory[name]),
        )


def _notable(cpu: Mapping[str, float], memory: Mapping[str, float]) -> list[str]:
    busiest = nlargest(_BUSIEST, cpu, key=cpu.__getitem__)
    return list(dict.fromkeys(busiest + nlargest(_LARGEST, memory, key=memory.__getitem__)))
