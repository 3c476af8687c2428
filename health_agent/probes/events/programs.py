"""Rules for programs and services that crash, hang or will not start."""

import re
from collections.abc import Iterator, Sequence
from datetime import timedelta

from health_agent.findings import Confidence, Finding, Severity
from health_agent.probes.events.log import (
    WEEK,
    Event,
    Events,
    grouped,
    status_code,
    times,
    total,
)
from health_agent.units import count, series

IN_PAGE_ERROR = 0xC0000006
_EXCEPTIONS = {
    0x80000003: "the program stopped itself at a failed check",
    0xC0000005: "access violation",
    IN_PAGE_ERROR: "its file could not be read from disk",
    0xC000001D: "illegal instruction",
    0xC00000FD: "stack overflow",
    0xC0000374: "heap corruption",
    0xC0000409: "the program stopped itself at a failed check",
    0xE0434352: "unhandled .NET exception",
    0xE06D7363: "unhandled C++ exception",
}
# Nearly every crash passes through these, so they say nothing about whose fault it was.
_BYSTANDER = re.compile(
    r"|unknown.*|(ntdll|kernelbase|kernel32|ucrtbase|msvcrt|msvc[pr]\d+|vcruntime\w+|combase"
    r"|rpcrt4|user32|clr|coreclr|windows\.ui\.xaml|twinapi\.appcore)\.dll"
)
GRAPHICS_MODULE = re.compile(r"(nv(wgf|ogl|d3d|ldu|lddm|gpu)|ati|amd(xx|xc|vlk|kmd)|ig[dcx0-9]).*")
_UNNAMED = "A program"
_NEARBY = timedelta(hours=1)
_FAILED_STARTS_IN_A_WEEK = 8
_SERVICES = "Service Control Manager"


def crashes(log: Events) -> list[Event]:
    return log.of("Application Error", 1000)


def hangs(log: Events) -> list[Event]:
    return log.of("Application Hang", 1002)


def program(event: Event) -> str:
    return event.group.value("subject", r"([\w.+-]+\.exe)") or _UNNAMED


def module(event: Event) -> str:
    return event.group.value("module", r"([\w.+-]+\.dll)").casefold().removesuffix("_unloaded")


def exception(event: Event) -> int | None:
    return status_code(event.group.value("code", r"(0x[ce]0[0-9a-f]{6})\b"))


