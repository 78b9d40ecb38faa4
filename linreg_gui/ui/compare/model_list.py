"""The kept models and the present one, a line each, with the edits that apply to them."""

from PySide6.QtCore import QEvent, Qt, Slot
from PySide6.QtWidgets import QLineEdit, QWidget

from linreg_gui.errors import LinregError
from linreg_gui.present.compare.descriptions import description, differences
from linreg_gui.present.format import clipped
from linreg_gui.project.choosing import PRESENT, keeping_any_terms, models_of, removing, renaming
from linreg_gui.project.project import KeptModel, Project
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    button,
    column,
    described,
    keep_room,
    row,
    text_label,
    tip_text,
    tool_button,
)


class ModelLine(QWidget):
    """The line of a kept model, or of the present one."""

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._model: KeptModel | None = None
        self._name = described(QLineEdit(maxLength=60), "Model name", "Type to rename this model")
        self._name.editingFinished.connect(self._rename)
        self._unnamed, self._what = text_label(PRESENT, "heading"), text_label(wrap=True)
        self._current = text_label("Current", "muted")
        self._current.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._use = button("Make current", "Go back to this model", self._make_current)
        tip = "Set this model aside, to compare it with the next"
        self._keep = button("Keep", tip, self._keep_present, "primary", "plus")
        self._remove = tool_button("trash", "Remove", "Remove this kept model", self._discard)
        keep_room(self._remove)
        names, actions = (self._name, self._unnamed), (self._current, self._use, self._keep)
        layout = row(*names, self._what, *actions, self._remove, spacing=8)
        layout.setStretch(2, 1)
        self.setLayout(layout)

    def show_model(
        self, model: KeptModel | None, shown: Project, change: str, current: bool
    ) -> None:
        if model is not None and model is not self._model:
            self._name.setText(model.name)
            self._name.setCursorPosition(0)
        self._model = model
        self._what.setText(clipped(change, 140))
        self._what.setToolTip(tip_text(description(shown)))
        for widget in (self._name, self._remove):
            widget.setVisible(model is not None)
        for other in (self._unnamed, self._keep):
            other.setVisible(model is None)
        self._current.setVisible(model is not None and current)
        self._use.setVisible(not current)

    def event(self, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Show, QEvent.Type.LayoutRequest):
            self._fit_text()  # by now the buttons have their style and font
        return super().event(event)

    def _fit_text(self) -> None:
        """Give every line's names one width, and its buttons another, so that they line up."""
        metrics = self.fontMetrics()
        for name in (self._name, self._unnamed):
            name.setFixedWidth(metrics.horizontalAdvance(PRESENT) + 2 * metrics.height())
        for action in (self._current, self._use, self._keep):
            action.setFixedWidth(max(self._use.sizeHint().width(), self._keep.sizeHint().width()))

    def _keep_present(self) -> None:
        if (project := self._session.project) is not None:
            self._session.edit("keep model", project.keeping())
            self._name.setFocus()  # this line is now the kept model's, ready to be named
            self._name.selectAll()

    def _make_current(self) -> None:
        if (project := self._session.project) is not None and self._model is not None:
            if not isinstance(self._session.failure, LinregError):
                project = keeping_any_terms(project)
            self._session.edit(f"go back to “{self._model.name}”", project.showing(self._model))

    def _discard(self) -> None:
        if (project := self._session.project) is not None and self._model is not None:
            self._session.edit(f"remove “{self._model.name}”", removing(project, self._model))

    @Slot()
    def _rename(self) -> None:
        project, model = self._session.project, self._model
        if project is None or model is None or not self._name.isModified():
            return
        name = self._name.text()
        self._name.setText(model.name)
        try:
            self._session.edit("rename model", renaming(project, model, name))
        except LinregError as error:
            self._session.fail(error)


class ModelList(QWidget):
    """The models' lines, each of which says what changed from the one above.

    Lines are reused, so that an edit leaves the keyboard's focus where it was.
    """

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._lines: list[ModelLine] = []
        self._layout = column(spacing=4)
        self.setLayout(self._layout)
        session.changed.connect(self._follow)
        self._follow()

    @Slot()
    def _follow(self) -> None:
        project = self._session.project
        models = [] if project is None else list(models_of(project).values())
        changes = differences(models)
        while len(self._lines) < len(models):
            self._lines.append(ModelLine(self._session))
            self._layout.addWidget(self._lines[-1])
        for index, line in enumerate(self._lines):
            line.setVisible(index < len(models))
            if project is not None and index < len(models):
                kept = project.kept[index] if index < len(project.kept) else None
                current = models[index].key == project.key
                line.show_model(kept, models[index], changes[index], current)
