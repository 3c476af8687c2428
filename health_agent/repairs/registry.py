"""Every repair that the gate knows."""

from health_agent.repairs import clear_port, terminate
from health_agent.repairs.action import Action

FIXES: dict[str, Action] = {}
ACTIONS = FIXES | {
    action.name: action for action in (terminate.ONE, terminate.MANY, clear_port.ACTION)
}
REVERSALS: dict[str, Action] = {}
