"""An agent whose tools come from any stdio MCP server.

python examples/mcp_agent.py "What time is it in Tokyo?" uvx mcp-server-time
"""

import sys

from health_agent import Agent, HealthAgentError

if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    question, command, *args = sys.argv[1:]
    try:
        with Agent() as agent:
            agent.connect_mcp_server("server", {"command": command, "args": args})
            result = agent.process_query(question)
    except HealthAgentError as error:
        sys.exit(str(error))
    sys.exit(result.status != "completed")
