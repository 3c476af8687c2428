"""A probe of your own with its rule: this office wants every PC restarted weekly.

python examples/custom_probe.py
"""

import sys
from collections.abc import Iterator
from datetime import datetime

import psutil

from health_agent import Finding, HealthAgentError, Probe, Reading, Severity, run_probe


class LastStart(Reading):
    started_at: datetime

    @property
    def days(self) -> int:
        return (self.taken_at - self.started_at).days

    def summary(self) -> str:
        return f"Days since the last start: {self.days}"


def restart_overdue(start: LastStart) -> Iterator[Finding]:
    if start.days >= 7:
        yield Finding(
            id="office.restart-overdue",
            severity=Severity.WARNING,
            title=f"This PC has run for {start.days} days without a restart",
            evidence=(f"It started on {start.started_at:%Y-%m-%d}",),
            advice="Restart it before you go home.",
        )


PROBE = Probe(
    name="last_start",
    title="The last start",
    script="@{ started_at = Format-Utc (Get-CimInstance Win32_OperatingSystem).LastBootUpTime }",
    native=lambda: {"started_at": psutil.boot_time()},
    reading=LastStart,
    rules=(restart_overdue,),
)

if __name__ == "__main__":
    try:
        reading, findings = run_probe(PROBE)
    except HealthAgentError as error:
        sys.exit(str(error))
    print(reading.summary())
    for finding in findings:
        print(f"{finding.severity.upper()}: {finding.title}. {finding.advice}")
