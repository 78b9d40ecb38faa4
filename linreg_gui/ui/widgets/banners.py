"""Banners that would pile up, merged into one line that opens."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtWidgets import QWidget

from linreg_gui.ui.widgets.basic import button, column, panel, row

_GRAVITY = {"failure": 0, "caution": 1}
_CHANGES = (QEvent.Type.ShowToParent, QEvent.Type.HideToParent, QEvent.Type.DynamicPropertyChange)


class Banners(QWidget):
    """Shows the gravest of its banners, the first among equals, and a link to the rest.

    Each banner still shows and hides itself. Its role says how grave it is. One that is
    `pinned` is never folded away.
    """

    def __init__(self, *banners: QWidget) -> None:
        super().__init__()
        self._holders: dict[QWidget, QWidget] = {}
        self._opened = False
        self._more = button("More notices", "Show or fold the other notices", self._toggle, "link")
        self._pile = column(spacing=4)
        layout = row(self._pile, self._more, spacing=4)
        layout.setStretch(0, 1)
        layout.setAlignment(self._more, Qt.AlignmentFlag.AlignTop)
        self.setLayout(layout)
        self.hold(*banners)

    def hold(self, *banners: QWidget) -> None:
        for banner in banners:
            self._holders[banner] = panel(column(banner))
            self._pile.addWidget(self._holders[banner])
            banner.installEventFilter(self)
        self._arrange()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in _CHANGES:
            self._arrange()
        return False

    def _toggle(self) -> None:
        self._opened = not self._opened
        self._arrange()

    def _arrange(self) -> None:
        speaking = [banner for banner in self._holders if not banner.isHidden()]
        speaking.sort(key=lambda banner: _GRAVITY.get(banner.property("role"), len(_GRAVITY)))
        folded = [banner for banner in speaking[1:] if not banner.property("pinned")]
        self._opened = self._opened and bool(folded)
        shown = [banner for banner in speaking if self._opened or banner not in folded]
        for banner, holder in self._holders.items():
            holder.setVisible(banner in shown)
        self._more.setText("Fewer" if self._opened else f"+{len(folded)} more")
        self._more.setVisible(bool(folded))
        if not speaking or self.parentWidget() is not None:  # or it would open as a window
            self.setVisible(bool(speaking))
