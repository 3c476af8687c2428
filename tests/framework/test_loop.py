import itertools
import threading

import pytest

from health_agent import HealthAgentError, ToolCall, events
from health_agent.errors import UsageError
from health_agent.framework.calls import ToolRefusedError
from health_agent.framework.events import State
from tests.support.model_server import Error, Native, answer, call, must_answer, plan, prompt_text

DONE = answer("Done.")
PLAYBOOK = [ToolCall("disk"), ToolCall("top"), ToolCall("inspect", {"pid": 1})]


def restless(*calls):
    """A small model: it calls tools for as long as it is allowed to."""
    turns = itertools.cycle(calls)
    return lambda request: DONE if must_answer(request) else next(turns)


def inspections():
    return [call("inspect", pid=pid) for pid in range(30)]


def test_a_tool_call_then_an_answer(scripted, streaming):
    agent, server = scripted([call("disk"), answer("It has 9.4 GB.")], streaming=streaming)
    result = agent.process_query("How full?")
    assert (result.result, result["status"]) == ("It has 9.4 GB.", "completed")
    assert (result.answered_by, result.steps_taken, result.steps_limit) == ("model", 2, 20)
    prompts = sum(server.count_tokens(prompt_text(request)) for request in server.requests)
    assert (result["usage"]["model_calls"], result.usage.prompt_tokens) == (2, prompts)
    assert result.usage.total_tokens == prompts + result.usage.completion_tokens > prompts
    assert server.requests[1]["messages"][-1]["content"] == '[data] disk:\nC:\\ has "9.4 GB" free'


def test_every_state_is_entered(scripted):
    agent, server = scripted([call("broken"), plan(call("disk"), call("top")), DONE])
    agent.process_query("Why?")
    assert agent.console.states == [
        State.PLANNING,
        State.DIRECT_EXECUTION,
        State.ERROR_RECOVERY,
        State.EXECUTING_PLAN,
        State.PLANNING,
        State.COMPLETION,
    ]
    assert "The sensor is off.\nThat failed." in prompt_text(server.requests[1])


def test_a_plan_passes_typed_results_on(scripted):
    steps = plan(
        call("top"),
        call("inspect", pid="$PREV.pid"),
        call("stop", pid="$STEP_0.pid"),
    )
    agent, _ = scripted([steps, DONE], consent=True)
    assert agent.process_query("Stop it").steps_taken == 2
    assert agent.ran == ["top", "inspect 42", "stop 42"]
    assert agent.console.asked == [ToolCall("stop", {"pid": 42})]


def test_a_missing_reference_ends_the_plan(scripted):
    agent, server = scripted(
        [plan(call("top"), call("inspect", pid="$PREV.x"), call("disk")), DONE]
    )
    agent.process_query("Why?")
    assert agent.ran == ["top"]
    assert "$PREV.x is not in the plan's results" in prompt_text(server.requests[1])


def test_the_initial_plan_is_one_step_before_the_model_is_prepared(scripted):
    agent, _ = scripted([DONE], first=[ToolCall("broken"), ToolCall("secret")])
    agent.tools.register(lambda: agent.ran.append("secret"), name="secret", hidden=True)
    agent.prepare_model = lambda: agent.ran.append("prepare")
    assert agent.process_query("Why?").steps_taken == 2
    agent.process_query("Again?")
    assert agent.ran == ["broken", "secret", "prepare", "broken", "secret"]


def test_the_model_cannot_see_or_call_a_hidden_tool(scripted):
    agent, server = scripted([call("secret"), DONE])
    agent.tools.register(lambda: agent.ran.append("secret"), name="secret", hidden=True)
    agent.process_query("Why?")
    assert agent.ran == []
    assert "secret" not in str(server.requests[0])


def test_a_model_that_cannot_be_prepared_leaves_the_fallback(scripted):
    def decline():
        raise HealthAgentError("Not loaded.")

    agent, server = scripted([DONE], first=PLAYBOOK)
    agent.prepare_model = decline
    result = agent.process_query("Why?")
    assert (result.status, result.reason, server.requests) == ("model_error", "Not loaded.", [])
    assert "process 1" in result.result


