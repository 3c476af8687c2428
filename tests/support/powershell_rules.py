"""What would stop a PowerShell script on a stock PC (5.1), on 7, or on a managed PC.

A parser knows no types, so a method is judged by its name: it passes if an allowed type has one
of that name. Running the probes in Constrained Language Mode on the simulator covers the rest.
"""

import json
import re
import subprocess
import tomllib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent


def lowered(words):
    return {word.lower() for word in (words.split() if isinstance(words, str) else words)}


CMDLETS = tomllib.loads((HERE / "powershell_cmdlets.toml").read_text("utf-8"))
PARAMETERS = {
    name.lower(): lowered(f"{own} {CMDLETS['common_parameters']}")
    for name, own in CMDLETS["parameters"].items()
}
ONLY_IN_5_1 = lowered(CMDLETS["only_in_5_1"])
NEW_TOKENS = lowered(
    "AndAnd OrOr QuestionQuestion QuestionQuestionEquals QuestionDot QuestionLBracket Clean"
)
NEW_VARIABLES = lowered("IsWindows IsLinux IsMacOS IsCoreCLR PSStyle")
NEW_ENCODINGS = lowered("utf8BOM utf8NoBOM ansi")
NEW_NUMBER = re.compile(r"-?(0b|[\d.]+(u|y|s|n))", re.IGNORECASE)
NEW_ESCAPE = re.compile(r"(?<!`)(``)*`(e|u\{)")
ALLOWED_TYPES = lowered(
    """
    enum ordered Array Boolean Byte Char DateTime Decimal Double Guid Int16 Int32 Int64 Object SByte
    Single String TimeSpan UInt16 UInt32 UInt64 Uri Version Void Collections.Hashtable
    Globalization.CultureInfo Net.IPAddress
    Text.RegularExpressions.Regex Xml.XmlDocument
    """
)
BANNED = {
    "win32_product": "Win32_Product makes Windows Installer check, and repair, every package",
    "get-counter": "Get-Counter takes counter names in the display language",
}


@dataclass(frozen=True)
class Problems:
    """One script's faults, each as `line N: what`."""

    anywhere: list[str]
    when_constrained: list[str]


def check(pwsh, scripts):
    """Map each script's text to its problems, with one start of PowerShell."""
    output = subprocess.check_output(
        [pwsh, "-NoProfile", "-File", HERE / "powershell_facts.ps1"],
        input=json.dumps(scripts).encode(),
    )
    found = json.loads(output.decode(errors="replace"))
    built_in = lowered(found["built_in"])
    methods = lowered([*found["safe_methods"], "Where", "ForEach"])
    return {
        script: Problems(
            non_ascii(script) + located(facts, lambda fact: portability(fact, built_in)),
            located(facts, lambda fact: constrained_language(fact, methods)),
        )
        for script, facts in zip(scripts, found["scripts"], strict=True)
    }


def located(facts, rule):
    return [f"line {fact['line']}: {problem}" for fact in facts for problem in rule(fact)]


def non_ascii(script):
    lines = enumerate(script.split("\n"), 1)
    return [f"line {number}: not ASCII" for number, line in lines if not line.isascii()]


def portability(fact, built_in):
    name = fact["name"]
    match fact["kind"]:
        case "error":
            yield f"does not parse ({name})"
        case "leading pipe":
            yield "5.1 rejects a pipeline that starts a line with |"
        case "syntax":
            yield f"5.1 lacks the syntax {name}"
        case "variable" if name.lower() in NEW_VARIABLES:
            yield f"5.1 lacks ${name}"
        case "token" if name != "Comment":
            yield from token_problems(name, fact["text"])
        case "command":
            yield from command_problems(name, fact["parameters"], fact["arguments"], built_in)


def token_problems(kind, text):
    if kind.lower() in NEW_TOKENS or (kind == "Number" and NEW_NUMBER.match(text)):
        yield f"5.1 lacks {text}"
    if kind.endswith("StringExpandable") and NEW_ESCAPE.search(text):
        yield "5.1 lacks the escapes `e and `u"
    yield from (BANNED[word] for word in re.findall(r"[\w-]+", text.lower()) if word in BANNED)


def command_problems(name, parameters, arguments, built_in):
    key = name.lower()
    if key in ONLY_IN_5_1:
        yield f"7 lacks {name}"
    elif key in PARAMETERS:
        unknown = [each for each in parameters if each.lower() not in PARAMETERS[key]]
        yield from (f"{name} -{each} is not in powershell_cmdlets.toml" for each in unknown)
    elif key in built_in:
        yield f"{name} is not in powershell_cmdlets.toml"
    if key == "join-path" and not parameters and len(arguments) > 2:
        yield "5.1 joins only two paths at a time"
    if key == "measure-object" and any(each.startswith(("{", "@{")) for each in arguments):
        yield "5.1 cannot measure a script block"
    if "encoding" in lowered(parameters) and NEW_ENCODINGS & lowered(arguments):
        yield "5.1 lacks this encoding"


def constrained_language(fact, methods):
    kind, name = fact["kind"], fact["name"]
    if kind == "callback":  # no error is raised, so a try block does not help
        yield "a script block given to Replace is taken for text"
    elif kind == "class":
        yield f"class {name} is blocked"
    elif is_blocked(fact, methods) and not fact["guarded"]:
        yield f"{kind} {name} is blocked, and no try block catches that"


def is_blocked(fact, methods):
    name = fact["name"].lower()
    match fact["kind"]:
        case "cast" | "static call":
            return not is_allowed_type(name)
        case "method":
            return name not in methods
        case "command" if name == "new-object":
            return not any(map(is_allowed_type, fact["arguments"][:1]))
        case "command":
            return name == "add-type"
    return fact["kind"] == "static assignment"


def is_allowed_type(name):
    return name.lower().removeprefix("system.") in ALLOWED_TYPES
