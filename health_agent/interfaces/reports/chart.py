"""The monitor's history as the geometry of a line chart."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import pairwise
from statistics import fmean, median

_WIDTH, _HEIGHT = 800, 160
_COLUMN = 2
_TICKS = 5
_MISSED_SAMPLES = 5

Series = Sequence[tuple[datetime, float]]


@dataclass(frozen=True)
class Episode:
    start: datetime
    end: datetime
    text: str


@dataclass(frozen=True)
class History:
    series: Mapping[str, Series]
    """Percentages by label, oldest first."""
    incidents: Sequence[Episode] = ()


@dataclass(frozen=True)
class Chart:
    lines: dict[str, str]
    """An SVG path for each label."""
    bands: list[tuple[int, int]]
    """The left edge and width of each incident."""
    ticks: list[tuple[int, datetime]]
    time_format: str
    width: int = _WIDTH
    height: int = _HEIGHT


def chart(history: History) -> Chart | None:
    """None when there is too little to draw."""
    moments = {moment for series in history.series.values() for moment, _ in series}
    if len(moments) < 2:
        return None
    start, end = min(moments), max(moments)
    span = end - start

    def x(moment: datetime) -> int:
        return round(_WIDTH / _COLUMN * min(max((moment - start) / span, 0), 1)) * _COLUMN

    ticks = (start + span * step / (_TICKS - 1) for step in range(_TICKS))
    return Chart(
        lines={label: _path(series, x) for label, series in history.series.items() if series},
        bands=[
            (x(episode.start), max(x(episode.end) - x(episode.start), _COLUMN))
            for episode in history.incidents
            if episode.end >= start and episode.start <= end
        ],
        ticks=[(x(moment), moment) for moment in ticks],
        time_format=_time_format(span),
    )


def _time_format(span: timedelta) -> str:
    if span > timedelta(hours=12):
        return "%a %H:%M"
    return "%H:%M" if span > timedelta(minutes=5) else "%H:%M:%S"


def _path(series: Series, x: Callable[[datetime], int]) -> str:
    """A point for each column. The line breaks where the PC slept or the monitor was off."""
    columns: dict[int, list[float]] = {}
    for moment, value in series:
        columns.setdefault(x(moment), []).append(min(max(value, 0), 100))
    steps = [right - left for left, right in pairwise(columns)]
    widest = _MISSED_SAMPLES * median(steps or [0])
    path = []
    for (left, values), step in zip(columns.items(), [widest + 1, *steps], strict=True):
        point = f"{left} {_HEIGHT * (1 - fmean(values) / 100):.1f}"
        path.append(f"M{point}h0" if step > widest else f"L{point}")
    return "".join(path)
