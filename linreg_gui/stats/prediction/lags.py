"""A new table's lags and changes, worked out from its own earlier rows."""

from dataclasses import replace

from linreg_gui.data.dataset import Dataset
from linreg_gui.model.formula.expression import columns_in, label
from linreg_gui.model.terms.evaluate import Evaluator
from linreg_gui.model.timeline import Timeline
from linreg_gui.stats.prediction.saved_model import SavedModel


def with_lags(saved: SavedModel, dataset: Dataset) -> Dataset:
    """Add each lag that the table lacks and can give. Periods are those of the fit."""
    spec = saved.model.spec
    structure = spec.order, spec.cluster
    if not spec.lagged or any(name is not None and name not in dataset for name in structure):
        return dataset
    time, group = (None if name is None else dataset[name] for name in structure)
    timeline = Timeline(len(dataset), time, group, given_clock=saved.clock)
    evaluator = Evaluator(dataset, None, dict(saved.model.design.learned), timeline=timeline)
    added = (
        replace(evaluator.column(lag), unread=None)
        for lag in spec.lagged
        if label(lag) not in dataset and all(name in dataset for name in columns_in(lag))
    )
    return Dataset((*dataset.columns, *added))
