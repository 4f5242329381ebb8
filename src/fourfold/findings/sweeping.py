"""The sweep operator, which puts one column into a least squares fit or takes it out again."""

from dataclasses import dataclass

import numpy as np

from fourfold.findings.surprise import Floats


@dataclass(frozen=True, eq=False)
class Swept:
    """Products of columns, with the response last, after some sweeps.

    Only the diagonal and the last row are kept current. Each sweep is one update of rank one, so any other
    row is cheap to work out when it is needed, and most are never needed.
    """

    products: Floats
    updates: Floats
    pivots: Floats
    diagonal: Floats
    response: Floats

    @classmethod
    def of(cls, products: Floats) -> "Swept":
        return cls(products, products[:0], np.zeros(0), products.diagonal(), products[-1])

    def on(self, column: int) -> "Swept":
        pivot = self.diagonal[column]
        line = self.products[column] - (self.updates[:, column] / self.pivots) @ self.updates
        line[column] = pivot - np.sign(pivot)
        diagonal, response = self.diagonal - line * line / pivot, self.response - line * line[-1] / pivot
        diagonal[column] = -1 / pivot
        updates = np.concatenate([self.updates, line[None]])
        return Swept(self.products, updates, np.append(self.pivots, pivot), diagonal, response)
