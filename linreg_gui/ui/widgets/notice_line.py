"""Several notices as one line, which opens."""

from collections.abc import Sequence

from PySide6.QtCore import QSize
from PySide6.QtWidgets import QPushButton, QSizePolicy

from linreg_gui.ui.widgets.basic import described, row, text_label, with_role
from linreg_gui.ui.widgets.controls import NOTICE_ICONS, Banner, ElidedLabel, IconLabel, Offer

_MAX_SHOWN = 8


class NoticeLine(QPushButton):
    """Shows the first notice and counts the rest. Put `details`, which it opens, under it."""

    def __init__(self) -> None:
        super().__init__()
        self.details = Banner()
        self._said: tuple[str, str, Sequence[Offer]] = "", "note", ()
        self._icon, self._arrow = IconLabel("info", size=1), IconLabel("right", size=0.9)
        self._first, self._more = ElidedLabel(), text_label(role="muted")
        self._line = row(self._icon, self._first, self._more, self._arrow, margins=(7, 2, 5, 2))
        self._line.setStretch(1, 1)
        self.setLayout(self._line)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setCheckable(True)
        self.toggled.connect(self._follow)
        self.hide()

    def say(self, notices: Sequence[str], role: str = "note", offers: Sequence[Offer] = ()) -> None:
        """Show the notices, or hide if there are none. The roles are those of a Banner."""
        shown, rest = list(notices[:_MAX_SHOWN]), len(notices) - _MAX_SHOWN
        if rest > 0:
            shown.append(f"The report has {rest:,} more.")
        self._said = "\n".join(shown), role, offers
        with_role(described(self, "Notices", self._said[0]), role)
        self._icon.show_icon(*NOTICE_ICONS[role])
        self._first.setText(notices[0] if notices else "")
        self._more.setText(f"+{len(notices) - 1:,}")
        self._more.setVisible(len(notices) > 1)
        self.setVisible(bool(notices))
        self.setChecked(self.isChecked() and bool(notices))
        self._follow()

    def sizeHint(self) -> QSize:
        return self._line.sizeHint()

    def minimumSizeHint(self) -> QSize:
        return self._line.minimumSize()

    def _follow(self) -> None:
        text, role, offers = self._said
        self._arrow.show_icon("down" if self.isChecked() else "right")
        self.details.say(text if self.isChecked() else "", role, offers)
