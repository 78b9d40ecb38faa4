"""Write the generated examples in resources/examples. Anscombe's quartet is not generated."""

import csv
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).resolve().parents[1] / "resources" / "examples"
SEED = 2  # one at which chance adds no second fault to any example

Columns = dict[str, Sequence[object] | np.ndarray]


def house_prices(random: np.random.Generator) -> Columns:
    """Parallel lines by district. Age matters too; bedrooms only follow the area."""
    count = 360
    premium = {"Centre": 150, "Riverside": 70, "Suburbs": 0}
    district = random.choice(list(premium), count)
    area = random.uniform(45, 190, count).round()
    age = random.integers(0, 60, count)
    price = 60 + 2.4 * area - 0.7 * age + [premium[name] for name in district]
    return {
        "house": _names("House", count),
        "price_thousands": _fixed(price + random.normal(0, 20, count), 0),
        "area_m2": _fixed(area, 0),
        "district": district,
        "age_years": age,
        "bedrooms": _fixed(np.clip(area / 36 + random.normal(0, 0.6, count), 1, 6), 0),
    }


def crop_yield(random: np.random.Generator) -> Columns:
    """A parabola with even scatter."""
    count = 150
    nitrogen = random.uniform(0, 240, count).round()
    grain = 3.2 + 0.052 * nitrogen - 0.00013 * nitrogen**2
    return {
        "field": _names("Field", count),
        "yield_t_per_ha": _fixed(grain + random.normal(0, 0.3, count), 2),
        "nitrogen_kg_per_ha": _fixed(nitrogen, 0),
    }


def delivery_times(random: np.random.Generator) -> Columns:
    """A straight line whose scatter is proportional to its height."""
    count = 200
    distance = random.uniform(2, 60, count).round(1)
    minutes = (20 + 1.6 * distance) * random.normal(1, 0.12, count)
    return {
        "delivery": _names("Delivery", count),
        "time_min": _fixed(minutes, 1),
        "distance_km": _fixed(distance, 1),
    }


def gas_use(random: np.random.Generator) -> Columns:
    """A straight line whose errors carry over from month to month: AR(1) with ρ = 0.75."""
    months = np.arange("2014-01", "2024-01", dtype="datetime64[M]")
    count = len(months)
    temperature = 10 - 7 * np.cos(2 * np.pi * np.arange(count) / 12)
    temperature = (temperature + random.normal(0, 1.5, count)).round(1)
    errors = random.normal(0, 2.2, count)
    for month in range(1, count):
        errors[month] += 0.75 * errors[month - 1]
    return {
        "month": months.astype("datetime64[D]"),
        "gas_MWh": _fixed(62 - 2.1 * temperature + errors, 1),
        "temperature_C": _fixed(temperature, 1),
    }


def calibration(random: np.random.Generator) -> Columns:
    """Beer's law: eight standards, each read four times."""
    concentration = np.repeat(np.arange(8) * 2.0, 4)
    absorbance = 0.021 + 0.0582 * concentration + random.normal(0, 0.009, len(concentration))
    return {
        "standard": [f"Standard {level}{copy}" for level in range(1, 9) for copy in "abcd"],
        "absorbance": _fixed(absorbance, 3),
        "concentration_mg_per_L": _fixed(concentration, 1),
    }


EXAMPLES: dict[str, Callable[[np.random.Generator], Columns]] = {
    "house-prices.csv": house_prices,
    "crop-yield.csv": crop_yield,
    "delivery-times.csv": delivery_times,
    "gas-use.csv": gas_use,
    "calibration.csv": calibration,
}


def _names(stem: str, count: int) -> list[str]:
    return [f"{stem} {number}" for number in range(1, count + 1)]


def _fixed(values: np.ndarray, places: int) -> list[str]:
    return [f"{value:z.{places}f}" for value in values]


def main() -> None:
    for name, generate in EXAMPLES.items():
        columns = generate(np.random.default_rng(SEED))
        with (FOLDER / name).open("w", encoding="utf-8", newline="") as file:
            rows = zip(*columns.values(), strict=True)
            csv.writer(file, lineterminator="\n").writerows([columns, *rows])


if __name__ == "__main__":
    main()
