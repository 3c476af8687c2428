"""What the shared options mean: the settings they override, and the exit status they ask for."""

from typer import Context, Exit

from health_agent.diagnosis.investigation import Diagnosis
from health_agent.errors import HealthAgentError
from health_agent.findings import Severity
from health_agent.interfaces.options import Threshold
from health_agent.settings import Settings, load_settings

_THRESHOLD_MET = 3
_INTERRUPTED = 130


def settings_from(context: Context) -> Settings:
    """Every option of the command that is named after a setting, and was given, overrides it."""
    flags = {k: v for k, v in context.params.items() if v and k in Settings.model_fields}
    if flags.keys() & {"base_url", "model", "backend"}:
        flags.setdefault("no_model", False)  # Naming a model beats a setting that turns them off.
    return load_settings(**flags)


def exit_if_met(threshold: Threshold | None, severity: Severity) -> None:
    if threshold and severity.rank >= Severity(threshold).rank:
        raise Exit(_THRESHOLD_MET)


def exit_if_incomplete(diagnosis: Diagnosis, *, finished: bool) -> None:
    if not finished:
        raise Exit(_INTERRUPTED)
    if not diagnosis.has_evidence and any(r.capture.status == "failed" for r in diagnosis.results):
        raise HealthAgentError("No check could run. `health-agent doctor` helps to find out why.")
