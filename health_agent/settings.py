"""Every setting, with its default and its meaning."""

from typing import Literal

from pydantic import BaseModel, ConfigDict, Field


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)


class Pressure(Section):
    cpu_percent: float = Field(90, gt=0, le=100, description="CPU use that counts as pressure.")
    sustain_seconds: float = Field(20, gt=0, description="How long it must last to be an incident.")


class Repairs(Section):
    high_risk_repairs_enabled: bool = Field(
        False, description="Allow restarting the Desktop Window Manager, through UAC each time."
    )


class Protection(Section):
    additional_protected_names: tuple[str, ...] = Field(
        (), description='Programs that no repair may end, such as ["backup.exe"].'
    )


class Settings(Section):
    base_url: str = Field(
        "http://127.0.0.1:13305/api/v1",
        description="Lemonade Server, or any other OpenAI-compatible server.",
    )
    model: str = Field("", description="The model to use. Empty picks one from the server's list.")
    backend: Literal["auto", "gpu", "npu"] = Field(
        "auto", description="Where Lemonade runs the model. auto is your last choice in the menu."
    )
    no_model: bool = Field(False, description="Investigate by rules alone.")
    stepwise: bool = Field(False, description="Ask the model after every single probe.")
    source: Literal["auto", "mcp", "powershell", "native"] = Field(
        "auto", description="How probes run. auto is mcp on Windows and native elsewhere."
    )
    mcp_command: str = Field("", description="An MCP server of your own that answers every probe.")
    powershell: str = Field(
        "", description="The PowerShell to start directly. Empty tries pwsh, then powershell."
    )
    probe_timeout_seconds: float = Field(
        60, gt=0, le=3600, description="How long one run of probes may take."
    )
    shell_enabled: bool = Field(
        True, description="Let the model write PowerShell of its own, behind the guard."
    )
    silenced_findings: tuple[str, ...] = Field(
        (), description='Findings you have accepted, by id, such as ["security.encryption"].'
    )
    pressure: Pressure = Pressure()
    repairs: Repairs = Repairs()
    protection: Protection = Protection()


def load_settings(**flags: object) -> Settings:
    """Flags beat variables, which beat config.toml. A flag that is None was not given."""
    return Settings.model_validate({k: v for k, v in flags.items() if v is not None})
