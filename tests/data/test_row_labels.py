import numpy as np
import pytest

from linreg_gui.advice.naming import row_names
from linreg_gui.data.dataset import dataset_of
from linreg_gui.data.row_labels import label_column, labels_rows

TABLE = {
    "site": list("aabbccdd"),
    "patient_id": [17, 4, 99, 23, 5, 61, 8, 40],
    "age": [17, 4, 99, 23, 5, 61, 8, 40],
    "surname": ["Ash", "Ash", "Elm", "Fir", "Oak", "Yew", "Box", "Box"],
    "code": list("stuvwxyz"),
}


def test_names_and_ids_label_rows_but_groups_and_measures_do_not():
    dataset = dataset_of(TABLE)
    found = [column.name for column in dataset.columns if labels_rows(column)]
    assert found == ["patient_id", "surname", "code"]
    assert label_column(dataset).name == "code"


@pytest.mark.parametrize(
    ("columns", "names"),
    [
        (["site", "surname"], ["Ash (row 1)", "Elm"]),
        (["patient_id"], ["patient_id 17", "patient_id 99"]),
        (["site", "age"], ["row 1", "row 3"]),
    ],
)
def test_a_name_points_at_one_row(columns, names):
    dataset = dataset_of({name: TABLE[name] for name in columns})
    assert row_names(dataset, np.array([0, 2])) == names
