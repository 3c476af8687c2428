"""Decide whether a command may run unasked. Whatever is in doubt asks."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from health_agent.repairs.guard.language import check_tree
from health_agent.repairs.guard.syntax import Node, NotReadOnlyError, parse
from health_agent.system.shell import Shell, ShellError, literal
from health_agent.text import one_line

_LONGEST_CHECKED = 8000
# PowerShell loads modules and assemblies for these while it parses, so it must not see them.
_ACTS_WHILE_PARSED = re.compile(r"\b(?:using|configuration|dscresource)\b|#requires", re.IGNORECASE)
_BLANK_LOOKING = re.compile("[\u034f\u115f\u1160\u2800\u3164\ufe00-\ufe0f\uffa0]")


@dataclass(frozen=True)
class Classification:
    reason: str = ""
    """Why the user must be asked, as a clause: "'>' is a redirection". Empty if read-only."""
    parsed: bool = True

    @property
    def read_only(self) -> bool:
        return not self.reason


def classify(shell: Shell, command: str) -> Classification:
    """Parse the command with the PowerShell that would run it. Nothing in it runs."""
    return classify_all(shell, [command])[0]


def classify_all(shell: Shell, commands: Sequence[str]) -> list[Classification]:
    """The same for several short commands, in one start of PowerShell."""
    known = {
        command: Classification(reason, parsed=False)
        for command in commands
        if (reason := _unfit_to_parse(command))
    }
    if rest := [command for command in commands if command not in known]:
        try:
            known |= zip(rest, map(_judge, parse(shell, rest)), strict=True)
        except ShellError as error:
            reason = f"PowerShell could not check it ({one_line(str(error), 160).rstrip('.')})"
            known |= dict.fromkeys(rest, Classification(reason, parsed=False))
    return [known[command] for command in commands]


def visible(command: str) -> str:
    """The exact text, with each character that a terminal would hide or obey spelled out."""
    return "".join(
        character
        if character in "\n\t" or (character.isprintable() and not _BLANK_LOOKING.match(character))
        else f"<U+{ord(character):04X}>"
        for character in command.replace("\r\n", "\n")
    )


def _unfit_to_parse(command: str) -> str:
    if len(literal(command)) > _LONGEST_CHECKED:
        return "it is too long to check"
    if visible(command) != command.replace("\r\n", "\n"):
        return "it holds invisible characters, shown here as <U+...>"
    if keyword := _ACTS_WHILE_PARSED.search(command):
        return f"'{keyword[0]}' can load other code"
    return ""


def _judge(tree: list[Node] | str) -> Classification:
    if isinstance(tree, str):
        reason = f"PowerShell cannot parse it ({one_line(tree, 160).rstrip('.')})"
        return Classification(reason, parsed=False)
    try:
        check_tree(tree)
    except NotReadOnlyError as objection:
        return Classification(one_line(str(objection), 200))
    return Classification()
