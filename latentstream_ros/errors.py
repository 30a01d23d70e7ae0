"""The error that every layer raises for a mistake that the user can put right."""


class InputError(Exception):
    """A bad setting, file, picture or request. The message alone names the cause."""
