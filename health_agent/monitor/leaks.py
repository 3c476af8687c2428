"""Programs whose memory only ever climbs."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import timedelta
from itertools import pairwise

from health_agent.monitor.records import Period, ProgramUse
from health_agent.units import MB

PERIODS_LOOKED_AT = 576
"""Two days of being awake."""

_SHORTEST = timedelta(minutes=55)
_SPANS = (PERIODS_LOOKED_AT, 288, 144, 72, 36, 18, 12)
_STAGES = 6
_LEAST_GROWTH = 300 * MB
_LEAST_RATIO = 1.25
_LEAST_STAGE_SHARE = 0.05


@dataclass(frozen=True)
class Leak:
    first: ProgramUse
    last: ProgramUse
    watched: timedelta
    """Time awake. Sleep and changes of the clock add nothing to it."""

    @property
    def growth(self) -> int:
        return self.last.memory_bytes - self.first.memory_bytes


def find_leaks(periods: Sequence[Period]) -> Iterator[Leak]:
    """Among the programs of the last period, over the longest span that shows it."""
    by_name = [{program.name: program for program in period.programs} for period in periods]
    for name in by_name[-1] if periods else ():
        series = [
            (programs[name], period.load.seconds)
            for programs, period in zip(by_name, periods, strict=True)
            if name in programs
        ]
        if leak := next(filter(None, (_leak(series[-span:]) for span in _SPANS)), None):
            yield leak


def _leak(series: Sequence[tuple[ProgramUse, float]]) -> Leak | None:
    """The floor must rise in every stage. A step, a plateau or a sawtooth does not do that."""
    watched = timedelta(seconds=sum(seconds for _, seconds in series[1:]))
    if watched < _SHORTEST or len(series) < _STAGES:
        return None
    edges = [len(series) * stage // _STAGES for stage in range(_STAGES + 1)]
    floors = [min(use.memory_bytes for use, _ in series[a:b]) for a, b in pairwise(edges)]
    rise = floors[-1] - floors[0]
    steady = all(b - a >= _LEAST_STAGE_SHARE * rise for a, b in pairwise(floors))
    leak = Leak(series[0][0], series[-1][0], watched)
    large = min(rise, leak.growth) >= _LEAST_GROWTH and floors[-1] >= _LEAST_RATIO * floors[0]
    return leak if steady and large else None
