"""health-agent as an MCP server. Tool names and arguments are a promise to clients."""
