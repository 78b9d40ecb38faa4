"""The settings that all of a project's figures share."""

from functools import partial

from msgspec import structs
from PySide6.QtGui import QColor, QFontDatabase, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QToolButton, QWidget

from linreg_gui.present.figure import Figure
from linreg_gui.present.printing.options import GROUP_COLOURS, colour_roles
from linreg_gui.project import figure_style as limits
from linreg_gui.project.figure_style import DEFAULT_STYLE, PRESETS, FigureStyle, Marker, Preset
from linreg_gui.ui.plots.editor.fields import Change, add_heading, form_on, show_number
from linreg_gui.ui.plots.paper import role_colours
from linreg_gui.ui.widgets.basic import Choice, check_box, described, panel, row, text_label
from linreg_gui.ui.widgets.number_edit import NumberEdit

_MARKER_SIZES = {"Tiny": 0.5, "Small": 0.75, "Usual": 1, "Large": 1.3, "Huge": 1.7}


class StyleForm(QWidget):
    def __init__(self, change: Change) -> None:
        super().__init__()
        self._change, self._style = change, DEFAULT_STYLE

        def number(name: str, tip: str, field: str, low: int, high: int) -> NumberEdit:
            return NumberEdit(name, tip, partial(self._set, field), (low, high), field == "dpi")

        self._preset = Choice("Preset", "Where the figure will be shown", self._set_preset)
        mm = limits.MIN_MM, limits.MAX_MM
        self._numbers = {
            "width": number("Width", "In millimetres", "width", *mm),
            "height": number("Height", "In mm. Left empty, it grows to hold names", "height", *mm),
            "dpi": number("Resolution", "Of a PNG or TIFF", "dpi", limits.MIN_DPI, limits.MAX_DPI),
            "font_size": number(
                "Text size",
                "In points, as printed",
                "font_size",
                limits.MIN_POINTS,
                limits.MAX_POINTS,
            ),
        }
        self._choices = {
            "font": Choice("Font", "The font of all the text", partial(self._set, "font")),
            "marker": Choice("Marker", "The shape of the points", partial(self._set, "marker")),
            "marker_size": Choice(
                "Marker size", "The size of the points", partial(self._set, "marker_size")
            ),
        }
        self._ticks = {
            field: check_box(text, tip, partial(self._set, field))
            for field, text, tip in (
                ("hollow", "Open markers", "Draw the points as outlines"),
                ("greyscale", "Greyscale", "Tell groups apart by marker and dashes alone"),
                ("grid", "Grid", "Draw a faint line at each tick"),
            )
        }
        self._swatches = {
            role: self._swatch(role) for role in ("points", "line", *map(str, range(GROUP_COLOURS)))
        }
        self._colours = panel(row(*self._swatches.values(), None, spacing=0))
        self._lay_out()

    def show_style(self, style: FigureStyle, figure: Figure) -> None:
        self._style = style
        self._preset.show_value(style.preset)
        for field, edit in self._numbers.items():
            show_number(edit, getattr(style, field), f"{round(getattr(style.page, field), 1):g}")
        for field, choice in self._choices.items():
            choice.show_value(getattr(style, field))
        for field, tick in self._ticks.items():
            tick.setChecked(getattr(style, field))
        roles, codes = colour_roles(figure), role_colours(style)
        for role, swatch in self._swatches.items():
            patch = QPixmap(swatch.iconSize())
            patch.fill(QColor(codes[role]))
            swatch.setIcon(QIcon(patch))
            swatch.setVisible(role in roles)
            described(swatch, f"Colour: {roles.get(role, role)}")
        self._colours.setEnabled(not style.greyscale)

    def _lay_out(self) -> None:
        form, numbers, choices = form_on(self), self._numbers, self._choices
        presets = ((f"{page.label} ({page.width:g} mm)", key) for key, page in PRESETS.items())
        self._preset.offer(presets, None)
        fonts = [(name, name) for name in QFontDatabase.families()]
        choices["font"].offer([("Arial or its like", ""), *fonts], "")
        choices["marker"].offer(((shape.value.capitalize(), shape) for shape in Marker), None)
        choices["marker_size"].offer(_MARKER_SIZES.items(), 1)
        add_heading(form, "All figures")
        form.addRow(self._preset)
        form.addRow(
            "Size", row(numbers["width"], text_label("×"), numbers["height"], text_label("mm"))
        )
        form.addRow("Picture", row(numbers["dpi"], text_label("dpi")))
        add_heading(form, "Text")
        form.addRow("Font", choices["font"])
        form.addRow("Size", row(numbers["font_size"], text_label("pt")))
        add_heading(form, "Markers and colours")
        form.addRow("Shape", choices["marker"])
        form.addRow("Size", choices["marker_size"])
        form.addRow(self._colours)
        for tick in self._ticks.values():
            form.addRow(tick)

    def _swatch(self, role: str) -> QToolButton:
        swatch = QToolButton()
        swatch.clicked.connect(lambda: self._pick_colour(role))
        return swatch

    def _pick_colour(self, role: str) -> None:
        chosen = QColorDialog.getColor(QColor(role_colours(self._style)[role]), self)
        if chosen.isValid():
            colours = dict(self._style.colours) | {role: chosen.name()}
            self._change(colours=tuple(colours.items()))

    def _set(self, field: str, value: object) -> None:
        self._change(**{field: value})

    def _set_preset(self, preset: Preset) -> None:
        self._change(**structs.asdict(self._style.with_preset(preset)))
