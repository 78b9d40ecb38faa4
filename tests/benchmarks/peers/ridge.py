"""Ridge with its penalty chosen by leaving out each row: python ridge.py TABLE.csv."""

import sys

import numpy as np
import pandas as pd
from sklearn.linear_model import RidgeCV
from sklearn.preprocessing import scale

table = pd.read_csv(sys.argv[1])
y = table.pop("y")
print(RidgeCV(np.geomspace(1e-3, 1e6, 80)).fit(scale(table), y).coef_)
