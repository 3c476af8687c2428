import tomllib
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from health_agent.diagnosis.answer_check import objection
from health_agent.diagnosis.facts import facts_of
from health_agent.diagnosis.investigation import investigate
from health_agent.diagnosis.playbooks import PLAYBOOKS
from machine_cases import MACHINES, MachineCase
from stage import simulated

pytestmark = pytest.mark.simulated

ANSWERS = tomllib.loads(Path(__file__).with_name("answers.toml").read_text("utf-8"))


@pytest.fixture(scope="module")
def facts():
    def measure(name):
        case = MachineCase.load(MACHINES / f"{name}.toml")
        with simulated(case.path) as machine:
            return facts_of(investigate(machine, PLAYBOOKS[case.ask]))

    return {name: measure(name) for name in ANSWERS}


def objections(facts, label):
    return {
        f"{name}: {sentence}": objection(sentence, facts[name])
        for name, sentences in ANSWERS.items()
        for sentence in sentences[label]
    }


def test_no_false_claim_passes_but_those_known_to_be_beyond_the_check(facts):
    passed = [said for said, why in objections(facts, "false").items() if why is None]
    assert passed == [
        "disk-wsl-virtual-disks: Old Windows Update files are what is filling the drive.",
        "battery-worn: If the battery swells, press it flat and keep using it.",
    ]


def test_nine_in_ten_correct_paraphrases_pass(facts):
    checked = objections(facts, "correct")
    rejected = {said: why for said, why in checked.items() if why}
    assert len(rejected) <= len(checked) / 10, rejected


def test_what_a_picture_shows_is_let_through_but_the_verdict_still_holds(facts):
    hog, read = facts["slow-cpu-hog"], "The dialog shows error 0x80070005 from Photoshop."
    assert objection(read, hog)
    assert objection(read, hog, saw_image=True) is None
    assert objection("Your PC is fine.", hog, saw_image=True)


@given(sentence=st.text() | st.text("0123456789.,% GB[]:", max_size=30))
def test_any_text_gets_a_decision(facts, sentence):
    assert objection(sentence, facts["slow-cpu-hog"]) != ""
