"""Failures that are the user's to mend, as opposed to faults in the program."""


class LinregError(Exception):
    """A failure shown to the user as it stands, so its text names the cause and any way out."""


class FormulaError(LinregError):
    """A mistake in a formula or expression, at characters `start` to `end` of its text."""

    def __init__(self, message: str, start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.start = start
        self.end = end
