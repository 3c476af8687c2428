from tests.support.faults import ago, diagnose, log, unclean

BLUE_SCREENS = log(unclean([5, 30, 68], code="313"))


def software(**dates):
    return {"programs": [{"name": name, "install_date": day} for name, day in dates.items()]}


def test_changes_come_newest_first_and_routine_ones_are_left_out():
    attempts = [
        {"at": ago(200), "title": "Cumulative Update (KB5000001)"},
        {"at": ago(3), "title": "Security Intelligence Update - KB2267602"},
    ]
    installs = [
        {"name": "Fresh", "file": "fresh.sys", "entries": 5, "first_at": ago(100)},
        {"name": "EveryBoot", "file": "old.sys", "entries": 90, "first_at": ago(399)},
    ]
    changes = diagnose(
        events=log(unclean([5], code="313")),
        software=software(Tool="20260830", Ancient="20200101", Sloppy="30/08/2026"),
        updates={"restart_pending": False, "attempts": attempts},
        drivers={"installs": installs, "log_starts_at": ago(400)},
    ).timeline
    assert [change.kind for change in changes] == ["crash", "install", "driver", "update"]


def test_only_what_came_just_before_the_onset_is_a_lead():
    programs = software(Earlier="20260815", Suspect="20260829", Later="20260831")
    (finding,) = diagnose(events=BLUE_SCREENS, software=programs).problems
    leads = [line for line in finding.evidence if line.startswith("Lead")]
    assert len(leads) == 1
    assert "Suspect" in leads[0]
    assert "not proof" in finding.advice
    assert "Suspect" not in finding.title


def test_a_fault_as_old_as_the_log_gets_no_lead():
    events = log(unclean([5, 300, 690], code="313"))
    (finding,) = diagnose(events=events, software=software(Tool="20260803")).problems
    assert "Tool" not in finding.advice
