"""Errors that the user can mend."""


class UserError(Exception):
    """Shown as one line with exit status 1. The message names the cause and, where it can, the fix."""


class StoreReplaced(Exception):
    """The store that a command had open was set aside or removed. The command has to start again."""
