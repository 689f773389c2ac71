"""The failure that ends a command."""


class LabError(Exception):
    """Something that the user has to put right; shown as a message, without a traceback."""
