"""What a wedge suggests for joints and weights: formats/spec/attributes.md, "Rows"."""
from collections.abc import Callable

from tests.spec.arithmetic import wrap
from tests.spec.layer import JOINTS, Layer


def skin_row(layer: Layer, earlier: list[Layer], adviser: int, residual: Callable[[int], int]) -> list[int]:
    """The layer's next row. `residual` reads that of a column."""
    suggested = layer.rows[adviser]
    row: list[int] = []
    for column in range(layer.width):
        if layer.semantic == JOINTS:
            prediction = next((joint for joint in suggested if column == 0 or joint < row[-1]), 0)
        else:
            joints = earlier[-1].rows[len(layer.rows)]
            if column == layer.width - 1 or joints[column + 1] == 0:
                row.append(layer.divisor - sum(row))
                continue
            links = zip(earlier[-1].rows[adviser], suggested)
            prediction = next((weight for joint, weight in links if joint == joints[column]), 0)
        row.append(wrap(prediction + residual(column)))
    return row
