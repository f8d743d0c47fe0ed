"""The one kind of exception that reaches users."""


class InputError(Exception):
    """Something a person can put right. The message names the cause and the cure."""
