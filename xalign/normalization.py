"""Normalisation as a list of steps, remembered so that it applies to new vectors too."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from xalign.embeddings import Matrix
from xalign.parallel import each

Step = Literal["unit", "center", "iterative"]
# Zhang et al. (2019), "Are Girls Neko or Shōjo?", run five rounds.
_ITERATIVE: tuple[Step, ...] = ("unit", "center") * 5 + ("unit",)
_BLOCK = 32768


def unit(vectors: Matrix, out: Matrix | None = None) -> Matrix:
    """Rows scaled to length 1; a zero row stays zero."""
    if len(vectors) > _BLOCK:
        whole = (
            np.empty_like(np.asarray(vectors), np.result_type(vectors, 1.0)) if out is None else out
        )
        blocks = [slice(start, start + _BLOCK) for start in range(0, len(vectors), _BLOCK)]
        list(each(lambda rows: unit(vectors[rows], whole[rows]), blocks))
        return whole
    lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
    lengths[lengths == 0] = 1
    return np.divide(np.asarray(vectors), lengths[:, None], out=out)


@dataclass(frozen=True, eq=False)
class Normalization:
    """`unit` and `center` steps, with one mean for each `center`."""

    steps: tuple[Step, ...] = ()
    means: tuple[Matrix, ...] = ()

    @classmethod
    def fit(cls, steps: Sequence[Step], vectors: Matrix) -> tuple["Normalization", Matrix]:
        """The fitted steps, and the vectors after them."""
        plain = tuple(
            part for step in steps for part in (_ITERATIVE if step == "iterative" else (step,))
        )
        means: list[Matrix] = []
        normalized = _run(plain, means, vectors)
        return cls(plain, tuple(means)), normalized

    def __call__(self, vectors: Matrix) -> Matrix:
        return _run(self.steps, list(self.means), vectors)


def _run(steps: Sequence[Step], means: list[Matrix], vectors: Matrix) -> Matrix:
    """Apply the steps with one copy of the vectors, adding to `means` those it lacks."""
    out = None
    for position, step in enumerate(steps):
        if step == "unit":
            vectors = out = unit(vectors, out)
            continue
        seen = steps[:position].count("center")
        if seen == len(means):
            means.append(np.asarray(vectors).mean(axis=0, dtype=np.float64).astype(np.float32))
        vectors = out = np.subtract(np.asarray(vectors), means[seen], out=out)
    return vectors
