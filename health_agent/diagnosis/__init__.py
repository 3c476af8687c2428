"""From readings to a verdict: playbooks, correlation, ranking and the answer check."""
