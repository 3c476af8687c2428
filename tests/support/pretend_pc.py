"""A made-up PC whose clock only moves when told, feeding the monitor's real detector."""

import time
from dataclasses import dataclass, field

from health_agent import paths
from health_agent.monitor.detector import Detector, News
from health_agent.monitor.writer import Writer
from health_agent.settings import Settings
from health_agent.system.counters import Counters, DiskTotals
from health_agent.system.process_table import ProcessRow
from health_agent.units import GB, MB

CORES = 4


@dataclass
class Program:
    pid: int
    name: str
    create_time: float
    cpu: float = 0
    memory: float = 10 * MB
    io: float = 0
    cpu_seconds: float = 0
    io_bytes: float = 0

    def row(self):
        memory, used = int(self.memory), self.cpu_seconds
        return ProcessRow(
            self.pid, 1, self.name, self.create_time, used, memory, memory, int(self.io_bytes)
        )


@dataclass
class PretendPc:
    settings: Settings = field(default_factory=Settings)
    total: int = 16 * GB
    wall: float = field(default_factory=lambda: time.time() - 900)
    commit: float = 40
    disk: float = 0.02
    writer: Writer | None = None

    def __post_init__(self):
        self.steady = self.busy = self.idle = self.disk_busy = 0.0
        self.operations = self.scans = self.next_pid = 0
        self.programs, self.commands_read, self.latest = [], [], {}
        self.detector = Detector(self.settings, self._rows, self._command_line)
        self.start("base.exe", cpu=3, memory=self.total / 4)

    def __enter__(self):
        """Also store what is detected, in this test's home."""
        self.writer = Writer(paths.monitor_database(), self.settings.monitor)
        return self

    def __exit__(self, *_):
        self.writer.flush(self.wall)
        self.writer.close()

    @property
    def incidents(self):
        return list(self.latest.values())

    def start(self, name, **use):
        self.next_pid += 4
        self.programs.append(Program(5_000_000 + self.next_pid, name, self.wall, **use))
        return self.programs[-1]

    def end(self, program):
        self.programs.remove(program)

    def run(self, seconds):
        step = self.settings.monitor.sample_seconds
        for _ in range(round(seconds / step)):
            self.tick(step)

    def tick(self, seconds) -> News:
        load = memory = 0
        for program in self.programs:
            program.cpu_seconds += program.cpu / 100 * CORES * seconds
            program.io_bytes += program.io * seconds
            load, memory = load + program.cpu / 100, memory + program.memory
        self.wall, self.steady = self.wall + seconds, self.steady + seconds
        self.busy += min(load, 1) * CORES * seconds
        self.idle += max(1 - load, 0) * CORES * seconds
        self.disk_busy += self.disk * seconds
        self.operations += any(program.io for program in self.programs)
        counters = Counters(
            wall_clock=self.wall,
            steady_clock=self.steady,
            cpu_busy_seconds=self.busy,
            cpu_idle_seconds=self.idle,
            cpu_count=CORES,
            memory_total_bytes=self.total,
            memory_available_bytes=int(self.total - memory),
            commit_percent=self.commit,
            disks={"0": DiskTotals(self.disk_busy, self.operations, 0)},
        )
        news = self.detector.observe(counters)
        if self.writer:
            self.writer.save(news, self.wall)
        else:
            self.latest |= {incident.id: incident for incident in news.incidents}
        return news

    def spike(self, name="hog.exe", seconds=60):
        """A whole CPU incident, with calm on both sides."""
        self.run(30)
        hog = self.start(name, cpu=95)
        self.run(seconds)
        self.end(hog)
        self.run(30)

    def _rows(self):
        self.scans += 1
        return [program.row() for program in self.programs]

    def _command_line(self, pid):
        self.commands_read.append(pid)
        return f"run {pid}"
