"""Write the table of settings in docs/configuration.md from the schema."""

import re
from pathlib import Path

from health_agent.settings.file import as_toml
from health_agent.settings.schema import fields

MANUAL = Path(__file__).parents[1] / "docs" / "configuration.md"


def table() -> str:
    rows = (
        f"| `{name}` | `{as_toml(field.default)}` | {field.description} |\n"
        for name, field in fields()
    )
    return "| Setting | Default | Meaning |\n|---|---|---|\n" + "".join(rows)


if __name__ == "__main__":
    text = MANUAL.read_text(encoding="utf-8")
    text = re.sub(r"(?m)^\| Setting \|.*\n(\|.*\n)*", lambda _: table(), text)
    MANUAL.write_text(text, encoding="utf-8", newline="\n")
