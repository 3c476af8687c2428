"""What people and programs talk to: commands, the menu, reports and the MCP server."""