def test_stepwise_asks_after_every_call(scripted):
    script = [
        {"thought": "FINDING: Low on space. DECISION: Go on."},
        call("inspect", "FINDING: node.exe leads.", pid=42),
        call("inspect", pid=1),
        DONE,
    ]
    agent, server = scripted(script, first=PLAYBOOK, stepwise=True, max_tool_calls=2)
    assert agent.process_query("Why?").status == "completed"
    assert agent.ran == ["disk", "top", "inspect 42", "inspect 1"]
    assert [prompt_text(each).count("\n[data]") for each in server.requests] == [1, 2, 3, 4]
    assert not must_answer(server.requests[-1]), "going on with the plan must not use the budget"
    assert agent.console.of(events.Thought)[:2] == [
        events.Thought("Low on space.", "finding"),
        events.Thought("Go on.", "decision"),
    ]


@pytest.mark.parametrize(
    ("script", "settings"),
    [
        ([Error(status=404)], {}),
        (["{{{"], {}),
        ([{"thought": "Go on."}], {"max_steps": 2}),
        ([call("inspect", pid=9)], {"max_tool_calls": 0}),
    ],
)
def test_stepwise_completes_the_initial_plan_whatever_the_model_does(scripted, script, settings):
    agent, _ = scripted(script, first=PLAYBOOK, stepwise=True, **settings)
    assert agent.process_query("Why?").answered_by == "fallback"
    assert agent.ran == ["disk", "top", "inspect 1"]


LIMITS = {
    "steps": (inspections(), {"max_steps": 3}, 2, "step_limit"),
    "calls": (inspections(), {"max_tool_calls": 2}, 2, "tool_limit"),
    "calls in a plan": ([plan(*inspections())], {"max_tool_calls": 2}, 2, "tool_limit"),
    "plans": ([plan(c) for c in inspections()], {"max_plan_iterations": 2}, 2, "tool_limit"),
    "failures": ([call("broken", attempt=n) for n in range(9)], {}, 3, "tool_limit"),
    "A-A": ([call("disk")], {}, 1, "loop_detected"),
    "A-B-A-B": ([call("disk"), call("top")], {}, 3, "loop_detected"),
    "A-B longer": ([call("disk"), call("top")], {"max_consecutive_repeats": 6}, 5, "loop_detected"),
    "A-B-C": (inspections()[:3], {}, 5, "loop_detected"),
}


@pytest.mark.parametrize(("calls", "settings", "runs", "status"), LIMITS.values(), ids=LIMITS)
def test_code_ends_the_investigation(scripted, calls, settings, runs, status):
    agent, _ = scripted(restless(*calls), **settings)
    assert agent.process_query("Why?").status == "completed"
    assert len(agent.ran) == runs

    ignoring_schemas = itertools.cycle(calls)
    agent, server = scripted(lambda request: next(ignoring_schemas), **settings)
    result = agent.process_query("Why?")
    assert (result.status, result.answered_by, len(agent.ran)) == (status, "fallback", runs)
    assert sum(map(must_answer, server.requests)) == 1
    assert agent.results[0].text in result.result
    assert agent.console.texts(events.Notice) == [result.reason]


def test_a_repeat_costs_no_call_and_is_not_offered_again(scripted):
    script = [call("inspect", pid=1), call("top"), DONE]
    agent, server = scripted(script, first=PLAYBOOK[2:], max_tool_calls=1)
    agent.process_query("Why?")
    assert agent.ran == ["inspect 1", "top"]
    assert "inspect" not in str(server.requests[1]["response_format"])


def test_a_tool_with_no_arguments_is_not_offered_straight_after_it_ran(scripted):
    agent, server = scripted([call("disk"), call("top"), DONE])
    agent.process_query("Why?")
    offered = ["disk" in str(request["response_format"]) for request in server.requests]
    assert offered == [True, False, True]


def test_only_a_harmless_failure_is_tried_again(scripted):
    failing = call("flush", fail=True)
    agent, _ = scripted([call("broken"), call("broken"), call("top"), failing, plan(failing), DONE])
    agent.process_query("Why?")
    assert agent.ran == ["broken", "broken", "top", "flush"]


