"""Failures that are the user's to mend, as opposed to faults in the program."""


class LinregError(Exception):
    """Its text is shown as it stands, so it names the cause and, if there is one, the way out."""


class FormulaError(LinregError):
    """A mistake in a formula or expression, at characters `start` to `end` of its text."""

    def __init__(self, message: str, start: int = 0, end: int = 0) -> None:
        super().__init__(message)
        self.start = start
        self.end = end
