"""A small network a language, which bends a shared space so that known pairs stand out in it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from xalign.embeddings import Matrix, Rows
from xalign.normalization import unit
from xalign.rerank.adamw import descend

_UNITS = 256
_BATCH = 512
_STEPS = 60
_EPOCHS = 4
_RATE = 3e-3
_DECAY = 1.0
_TEMPERATURE = 0.05
_ROBUSTNESS = 0.3
_BLOCK = 4096


@dataclass(frozen=True, eq=False)
class Tower:
    """`x + x @ linear + relu(x @ hidden) @ output / sqrt(units)` at unit length, for unit rows."""

    linear: Matrix
    hidden: Matrix
    output: Matrix

    @classmethod
    def untrained(cls, dimension: int, units: int, random: np.random.Generator) -> Self:
        """One that changes nothing."""
        linear, output = (np.zeros((rows, dimension), np.float32) for rows in (dimension, units))
        return cls(linear, random.standard_normal((dimension, units), np.float32), output)

    def __call__(self, vectors: Matrix) -> Matrix:
        bent = np.empty_like(vectors)
        for start in range(0, len(vectors), _BLOCK):
            block = slice(start, start + _BLOCK)
            unit(self._forward(vectors[block])[0], bent[block])
        return bent

    def _forward(self, vectors: Matrix) -> tuple[Matrix, Matrix]:
        """The output before it is scaled, and the hidden units."""
        units = np.maximum(vectors @ self.hidden, 0) * self._damping
        return vectors + vectors @ self.linear + units @ self.output, units

    @property
    def _damping(self) -> float:
        return len(self.output) ** -0.5

    def _backward(self, vectors: Matrix, units: Matrix, by_output: Matrix) -> list[Matrix]:
        by_units = by_output @ self.output.T * (units > 0)
        return [vectors.T @ by_output, vectors.T @ by_units * self._damping, units.T @ by_output]


def train_towers(
    source: Matrix, target: Matrix, weights: Matrix, random_seed: int
) -> tuple[Tower, Tower]:
    """Both towers, from paired unit rows that are drawn in proportion to `weights`."""
    random = np.random.default_rng(random_seed)
    towers = (
        Tower.untrained(source.shape[1], _UNITS, random),
        Tower.untrained(target.shape[1], _UNITS, random),
    )
    size, shares = min(_BATCH, len(source)), weights / weights.sum(dtype=np.float64)
    batches = [
        random.choice(len(source), size, replace=False, p=shares)
        for _ in range(min(_STEPS, _EPOCHS * len(source) // _BATCH))
    ]
    parameters = [parameter for tower in towers for parameter in vars(tower).values()]

    def slopes(batch: Rows) -> list[Matrix]:
        return pair_slopes(towers, (source[batch], target[batch]))

    descend(parameters, slopes, batches, _RATE, _DECAY)
    return towers


def pair_slopes(towers: tuple[Tower, Tower], sides: tuple[Matrix, Matrix]) -> list[Matrix]:
    """The slopes of the mean of -p^q / q, in both directions (Zhang and Sabuncu, 2018).

    p is a pair's share of a softmax over the batch. Unlike -log p, this gives up on hopeless
    pairs, of which an induced dictionary has many.
    """
    passes = [tower._forward(side) for tower, side in zip(towers, sides, strict=True)]
    lengths = [np.linalg.norm(output, axis=1, keepdims=True) + 1e-9 for output, _ in passes]
    left, right = (output / length for (output, _), length in zip(passes, lengths, strict=True))
    # Cosines are bounded, so one `exp` without a shift serves both directions.
    odds = np.exp(left @ right.T / _TEMPERATURE)
    rows, columns = odds.sum(axis=1), odds.sum(axis=0)
    forward, backward = ((odds.diagonal() / total) ** _ROBUSTNESS for total in (rows, columns))
    by_cosines = odds * ((forward / rows)[:, None] + backward / columns)
    by_cosines[np.diag_indices(len(odds))] -= forward + backward
    by_cosines /= _TEMPERATURE * len(odds)
    slopes = []
    for side, (own, by_own) in enumerate(
        [(left, by_cosines @ right), (right, by_cosines.T @ left)]
    ):
        by_output = (by_own - own * np.vecdot(own, by_own)[:, None]) / lengths[side]
        slopes += towers[side]._backward(sides[side], passes[side][1], by_output)
    return slopes
