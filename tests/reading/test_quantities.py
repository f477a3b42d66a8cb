import numpy as np
import pyarrow as pa
import pytest

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading import quantities

MEASURES = {"distance_km": "kilometres", "weight": "weight", "heading": "degrees"}


def read(role, cells):
    return quantities.read(pa.chunked_array([cells]), role, MEASURES[role], None).tolist()


@pytest.mark.parametrize(
    ("role", "cells", "expected"),
    [
        ("distance_km", ["2.75 km", "3KM", "4", "1e1"], [2.75, 3, 4, 10]),
        ("distance_km", ["2.75 km", "", "n/a", None], [2.75, np.nan, np.nan, np.nan]),
        ("distance_km", ["2,75 km", "850 m", "1.200 m"], [2.75, 0.85, 1.2]),
        ("distance_km", ["850 metres", "1,200 m", "0"], [0.85, 1.2, 0]),
        ("distance_km", ["850.125 m", "1200.5 m"], [0.850125, 1.2005]),
        ("distance_km", ["1 mile", "10 mi.", "5280 ft"], [1.609344, 16.09344, 1.609344]),
        ("distance_km", ["２.５公里", "300米"], [2.5, 0.3]),
        ("weight", ["120 m²", "0.5 ha", "100 sq. ft."], [120, 5000, 9.290304]),
        ("weight", ["950", "1.2k", "3万"], [950, 1200, 30_000]),
        ("weight", ["1 visit", "12 visits"], [1, 12]),
        ("weight", ["$1,200.50", "$3"], [1200.5, 3]),
        ("weight", ["1.200", "2,5"], [1200, 2.5]),
        ("weight", ["1.200", "1.234.567", "12"], [1200, 1_234_567, 12]),
        ("weight", ["1.200", "2,5", "0.125"], [1.2, 2.5, 0.125]),
        ("heading", ["90°", "180 deg"], [90, 180]),
    ],
)
def test_units_are_converted(role, cells, expected):
    assert read(role, cells) == pytest.approx(expected, nan_ok=True)


@pytest.mark.parametrize(
    ("role", "cells", "cause"),
    [
        ("distance_km", ["3 leagues"], '"3 leagues" has an unknown unit'),
        ("distance_km", ["2 km 300 m"], "unknown unit"),
        ("distance_km", ["about 2 km", "about 3 km"], "unknown unit"),
        ("distance_km", ["2 mi", "3"], '"3" has none'),
        ("distance_km", ["2.5 m", "1.1 m"], "metres or miles"),
        ("weight", ["950", "1.2M"], "unknown unit"),
    ],
)
def test_doubtful_units_name_the_cell_and_the_way_out(role, cells, cause):
    with pytest.raises(MixfuncError, match=f"(?s){cause}.*take {role} out of columns"):
        read(role, cells)
