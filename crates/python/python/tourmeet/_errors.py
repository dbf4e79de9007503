class Error(Exception):
    """The base of this package's exceptions."""


class InputError(Error, ValueError):
    """A scenario, an argument or a seat's move is invalid, or a key is missing."""


class DatabaseError(Error):
    """The database cannot be read or written, or a query is invalid."""


class MeetingFailed(Error):
    """A provider or a rule failed, or another run has the meeting. Running it again carries on."""


class CapReached(Error):
    """`max_cost` or `max_tokens` is reached. Running it with a higher one carries on."""
