"""The command line. Commands import what they need when they run, so `--help` is instant."""

import io
import sys

import typer

from health_agent.errors import HealthAgentError
from health_agent.interfaces.commands import (
    config,
    inspecting,
    investigating,
    monitoring,
    repairing,
    reporting,
    serving,
    troubleshooting,
)
from health_agent.text import printable

app = typer.Typer(rich_markup_mode=None, pretty_exceptions_enable=False)
app.callback(invoke_without_command=True)(investigating.menu)

# Investigating
app.command()(investigating.ask)
app.command()(investigating.investigate)
app.command()(troubleshooting.wifi)
app.command()(troubleshooting.processes)
app.command()(investigating.doctor)

# Reports
app.command()(reporting.report)
app.command()(reporting.snapshot)
app.command()(reporting.changes)

# Monitoring
app.command()(monitoring.health)
app.command()(monitoring.diagnose)
app.command()(monitoring.incidents)
app.command()(monitoring.monitor)
app.command()(monitoring.install_agent)
app.command()(monitoring.uninstall_agent)
app.command()(monitoring.status)
app.add_typer(config.app, name="config")

# Repairing
app.command()(inspecting.inspect)
app.command()(inspecting.port)
app.command()(repairing.terminate)
app.command()(repairing.clear_port)
app.command()(repairing.restart_component)
app.command()(repairing.fix)
app.command()(repairing.undo)
app.command()(repairing.repairs)

# MCP
app.command()(serving.mcp)
app.command()(serving.mcp_config)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # A Windows pipe is cp1252.
    try:
        app(prog_name="health-agent")
    except HealthAgentError as error:
        print(f"Error: {printable(str(error))}", file=sys.stderr)
        sys.exit(error.exit_status)