def test_a_refusal_is_final_for_that_query_only(scripted):
    script = [plan(call("stop", pid=1), call("flush")), call("stop", pid=2), call("disk"), DONE]
    agent, server = scripted(script)
    assert agent.process_query("Stop it").status == "refused"
    assert (agent.ran, len(agent.console.asked)) == ([], 1)
    assert must_answer(server.requests[1])
    assert State.ERROR_RECOVERY not in agent.console.states
    agent.process_query("And the disk?")
    assert agent.ran == ["disk"]


def test_a_tool_can_report_a_refusal_of_its_own(scripted):
    def gate() -> None:
        raise ToolRefusedError("Declined.")

    agent, _ = scripted([call("gate"), call("flush")])
    agent.tools.register(gate)
    assert (agent.process_query("Fix it").status, agent.ran) == ("refused", [])


def test_consent_covers_one_call(scripted):
    agent, _ = scripted([call("stop", pid=1), call("stop", pid=2), DONE], consent=True)
    agent.process_query("Stop them")
    assert len(agent.console.asked) == 2


@pytest.mark.parametrize(
    ("reply", "ran"),
    [
        ("{'tool': 'disk', 'tool_args': {},}", ["disk"]),
        ("{'tool': 'stop', 'tool_args': {'pid': 1}}", []),
        ('{"tool": "flush", "tool_args": {},}', []),
        ('{"plan": [{"tool": "disk"}, {"tool": "FLUSH"},]}', []),
    ],
)
def test_only_harmless_tools_run_from_repaired_json(scripted, reply, ran):
    agent, _ = scripted([reply, DONE], consent=True)
    assert (agent.process_query("Go").status, agent.ran) == ("completed", ran)


@pytest.mark.parametrize("garbage", ["", '{"tool": "disk", "tool_args": {"a": "C:', '{"x": 1}'])
def test_an_unreadable_reply_gets_one_request_to_resend(scripted, garbage):
    agent, server = scripted([garbage, DONE, garbage])
    assert agent.process_query("Why?").status == "completed"
    assert "Send it again" in prompt_text(server.requests[1])
    result = agent.process_query("Why?")
    assert (result.status, result.usage.model_calls) == ("unreadable", 2)


def test_native_calls(scripted, streaming):
    batch = Native([("disk", {}), ("inspect", {"pid": 7})], "FINDING: Two leads.")
    agent, server = scripted([batch, "All is well."], native_tools=True, streaming=streaming)
    assert agent.process_query("Why?").result == "All is well."
    assert agent.ran == ["disk", "inspect 7"]
    request = server.requests[1]
    assert "response_format" not in request
    assert request["tools"][0]["function"]["name"] == "broken"
    asked = [m["tool_calls"][0]["id"] for m in request["messages"] if "tool_calls" in m]
    answered = [m["tool_call_id"] for m in request["messages"] if m["role"] == "tool"]
    assert asked == answered
    assert len(set(asked)) == 2


def test_no_native_call_runs_if_one_is_cut_off(scripted):
    batch = Native([("flush", {}), ("inspect", '{"pid": 1')])
    agent, _ = scripted([batch, "Done."], native_tools=True)
    assert (agent.process_query("Why?").status, agent.ran) == ("completed", [])


def test_plain_tools_run_on_the_callers_thread_and_async_ones_do_not(scripted):
    async def elsewhere() -> str:
        return threading.current_thread().name

    agent, _ = scripted([plan(call("here"), call("elsewhere")), DONE])
    agent.tools.register(lambda: threading.current_thread().name, name="here")
    agent.tools.register(elsewhere)
    agent.process_query("Where?")
    assert [each.text for each in agent.results] == [threading.current_thread().name, "agent-io"]


def test_an_empty_or_overlapping_query_is_refused(scripted):
    agent, _ = scripted([call("nested"), DONE])
    agent.tools.register(lambda: agent.process_query("Inner"), name="nested")
    with pytest.raises(UsageError, match="empty"):
        agent.process_query(" \n")
    agent.process_query("Outer")
    assert "busy" in agent.results[0].text
