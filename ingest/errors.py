"""Errors that are shown as a message, never as a traceback. Each names the place, the problem and the way out."""


class IngestError(Exception):
    """The command failed."""

    exit_status = 1


class WrongCallError(IngestError):
    """The command line or the project's settings are wrong."""

    exit_status = 2


class RefusedError(IngestError):
    """One file can't be staged and needs a person. The other files still load."""

    exit_status = 3


def outcome(exit_status: int) -> str:
    return {0: "done", 3: "needs a person"}.get(exit_status, "failed")


def missing_extra(what: str, extra: str) -> IngestError:
    return IngestError(f'{what} is not installed. In a clone of the loader, run: pip install ".[{extra}]"')
