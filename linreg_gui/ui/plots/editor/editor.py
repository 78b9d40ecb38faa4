"""The figure editor, which lies over the window. Each change is an edit of the project."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import Qt, Slot
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QWidget

from linreg_gui.present.figure import Figure
from linreg_gui.present.printing.options import Options, options
from linreg_gui.present.printing.styled import Styled, plot_key, styled
from linreg_gui.project.figure_style import DEFAULT_STYLE, FigureStyle, PlotStyle
from linreg_gui.ui.jobs import Lane
from linreg_gui.ui.plots.canvas import Canvas
from linreg_gui.ui.plots.editor.plot_form import PlotForm
from linreg_gui.ui.plots.editor.preview import FigurePreview
from linreg_gui.ui.plots.editor.style_form import StyleForm
from linreg_gui.ui.plots.sharing import Sharing
from linreg_gui.ui.plots.stage import host_of
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import button, column, described, row, scrolling, text_label
from linreg_gui.ui.widgets.controls import Cover

_SIDE = 16  # lines of text, as the width of each form


class _Drawn(NamedTuple):
    styled: Styled
    options: Options


def _draw(figure: Figure, style: FigureStyle) -> _Drawn:
    return _Drawn(styled(figure, style), options(figure, style))


class FigureEditor(Cover):
    """Edits the style of whatever `canvas` shows. `home` is the plot that it was opened from."""

    def __init__(self, session: Session, home: QWidget, canvas: Canvas) -> None:
        super().__init__(host_of(home), "surface")
        self._session, self._canvas = session, canvas
        self._lane, self._sharing = Lane(session.jobs, self), Sharing(session, canvas, False)
        described(self, "Figure editor").setToolTip("")
        back = button("Back", "Return to the window (Esc)", self.leave, icon="left")
        self.style_form, self.preview = StyleForm(self._set_style), FigurePreview()
        self.plot_form = PlotForm(self._set_plot)
        top = row(
            back,
            text_label(
                "Changes are kept with the project, and Undo takes them back.", "small", True
            ),
            button("Reset", "Put all of these settings back as they were at first", self._reset),
            button("Copy figure", "Copy it as a picture", self._copy, icon="copy"),
            button("Save figure…", "Save it as PDF, SVG, PNG or TIFF", self._save, "primary"),
            spacing=8,
        )
        top.setStretch(1, 1)
        sides = [scrolling(form) for form in (self.style_form, self.plot_form)]
        for side in sides:
            side.setFixedWidth(_SIDE * self.fontMetrics().height())
        body = row(sides[0], self.preview, sides[1], spacing=10)
        body.setStretch(1, 1)
        self.setLayout(column(top, body, spacing=10, margins=10))
        session.changed.connect(self.refresh)
        session.opened.connect(self.leave)
        self.show()
        back.setFocus()
        self.refresh()

    @Slot()
    def refresh(self) -> None:
        if self.isHidden():
            return
        figure, style = self._canvas.figure, self._style
        self.style_form.show_style(style, figure)
        self._lane.run("", partial(_draw, figure, style), self._show)

    @Slot()
    def leave(self) -> None:
        self._canvas.setFocus()  # which first ends the typing in a field
        self._lane.cancel()
        self.hide()
        self.deleteLater()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        """Keep Tab out of the controls underneath."""
        widget = first = self.focusWidget() or self
        step = QWidget.nextInFocusChain if forwards else QWidget.previousInFocusChain
        while (widget := step(widget) or first) is not first:
            takes_tab = widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
            if (
                takes_tab
                and self.isAncestorOf(widget)
                and widget.isVisible()
                and widget.isEnabled()
            ):
                widget.setFocus(Qt.FocusReason.TabFocusReason)
                break
        return True

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.leave()
        else:
            event.ignore()

    @property
    def _style(self) -> FigureStyle:
        project = self._session.project
        return DEFAULT_STYLE if project is None else project.figure_style

    @property
    def _plot(self) -> PlotStyle:
        return self._style.of_plot(plot_key(self._canvas.figure))

    def _show(self, drawn: _Drawn) -> None:
        self.plot_form.show_style(self._plot, drawn.options)
        self.preview.show_figure(drawn.styled, drawn.options.caution)

    def _copy(self) -> None:
        self.setFocus()
        self._sharing.copy()

    def _save(self) -> None:
        self.setFocus()  # so that what is being typed counts
        self._sharing.save()

    def _commit(self, label: str, style: FigureStyle) -> None:
        if (project := self._session.project) is not None and style != project.figure_style:
            self._session.edit(label, replace(project, figure_style=style))

    def _set_style(self, **changes: object) -> None:
        self._commit("change the figures' style", self._style.replace(**changes))

    def _set_plot(self, axis: str = "", **changes: object) -> None:
        """Change this plot's style, or that of its axis "x" or "y"."""
        plot = self._plot
        if axis:
            changes = {axis: getattr(plot, axis).replace(**changes)}
        if (changed := plot.replace(**changes)) != plot:
            self._commit("edit the figure", self._style.with_plot(changed))

    def _reset(self) -> None:
        self.setFocus()
        plain = FigureStyle(plots=self._style.plots).with_plot(PlotStyle(self._plot.key))
        self._commit("reset the figure", plain)
