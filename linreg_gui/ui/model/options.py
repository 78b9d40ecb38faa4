"""The method, the weights and the standard errors."""

from functools import partial
from typing import Any

from PySide6.QtCore import Slot
from PySide6.QtWidgets import QSizePolicy, QWidget

from linreg_gui.data.dataset import Dataset, Kind
from linreg_gui.model.formula.expression import Name, columns_in, label
from linreg_gui.model.formula.formula import Formula
from linreg_gui.model.spec import CovarianceType, Method, ModelSpec
from linreg_gui.present import format as show
from linreg_gui.present.summary import short_name
from linreg_gui.project.clusters import clustered_by
from linreg_gui.project.editing.replicate_weights import weight_by_spread
from linreg_gui.stats.estimators.table import ESTIMATORS
from linreg_gui.stats.inference.covariance import COVARIANCES
from linreg_gui.ui.model.series_menu import choose_method
from linreg_gui.ui.model.weights_box import WeightsBox
from linreg_gui.ui.session import Session
from linreg_gui.ui.widgets.basic import Choice, column, panel, row, text_label
from linreg_gui.ui.widgets.controls import Section
from linreg_gui.ui.widgets.number_edit import NumberEdit

_METHOD_TIP = (
    "How the coefficients are found. Least squares is exact. Descent reaches the same "
    "answer step by step. Ridge, lasso and elastic net shrink the coefficients. Huber's fit "
    "resists outliers, and MM also groups of them and far-out rows. Quantile regression fits the "
    "median or a percentile. Deming regression compares two instruments that both have errors."
)
_ERRORS_TIP = (
    "Robust errors allow for unequal spread, clustered ones for groups of related rows, and "
    "Newey-West for a time series. The bootstrap resamples the rows."
)
_AS_THEY_STAND = ("as they stand",)  # a value that no column's name can equal
_NO_TABLE, _DEFAULTS = Dataset(()), ModelSpec(Formula(Name("y")))


