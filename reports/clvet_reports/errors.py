"""Errors that end a command with a message, and the exit codes that go with them."""

EXIT_OK = 0
EXIT_REGRESSION = 1
EXIT_USAGE = 2
EXIT_INCOMPLETE = 4


class CommandError(Exception):
    exit_code = EXIT_INCOMPLETE


class InputError(CommandError):
    """Wrong usage, or a bad input file."""

    exit_code = EXIT_USAGE


class ToolError(CommandError):
    """A program or library that the command needs is missing, or failed."""
