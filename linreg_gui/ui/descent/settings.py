"""The settings of a descent: the everyday ones in a bar, and the rest folded under it."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, Qt, Slot
from PySide6.QtWidgets import QLineEdit, QWidget

from linreg_gui.errors import LinregError
from linreg_gui.model.descent_options import MAX_EPOCHS, DescentOptions
from linreg_gui.model.spec import Method, ModelSpec
from linreg_gui.present import format as show
from linreg_gui.solvers.descent.run import Run
from linreg_gui.stats.estimators.descent.plan import slow_rate, swinging_rate, with_options
from linreg_gui.stats.estimators.descent.race import MODES, Race
from linreg_gui.ui.descent.rate_slider import RateSlider
from linreg_gui.ui.widgets.arranging import Wrapping
from linreg_gui.ui.widgets.basic import (
    Choice,
    button,
    check_box,
    column,
    described,
    panel,
    row,
    text_label,
    tip_text,
    with_role,
)
from linreg_gui.ui.widgets.icons import set_icon
from linreg_gui.ui.widgets.number_edit import NumberEdit
from linreg_gui.ui.widgets.segments import Segments
from linreg_gui.words import listed

_MODE_TIPS = (
    "Each step uses every row",
    "Each step uses a few rows, drawn at random",
    "Each step uses one row, drawn at random",
)
_SCHEDULES = (("Automatic", None), ("Constant", "constant"), ("Decaying, averaged", "decaying"))
_MORE_TIP = "Epochs, tolerance, batch size, schedule, seed and starting point"
_FOLDED = ("epochs", "tolerance", "batch_size", "schedule", "start", "shuffle")
_START_TIP = "One value for each coefficient, in the data's units, with spaces between them"


class Settings(QWidget):
    """The settings bar. `change` gets a label for undo, the new spec, and whether it is a drag."""

    def __init__(
        self, change: Callable[[str, ModelSpec, bool], object], raced: Callable[[], object]
    ) -> None:
        super().__init__()
        self._change, self._raced = change, raced
        self._spec: ModelSpec | None = None
        self._modes = Segments(
            list(zip(MODES.values(), _MODE_TIPS, strict=True)), self._set_mode, folds=False
        )
        self._slider = RateSlider(partial(self._set, "learning_rate", dragged=True))
        self._numbers: dict[str, NumberEdit] = {}
        tip = "α, followed exactly. Leave it empty to have it chosen."
        rate = self._number("learning_rate", "Learning rate", tip, (1e-300, 1e300))
        tip = "Give every feature mean 0 and standard deviation 1, which rounds the valley"
        self._scaling = check_box("Standardise", tip, partial(self._set, "scaling"))
        self.race = Choice("Race", "Overlay the three modes, or four rates", lambda _: raced())
        self.race.offer([("No race", None), *((kind.value, kind) for kind in Race)], None)
        self._more = self._make_more()
        self._fold = button("More", _MORE_TIP, self._toggle, "link", "right")
        self._reset = button(
            "Reset", "End any race, and put back every setting but the mode", self._clear, "link"
        )
        for each in self._scaling, self.race:  # after a click, the keys still steer the playback
            each.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        rates = row(text_label("Rate α"), self._slider, rate)
        rates.setAlignment(rate, Qt.AlignmentFlag.AlignVCenter)  # or its height limits the slider's
        self._links = panel(row(self._fold, self._reset))
        rest = panel(row(self._scaling, self.race, None, self._links))
        self.setLayout(
            column(
                Wrapping((panel(row(self._modes, None)), 0), (panel(rates), 1), (rest, 0)),
                self._more,
            )
        )
        self._more.hide()
        self._set_widths()
        self._slider.sliderReleased.connect(self._give_keys_back)
        for box in self.findChildren(QLineEdit):  # queued, or the same Enter would press Play
            box.returnPressed.connect(self._leave_box, Qt.ConnectionType.QueuedConnection)

    def changeEvent(self, event: QEvent) -> None:
        if event.type() in (QEvent.Type.FontChange, QEvent.Type.StyleChange) and self.layout():
            self._set_widths()

    def show_spec(self, spec: ModelSpec | None) -> None:
        self._spec = spec
        self.setEnabled(spec is not None)
        if spec is None:
            return
        options = spec.descent
        self._modes.show_index(list(MODES).index(spec.method))
        for field, edit in self._numbers.items():
            edit.show_value(getattr(options, field))
        self._seed.show_value(spec.seed)
        self._scaling.setChecked(options.scaling)
        self._shuffle.setChecked(options.shuffle)
        self._schedule.show_value(options.schedule)
        self._start.setText(" ".join(f"{value:.12g}" for value in options.start or ()))
        self._start.setCursorPosition(0)
        self._mark_start("")
        self._numbers["batch_size"].setEnabled(spec.method is Method.MINI_BATCH)
        for each in self._seed, self._shuffle:
            each.setEnabled(spec.method is not Method.BATCH)
        self._mark_folded(spec)

    def set_presenting(self, presenting: bool) -> None:
        """While presenting, keep only the rate and the settings that are in use."""
        if presenting == self._links.isHidden():
            return
        is_batch = self._spec is None or self._spec.method is Method.BATCH
        self._modes.setVisible(not (presenting and is_batch))
        self._scaling.setVisible(not (presenting and self._scaling.isChecked()))
        self.race.setVisible(not presenting or self.race.value is not None)
        self._links.setVisible(not presenting)
        if presenting and not self._more.isHidden():
            self._toggle()

    def show_choices(self, run: Run) -> None:
        """Show what the program has chosen, in the fields that were left to it."""
        self._offer_reset()  # a race may have begun or ended
        plan = run.plan
        self._slider.show_rate(
            plan.rate, slow_rate(run.surface, plan), swinging_rate(plan), plan.limit
        )
        chosen = plan.rate, plan.epochs, plan.aim, plan.batch_size
        for field, value in zip(self._numbers, chosen, strict=True):
            self._numbers[field].setPlaceholderText(f"auto {show.brief(value, 2)}")

    def _set_widths(self) -> None:
        wide = self.fontMetrics().horizontalAdvance
        self._numbers["learning_rate"].setFixedWidth(wide("auto 0.000088") + 20)
        self.race.setMinimumWidth(wide(Race.MODES) + 40)
        for field in *(self._numbers[each] for each in _FOLDED[:3]), self._schedule, self._start:
            field.setMinimumWidth(wide("auto 100 000") + 20)

    def _mark_folded(self, spec: ModelSpec) -> None:
        """Count the settings under More that are set, so that none goes unnoticed."""
        usual = DescentOptions()
        given = [each for each in _FOLDED if getattr(spec.descent, each) != getattr(usual, each)]
        if spec.seed:
            given.append("seed")
        self._fold.setText(f"More ({len(given)} set)" if given else "More")
        tip = f"Set here: {listed(given).replace('_', ' ')}" if given else _MORE_TIP
        described(self._fold, "More", tip)
        self._offer_reset()

    def _offer_reset(self) -> None:
        spec = self._spec
        is_changed = spec is not None and (spec.descent != DescentOptions() or bool(spec.seed))
        self._reset.setEnabled(is_changed or self.race.value is not None)

    def _make_more(self) -> QWidget:
        stop = "Stop when the fitted values are this share of the residual SD from the exact fit's"
        tip = "A decaying rate is halved in stages, and the run ends on the average of its last"
        self._schedule = Choice("Schedule", tip, partial(self._set, "schedule"))
        self._schedule.offer(_SCHEDULES, None)
        tip = "The same seed draws the same rows"
        self._seed = NumberEdit("Seed", tip, self._set_seed, (0, 2**53), True, "0")
        self._start = described(QLineEdit(placeholderText="all 0"), "Start from", _START_TIP)
        self._start.editingFinished.connect(self._set_start)
        tip = "Take the rows in a new random order in each epoch, and not in the table's"
        self._shuffle = check_box("Shuffle rows", tip, partial(self._set, "shuffle"))
        fields = (
            self._number("epochs", "Most epochs", "Passes over the data", (1, MAX_EPOCHS), True),
            self._number("tolerance", "Tolerance", stop, (0, 0.99)),
            self._number("batch_size", "Batch size", "Rows in a step", (1, MAX_EPOCHS), True),
            self._schedule,
            self._seed,
            self._start,
        )
        parts = [
            (panel(column(text_label(field.accessibleName(), "small"), field, spacing=1)), share)
            for field, share in zip(fields, (3, 3, 3, 4, 2, 5), strict=True)
        ]
        return Wrapping(
            *parts, (panel(column(text_label(" ", "small"), self._shuffle, spacing=1)), 0)
        )

    def _number(
        self, field: str, name: str, tip: str, limits: tuple[float, float], whole: bool = False
    ) -> NumberEdit:
        self._numbers[field] = NumberEdit(
            name, tip, partial(self._set, field), limits, whole, "auto"
        )
        return self._numbers[field]

    def _toggle(self) -> None:
        self._more.setVisible(self._more.isHidden())
        set_icon(self._fold, "right" if self._more.isHidden() else "down", "accent")

    def _set(self, field: str, value: object, dragged: bool = False) -> None:
        if self._spec is not None:
            label = f"the descent's {field.replace('_', ' ')}"
            self._change(label, with_options(self._spec, **{field: value}), dragged)

    def _clear(self) -> None:
        if self._spec is not None:
            cleared = self._spec.replace(descent=DescentOptions(), seed=0)
            self.race.show_value(None)
            self._change("the descent's settings", cleared, False)
            self._raced()

    @Slot()
    def _give_keys_back(self) -> None:
        """Move the focus to the page, so that the keys steer the playback again."""
        if page := self.parentWidget():
            page.setFocus()

    @Slot()
    def _leave_box(self) -> None:
        box = self.window().focusWidget()
        if (
            isinstance(box, QLineEdit)
            and self.isAncestorOf(box)
            and box.property("role") != "invalid"
        ):
            self._give_keys_back()

    def _set_mode(self, index: int) -> None:
        if self._modes.buttons[index].underMouse():
            self._give_keys_back()
        if self._spec is not None:
            self._change("the descent's mode", self._spec.replace(method=list(MODES)[index]), False)

    def _set_seed(self, seed: float | None) -> None:
        if self._spec is not None:
            self._change("the seed", self._spec.replace(seed=int(seed or 0)), False)

    def _set_start(self) -> None:
        if not self._start.isModified():
            return
        self._start.setModified(False)
        texts = self._start.text().replace("−", "-").replace(";", " ").split()
        try:
            values = [float(text.strip(",").replace(",", ".")) for text in texts]
            self._set("start", tuple(values) or None)
        except (ValueError, LinregError):
            self._mark_start("Type numbers with spaces between them, such as 0 1.5.")

    def _mark_start(self, mistake: str) -> None:
        with_role(self._start, "invalid" if mistake else "")
        self._start.setToolTip(tip_text(mistake or _START_TIP))
