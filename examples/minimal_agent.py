"""An agent with one tool.

python examples/minimal_agent.py ["QUESTION"] [--stream]
"""

import shutil
import sys
from pathlib import Path

from health_agent import Agent, AgentConfig, tool


class DiskAgent(Agent):
    def get_system_prompt(self) -> str:
        return "You do not know how much space is free. Call the free_space tool, then answer."

    @tool
    def free_space(self) -> str:
        """How much space is free on this computer's disk."""
        return f"{shutil.disk_usage(Path.home()).free / 2**30:.1f} GB is free."


if __name__ == "__main__":
    words = [word for word in sys.argv[1:] if word != "--stream"]
    config = AgentConfig(
        max_tool_calls=1, max_tokens=200, temperature=0, streaming="--stream" in sys.argv
    )
    with DiskAgent(config) as agent:
        result = agent.process_query(" ".join(words) or "How much disk space is free?")
    sys.exit(result.status != "completed")
