"""The error that users are meant to read."""


class NndoctorError(Exception):
    """Wrong usage or unreadable input. The message names the cause, and needs no traceback."""
