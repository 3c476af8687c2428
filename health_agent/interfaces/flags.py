"""What the shared options mean: the settings they override, and the exit status they ask for."""

from typer import Context, Exit

from health_agent.findings import Severity
from health_agent.interfaces.options import Threshold
from health_agent.settings import Settings, load_settings

THRESHOLD_MET = 3
INTERRUPTED = 130


def settings_from(context: Context) -> Settings:
    """Every option of the command that is named after a setting, and was given, overrides it."""
    flags = {k: v for k, v in context.params.items() if v and k in Settings.model_fields}
    if flags.keys() & {"base_url", "model", "backend"}:
        flags.setdefault("no_model", False)  # Naming a model beats a setting that turns them off.
    return load_settings(**flags)


def exit_if_met(threshold: Threshold | None, severity: Severity) -> None:
    if threshold and severity.rank >= Severity(threshold).rank:
        raise Exit(THRESHOLD_MET)
