"""Failures that a user can act on, each with the exit status that the commands give it."""


class ScorehouseError(Exception):
    """A failure whose message is the whole story: the commands print it with no traceback."""

    exit_code = 6


class UsageError(ScorehouseError):
    """A wrong argument, or a request that this warehouse cannot serve."""

    exit_code = 2


class PolicyError(UsageError):
    """A policy file or setting that cannot be used."""


class WarehouseBusyError(ScorehouseError):
    """Another process is writing to the warehouse."""

    exit_code = 3


class InputError(ScorehouseError):
    """A file that cannot be read at all, or a rejected record under `--strict`."""

    exit_code = 5


class BuildError(ScorehouseError):
    """The build did not finish. The marts published before it stand."""

    exit_code = 6
