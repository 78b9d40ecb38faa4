"""The controls for the style of a table for a paper. Each change is an edit that can be undone."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from msgspec.structs import replace as changed
from PySide6.QtWidgets import QLineEdit

from linreg_gui.present.format import shortened
from linreg_gui.project.publishing import MAX_DECIMALS, Convention, Stars, Statistic, TableStyle
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import (
    Choice,
    add_action,
    button,
    described,
    passing_menu,
    pop_up_under,
)
from linreg_gui.ui.widgets.flow import Flow
from linreg_gui.words import counted

_SE, _CI, _BETA, _P = Statistic
_PRESETS = {"Economics style": Convention.ECONOMICS, "APA style": Convention.APA}
_STATISTICS = {
    "SE under": ((_SE,), False),
    "SE beside": ((_SE,), True),
    "Interval under": ((_CI,), False),
    "Interval beside": ((_CI,), True),
    "SE, interval under": ((_SE, _CI), False),
    "SE, β beside": ((_SE, _BETA), True),
    "SE, p beside": ((_SE, _P), True),
    "SE, interval, p beside": ((_SE, _CI, _P), True),
    "SE, interval, β, p beside": (tuple(Statistic), True),
    "Estimates alone": ((), False),
}
_DECIMALS = {"Decimals to suit": None} | {
    counted(count, "decimal"): count for count in range(MAX_DECIMALS + 1)
}
_STARS = {"No stars": Stars.NONE, "Stars from 0.05": Stars.FROM_5, "Stars from 0.10": Stars.FROM_10}
_MAX_TERMS = 200  # in the menu


class StyleControls(Flow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.terms: Mapping[str, str] = {}  # each one's title, by its name
        self._preset = Choice("Preset", "Follow a field's conventions", self._follow_preset)
        self._statistics = Choice(
            "With each estimate",
            "The standard error (SE), confidence interval, standardised estimate (β) or p-value",
            lambda pair: self._change(statistics=pair[0], beside=pair[1]),
        )
        self._decimals = Choice(
            "Decimals",
            "A fixed number, or as many as each line's standard errors need",
            lambda count: self._change(decimals=count),
        )
        self._stars = Choice(
            "Stars", "The p-value that earns one star", lambda stars: self._change(stars=stars)
        )
        tip = "Choose which terms to show, and whether with labels and reference levels"
        self._terms = button("Terms", tip, self._offer_terms, icon="down")
        self.title = described(QLineEdit(placeholderText="Title"), "Table title", "Your own title")
        self.title.editingFinished.connect(lambda: self._change(title=self.title.text().strip()))
        choices = self._preset, self._statistics, self._decimals, self._stars
        for choice in choices:
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.hold([*choices, self._terms])
        self.show_style(TableStyle())

    def show_style(self, style: TableStyle) -> None:
        self._preset.offer(_PRESETS.items(), style.convention)
        self._statistics.offer(_STATISTICS.items(), (style.statistics, style.beside))
        self._decimals.offer(_DECIMALS.items(), style.decimals)
        self._stars.offer(_STARS.items(), style.stars)
        if not self.title.hasFocus():
            self.title.setText(style.title)

    def suit(self, has_estimates: bool) -> None:
        """Disable what a table of correlations has no use for."""
        for control in (self._statistics, self.title):
            control.setEnabled(has_estimates)

    @property
    def _style(self) -> TableStyle:
        return TableStyle() if self._session.project is None else self._session.project.table_style

    def _follow_preset(self, convention: Convention) -> None:
        self._set(self._style.following(convention))

    def _change(self, **changes: object) -> None:
        self._set(changed(self._style, **changes))

    def _set(self, style: TableStyle) -> None:
        if (project := self._session.project) is not None and style != project.table_style:
            self._session.edit("change the table's style", replace(project, table_style=style))

    def _offer_terms(self) -> None:
        menu, hidden = passing_menu(self), self._style.hidden
        labels, references = self._style.labels, self._style.references
        add_action(menu, "Labels and units", partial(self._change, labels=not labels), labels)
        act = partial(self._change, references=not references)
        add_action(menu, "Reference levels", act, references)
        add_action(menu, "Show all terms", partial(self._change, hidden=())).setEnabled(
            bool(hidden)
        )
        menu.addSeparator()
        for name, title in list(self.terms.items())[:_MAX_TERMS]:
            toggled = tuple(sorted({*hidden} ^ {name}))
            act = partial(self._change, hidden=toggled)
            add_action(menu, shortened(title, 80), act, name not in hidden)
        pop_up_under(self._terms, menu)
