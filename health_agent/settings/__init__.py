"""The settings: what they are, where their values come from, and the file that holds them."""

from health_agent.settings.loading import load_settings
from health_agent.settings.schema import Settings

__all__ = ["Settings", "load_settings"]