def troubled_around(log: Events, faults: Sequence[Event]) -> tuple[str, ...]:
    """Finding ids of the programs that mostly crashed or hung close to one of the faults."""
    slots = {int(e.at.timestamp() // _NEARBY.seconds) + n for e in faults for n in (-1, 0, 1)}
    return tuple(
        f"errors.{kind}:{name}"
        for kind, events in (("crash", crashes(log)), ("hang", hangs(log)))
        for name, same in grouped(events, program).items()
        if 2 * sum(e.at.timestamp() // _NEARBY.seconds in slots for e in same) >= len(same)
    )


def _is_habit(log: Events, events: Sequence[Event]) -> bool:
    return log.within(WEEK, events) >= 3 or log.persists(events, 5)


def _weight(events: Sequence[Event]) -> float:
    return 0.2 + min(total(events), 50) / 250


def crashing_programs(log: Events) -> Iterator[Finding]:
    shared = {
        name: same
        for name, same in grouped(crashes(log), module).items()
        if not _BYSTANDER.fullmatch(name) and _is_habit(log, same) and _is_shared(name, same)
    }
    yield from (_faulty_module(log, name, same) for name, same in shared.items())
    rest = (event for event in crashes(log) if module(event) not in shared)
    occasional = []
    for name, same in grouped(rest, program).items():
        if _is_habit(log, same):
            yield _crashing_program(log, name, same)
        else:
            occasional.append(f"{name} crashed {times(same)}, {log.when(same)}")
    for name, same in grouped(hangs(log), program).items():
        if _is_habit(log, same):
            yield _hanging_program(log, name, same)
        else:
            occasional.append(f"{name} hung {times(same)}, {log.when(same)}")
    if occasional:
        yield Finding(
            id="errors.occasional-crashes",
            severity=Severity.INFO,
            title="Programs crashed or hung now and then, with no current pattern",
            evidence=tuple(occasional[:6]),
            advice="Nothing to do unless one of them starts failing several times a week.",
        )


def _is_shared(name: str, events: Sequence[Event]) -> bool:
    return name.endswith(".dll") and len({program(e).casefold() for e in events}) > 1


def _faulty_module(log: Events, name: str, events: Sequence[Event]) -> Finding:
    victims = grouped(events, program)
    is_graphics = GRAPHICS_MODULE.fullmatch(name)
    subject = f"The display driver's {name}" if is_graphics else f"One module, {name},"
    return Finding(
        id=f"errors.module:{name}",
        severity=Severity.WARNING,
        title=f"{subject} crashed {count(len(victims), 'program')} {times(events)}",
        evidence=(
            *(f"{victim}: {times(same)}, {log.when(same)}" for victim, same in victims.items()),
        )[:6],
        advice="Reinstall the display driver from the graphics maker, or roll it back."
        if is_graphics
        else f"Search the PC for {name}; Properties > Details names its product. Update or "
        "uninstall that product. Reinstalling the programs that crashed will not help.",
        confidence_reasons=("Different programs failed inside the same module",),
        weight=0.25 + _weight(events),
        onset=log.onset(events),
    )


def _crashing_program(log: Events, name: str, events: Sequence[Event]) -> Finding:
    modules = grouped(events, module)
    usual, inside = next(iter(modules.items()))
    is_telling = not _BYSTANDER.fullmatch(usual) and usual != name.casefold()
    blamed = usual if is_telling and total(inside) * 2 > total(events) else ""
    codes = [
        f"0x{code:08X}" + (f" ({_EXCEPTIONS[code]})" if code in _EXCEPTIONS else "")
        for code in grouped(events, exception)
        if code
    ]
    named = [f"{where} ({times(same)})" for where, same in modules.items() if where]
    advice = f"Update {name}, then try it without add-ons; reinstall it if that does not help."
    if GRAPHICS_MODULE.fullmatch(blamed):
        advice = f"{blamed} is part of the display driver: reinstall that, or roll it back."
    elif blamed:
        advice = f"Update or remove the product that {blamed} belongs to (Properties > Details)."
    return Finding(
        id=f"errors.crash:{name}",
        severity=Severity.WARNING,
        title=f"{name} crashed {times(events)}" + (blamed and f" in {blamed}"),
        evidence=(
            *log.tally(events),
            *([f"Faulting module: {series(named[:3])}"] if named else []),
            *([f"Exception: {series(codes[:3])}"] if codes else []),
        ),
        advice=advice,
        confidence=Confidence.HIGH if blamed else Confidence.MEDIUM,
        confidence_reasons=(
            "Most crashes were in the same module"
            if blamed
            else "No add-on or driver stands out as the faulting module",
        ),
        explains=(f"errors.hang:{name}",),
        weight=_weight(events),
        onset=log.onset(events),
    )


def _hanging_program(log: Events, name: str, events: Sequence[Event]) -> Finding:
    return Finding(
        id=f"errors.hang:{name}",
        severity=Severity.WARNING,
        title=f"{name} stopped responding (a hang) {times(events)}",
        evidence=log.tally(events),
        advice=f"Update {name} and try it without add-ons. Check whether it waits for a network "
        "drive or printer that is out of reach.",
        confidence=Confidence.MEDIUM,
        confidence_reasons=("The log does not say what it was waiting for",),
        weight=_weight(events) - 0.05,
        onset=log.onset(events),
    )


def _service(event: Event) -> str:
    name = event.group.value("subject", r"(?:^The|for the) (.+?) service (?:term|fail|to conn)")
    return re.sub(r"_[0-9a-f]{4,8}$", "", name)  # Per-user services get a suffix at each sign-in.


def failing_services(log: Events) -> Iterator[Finding]:
    occasional = []
    everything = log.of(_SERVICES, 7000, 7009, 7023, 7024, 7031, 7034)
    for name, events in grouped(everything, _service).items():
        crashed = [event for event in events if event.group.id in (7031, 7034)]
        # One failure logs up to three kinds of event, so only the commonest kind is counted.
        incidents = next(iter(grouped(events, lambda event: event.group.id).values()))
        subject = f"The {name.removesuffix(' Service')} service" if name else "A service"
        if _is_habit(log, crashed):
            title = f"{subject} crashed {times(crashed)}"
        elif name and log.within(WEEK, incidents) >= _FAILED_STARTS_IN_A_WEEK:
            title = f"{subject} failed to start or stopped with an error {times(incidents)}"
        else:
            occasional.append(f"{subject}: {times(incidents)}, {log.when(incidents)}")
            continue
        yield Finding(
            id=f"errors.service:{name or 'unnamed'}",
            severity=Severity.WARNING,
            title=title,
            evidence=log.tally(events),
            advice="Find the service in services.msc to see which program it runs. Update or "
            "reinstall that product, or uninstall it if you do not use it.",
            confidence_reasons=("One service failed far more often than a healthy PC's do",),
            weight=_weight(incidents) + 0.01,
            onset=log.onset(events),
        )
    if occasional:
        yield Finding(
            id="errors.occasional-services",
            severity=Severity.INFO,
            title="Services were slow to start or stopped now and then, which is normal",
            evidence=tuple(occasional[:4]),
            advice="Nothing to do: Windows starts them again when they are needed.",
        )
