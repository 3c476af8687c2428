"""Failures that a user can act on. Each message names the cause and the next step."""


class HealthAgentError(Exception):
    """The job could not be done."""

    exit_status = 1


class UsageError(HealthAgentError):
    """An argument, a setting or an input file is wrong."""

    exit_status = 2
