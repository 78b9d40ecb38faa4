"""What the status bar says of the rows: those left out, and those selected."""

from functools import partial

import numpy as np
from PySide6.QtCore import QTimer, Slot
from PySide6.QtWidgets import QWidget

from linreg_gui.present.notices import left_out_notice
from linreg_gui.project.by_group import open_group
from linreg_gui.ui.by_group.opening import close_group
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import button, panel, row, text_label, tip_text
from linreg_gui.ui.widgets.controls import ElidedLabel
from linreg_gui.words import counted

_NEWS_STAYS = 6000  # ms


class RowStatus(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._left_out, self._news = ElidedLabel(), ElidedLabel(role="muted")
        self._show = button("Show", "Select the rows that are left out", self._show_rows, "link")
        self._count = text_label()
        self._exclude = button(
            "Exclude", "Fit without the selected rows. They stay in the table.", None, "link"
        )
        self._include = button("Bring back", "Use the selected rows again", None, "link")
        clear = button("Clear", "Select nothing", lambda: session.select(np.empty(0, int)), "link")
        self._selection = panel(row(self._count, self._exclude, self._include, clear, spacing=2))
        tip = "Make the model of all the rows the present one again"
        self._all_groups = button("All groups", tip, partial(close_group, session), "link")
        parts = (self._left_out, self._show, self._all_groups, self._selection, self._news)
        self.setLayout(row(*parts, None, spacing=10, margins=(8, 0, 8, 0)))
        self._forget = QTimer(self, singleShot=True, interval=_NEWS_STAYS)
        self._forget.timeout.connect(self._news.clear)
        self._exclude.clicked.connect(session.exclude_selected)
        self._include.clicked.connect(session.include_selected)
        session.told.connect(self._tell)
        session.opened.connect(self._news.clear)
        for signal in (session.fitted, session.changed, session.selected):
            signal.connect(self._update)
        self._update()

    @Slot(str)
    def _tell(self, text: str) -> None:
        self._news.setText(text)
        self._forget.start()

    @Slot()
    def _update(self) -> None:
        session = self._session
        left_out = () if session.fit is None else session.fit.problem.sample.left_out
        total = sum(len(group.rows) for group in left_out)
        several = len(left_out) > 1
        reasons = "; ".join(
            f"{group.reason} ({len(group.rows):,})" if several else group.reason
            for group in left_out[:6]
        )
        self._left_out.setText(f"{counted(total, 'row')} left out: {reasons}")
        self._left_out.setToolTip(tip_text("\n".join(map(left_out_notice, left_out[:30]))))
        self._left_out.setVisible(bool(total))
        self._show.setVisible(bool(total))
        project = session.project
        self._all_groups.setVisible(project is not None and open_group(project) is not None)
        selected = session.selected_count
        self._selection.setVisible(bool(selected))
        if selected and session.project is not None:
            excluded = np.count_nonzero(session.selection[session.project.excluded])
            self._count.setText(f"{counted(selected, 'row')} selected ")
            self._exclude.setVisible(bool(excluded < selected))
            self._include.setVisible(bool(excluded))

    def _show_rows(self) -> None:
        if (fit := self._session.fit) is not None:
            self._session.tab_wanted.emit("Data")
            left_out = [group.rows for group in fit.problem.sample.left_out]
            self._session.select_in_worker(partial(np.concatenate, left_out))