class OptionsPanel(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._listed: object = None
        self._make_controls()
        self._rows = {
            "method": _stacked("Method", self._method),
            "penalty": _beside("Penalty", self._penalty),
            "l1_ratio": _beside("L1 ratio", self._ratio),
            "quantile": _beside("Quantile", self._quantile),
            "error_ratio": _beside("Error ratio", self._error_ratio),
            "errors": _stacked("Standard errors", self._errors),
            "cluster": _beside("Cluster by", self._groups),
            "second_cluster": _beside("and by", self._second_groups),
            "order": _beside("Time order", self._order),
            "lags": _beside("Lags", self._lags),
            "weights": _beside("Weights", self._weights),
            "counts": _beside("Counts", self._counts),
            "level": _beside("CI level, %", self._level),
            "seed": _beside("Seed", self._seed),
        }
        tip = "The method, standard errors, weights, clusters, time order and confidence level"
        content = panel(column(*self._rows.values(), spacing=5))
        self._section = Section("Method, errors", tip, content)
        self.setLayout(column(self._section))
        session.changed.connect(self._mirror)

    def focus_method(self) -> None:
        self._section.unfold(True)
        self._method.setFocus()

    def _make_controls(self) -> None:
        self._method = Choice("Method", _METHOD_TIP, self._set_method)
        self._method.brief = short_name
        self._method.offer(
            ((record.name, key) for key, record in ESTIMATORS.items()), Method.NORMAL
        )
        self._errors = Choice("Standard errors", _ERRORS_TIP, lambda kind: self._set(errors=kind))
        self._errors.offer(
            ((record.label, key) for key, record in COVARIANCES.items()), CovarianceType.CLASSICAL
        )
        self._weights = WeightsBox(
            lambda weights: self._set(weights=weights),
            self._session.tell,
            partial(self._session.edit_in_worker, "weight by replicates", weight_by_spread),
        )
        self._counts = Choice(
            "Counts",
            "Frequency weights: the column that says how many cases each row stands for",
            lambda name: self._set(counts=name),
        )
        self._groups = Choice(
            "Cluster by",
            "The column that marks related rows, such as the same patient or site",
            lambda name: self._session.edit_in_worker(
                "change of cluster", partial(clustered_by, name=name)
            ),
        )
        self._second_groups = Choice(
            "Second cluster",
            "A second grouping that crosses the first, such as years beside firms",
            lambda name: self._set(second_cluster=name),
        )
        self._order = Choice(
            "Time order", "Whether the rows follow each other in time", self._set_order
        )
        self._penalty = NumberEdit(
            "Penalty",
            "How hard the coefficients are shrunk. Left empty, cross-validation chooses.",
            lambda value: self._set(penalty=value),
            (0, float("inf")),
            placeholder="cross-validated",
        )
        self._ratio = NumberEdit(
            "L1 ratio",
            "From 0, which is ridge, to 1, which is the lasso",
            lambda value: self._set(l1_ratio=0.5 if value is None else value),
            (0, 1),
            placeholder="0.5",
        )
        self._quantile = NumberEdit(
            "Quantile",
            "The share of cases that lie below the fit: 0.5 for the median, 0.9 for the top tenth",
            lambda value: self._set(quantile=value or 0.5),
            (1e-6, 1 - 1e-6),
            placeholder="0.5",
        )
        self._error_ratio = NumberEdit(
            "Error ratio",
            "The variance of the response's measurement error over that of the predictor's",
            lambda value: self._set(error_ratio=value or 1.0),
            (1e-12, 1e12),
            placeholder="1",
        )
        self._lags = NumberEdit(
            "Lags",
            "How many rows apart errors may still be related",
            lambda value: self._set(lags=value),
            (0, 1e6),
            whole=True,
        )
        self._level = NumberEdit(
            "Confidence level",
            "The level of every interval, in percent",
            lambda value: self._set(level=round((value or 95) / 100, 12)),
            (1, 99.9999),
            placeholder="95",
        )
        self._seed = NumberEdit(
            "Seed",
            "The same seed gives the same resamples, folds and shuffles",
            lambda value: self._set(seed=value or 0),
            (0, 1e9),
            whole=True,
            placeholder="0",
        )

    def _set(self, **changes: Any) -> None:
        if (spec := self._session.spec) is not None:
            what = next(iter(changes)).replace("_", " ")
            self._session.set_spec(f"change of {what}", spec.replace(**changes))

    def _set_method(self, method: Method) -> None:
        if "order" in ESTIMATORS[method].options:
            choose_method(self._session, method)
        else:
            self._set(method=method)
        if ESTIMATORS[method].descends:
            self._session.tab_wanted.emit("Descent")

    def _set_order(self, order: object) -> None:
        self._set(order=order if isinstance(order, str) else None, in_order=order is _AS_THEY_STAND)

    @Slot()
    def _mirror(self) -> None:
        project, spec = self._session.project, self._session.spec
        self.setEnabled(spec is not None)
        dataset = _NO_TABLE if project is None or spec is None else project.dataset
        spec = spec or _DEFAULTS
        useful = _useful_options(dataset, spec)
        for option, line in self._rows.items():
            line.setVisible(option in useful)
        self._method.show_value(spec.method)
        self._section.summarise(_summary(spec))
        self._list_columns(dataset, spec)
        self._errors.show_value(spec.errors)
        self._second_groups.show_value(spec.second_cluster)
        self._counts.show_value(spec.counts)
        self._groups.show_value(spec.cluster)
        self._order.show_value(spec.order or (_AS_THEY_STAND if spec.in_order else None))
        self._penalty.show_value(spec.penalty)
        self._ratio.show_value(spec.l1_ratio)
        self._quantile.show_value(spec.quantile)
        self._error_ratio.show_value(spec.error_ratio)
        self._lags.show_value(spec.lags)
        self._level.show_value(spec.level * 100)
        self._seed.show_value(spec.seed)

    def _list_columns(self, dataset: Dataset, spec: ModelSpec) -> None:
        if dataset is not self._listed:
            self._listed = dataset
            named = [(name, name) for name in dataset.names]
            numeric = (
                (column.name, column.name) for column in dataset.columns if column.is_numeric
            )
            self._counts.offer([("One each", None), *numeric], None)
            for groups in (self._groups, self._second_groups):
                groups.offer([("None", None), *named], None)
            self._order.offer([("None", None), ("Row order", _AS_THEY_STAND), *named], None)
        self._weights.show_model(dataset, spec)


def _stacked(name: str, field: QWidget) -> QWidget:
    return panel(column(text_label(name, "muted"), field, spacing=2))


def _beside(name: str, field: QWidget) -> QWidget:
    field.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
    line = row(text_label(name, "muted"), field)
    line.setStretch(0, 3)
    line.setStretch(1, 5)
    return panel(line)


def _useful_options(dataset: Dataset, spec: ModelSpec) -> set[str]:
    """Name the options that have a use in this model. One that is set can always be set back."""
    estimator = ESTIMATORS[spec.method]
    useful = {"method", "weights", "order", *estimator.options}
    if estimator.covariances:
        useful |= {"errors", *COVARIANCES[spec.errors].needs}
    if estimator.own_errors and estimator.own_errors.can_cluster and spec.cluster is not None:
        useful.add("errors")
    if estimator.covariances or estimator.own_errors:
        useful.add("level")
    if estimator.descends or (estimator.penalised and spec.penalty is None):
        useful.add("seed")
    modelled = {*spec.formula.predictors, *columns_in(spec.formula.response)}
    spare = [column for column in dataset.columns if column.name not in modelled]
    if spare or spec.formula.absorbed or any(c.kind is Kind.CATEGORY for c in dataset.columns):
        useful.add("cluster")
    if any(column.is_numeric for column in spare):
        useful.add("counts")
    if spec.cluster is None:
        useful.discard("second_cluster")
    settable = ("errors", "cluster", "second_cluster", "counts", "level", "seed")
    return useful | {name for name in settable if getattr(spec, name) != getattr(_DEFAULTS, name)}


def _summary(spec: ModelSpec) -> str:
    """Say what differs from the defaults."""
    parts = [
        "" if spec.method is Method.NORMAL else short_name(spec.method),
        ""
        if spec.errors is CovarianceType.CLASSICAL
        else f"{COVARIANCES[spec.errors].label} errors",
        "" if spec.weight_expression is None else f"Weights {label(spec.weight_expression)}",
        "" if spec.counts is None else f"Counts {spec.counts}",
        "" if spec.level == 0.95 else f"{show.level(spec.level)} CI",
    ]
    return ", ".join(filter(None, parts))
