"""The monitor's history as the geometry of a line chart."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import groupby, pairwise
from statistics import fmean

from health_agent.monitor.history import list_incidents, load_history
from health_agent.monitor.records import Incident, Resource, Sample
from health_agent.units import duration, percent, series

_SPAN = timedelta(hours=24)
_WIDTH, _HEIGHT, _COLUMN = 800, 160, 2
_TICKS = 5
_MOST_LISTED = 10
_NAMES = {
    Resource.CPU: "CPU",
    Resource.MEMORY: "Memory",
    Resource.DISK: "Disk",
    Resource.COMMIT: "Virtual memory",
}
_DRAWN = (Resource.CPU, Resource.MEMORY, Resource.DISK)


@dataclass(frozen=True)
class History:
    samples: Sequence[Sample]
    """Oldest first."""
    incidents: Sequence[Incident] = ()
    """Newest first."""


@dataclass(frozen=True)
class Chart:
    lines: dict[str, str]
    """An SVG path for each label."""
    bands: list[tuple[int, int]]
    """The left edge and width of each incident."""
    incidents: list[tuple[datetime, str]]
    ticks: list[tuple[int, datetime]]
    time_format: str
    width: int = _WIDTH
    height: int = _HEIGHT


def recent_history() -> History:
    """What the monitor recorded of this computer in the last day. Raises `StoreError`."""
    since = datetime.now(UTC) - _SPAN
    return History(load_history(since), list_incidents(since=since))


def chart(history: History) -> Chart | None:
    """None when there is too little to draw."""
    if not history.samples or history.samples[0].at == history.samples[-1].at:
        return None
    start = history.samples[0].at
    span = history.samples[-1].at - start

    def x(moment: datetime) -> int:
        return round(_WIDTH / _COLUMN * min(max((moment - start) / span, 0), 1)) * _COLUMN

    stretches = _unbroken(history.samples)
    paths = {_NAMES[kind]: "".join(_path(s, kind, x) for s in stretches) for kind in _DRAWN}
    ticks = (start + span * step / (_TICKS - 1) for step in range(_TICKS))
    return Chart(
        lines={label: path for label, path in paths.items() if path},
        bands=[
            (
                x(incident.started_at),
                max(x(incident.last_seen_at) - x(incident.started_at), _COLUMN),
            )
            for incident in history.incidents
        ],
        incidents=[(i.started_at, _sentence(i)) for i in history.incidents[:_MOST_LISTED]],
        ticks=[(x(moment), moment) for moment in ticks],
        time_format=_time_format(span),
    )


def _unbroken(samples: Sequence[Sample]) -> list[list[Sample]]:
    """Split where the PC slept or the monitor was off, so that no line is drawn across."""
    stretches = [[samples[0]]]
    for earlier, later in pairwise(samples):
        if (later.at - earlier.at).total_seconds() > 3 * max(earlier.seconds, later.seconds):
            stretches.append([])
        stretches[-1].append(later)
    return stretches


def _path(samples: Sequence[Sample], resource: Resource, x: Callable[[datetime], int]) -> str:
    points = []
    for left, column in groupby(samples, key=lambda sample: x(sample.at)):
        if levels := [level for s in column if (level := s.percent(resource)) is not None]:
            points.append(f"{left} {_HEIGHT * (1 - fmean(levels) / 100):.1f}")
    return f"M{'L'.join(points)}h0" if points else ""  # h0 makes a lone point show as a dot.


def _sentence(incident: Incident) -> str:
    lasted = duration(incident.last_seen_at - incident.started_at)
    state = "" if incident.state == "ended" else f" ({incident.state})"
    grew = series([contributor.name for contributor in incident.contributors[:3]])
    pressure = f"{_NAMES[incident.resource]} at up to {percent(incident.peak_percent)}"
    return f"{pressure} for {lasted}{state}." + (f" What grew: {grew}." if grew else "")


def _time_format(span: timedelta) -> str:
    if span > timedelta(hours=12):
        return "%a %H:%M"
    return "%H:%M" if span > timedelta(minutes=5) else "%H:%M:%S"
