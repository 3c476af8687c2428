"""Allow, confirm and deny, and argument validation. It needs no model.

python examples/tool_policies.py
"""

from health_agent import Agent, ToolCall, tool

notes = {"shopping": "Milk, eggs", "ideas": "A quieter fan"}


class NotesAgent(Agent):
    @tool
    def read_note(self, name: str) -> str:
        """The text of one note."""
        return notes[name]

    @tool(policy="confirm")
    def delete_note(self, name: str) -> str:
        """Delete one note."""
        del notes[name]
        return f"Deleted {name}."

    @tool(policy="deny")
    def delete_all(self) -> None:
        """Delete every note."""
        notes.clear()


if __name__ == "__main__":
    with NotesAgent() as agent:
        for call in (
            ToolCall("read_note", {"name": "ideas"}),
            ToolCall("read_note", {"name": 7}),
            ToolCall("delete_note", {"name": "shopping"}),
            ToolCall("delete_all"),
        ):
            result = agent.tools.execute(call, agent.console.confirm)
            print(f"{call}: {result.status}. {result.text}")
    print("Notes left:", ", ".join(notes))
