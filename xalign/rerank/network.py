"""A listwise network with one hidden layer. It is small enough for NumPy to train."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from xalign.embeddings import Matrix, Rows
from xalign.rerank.adamw import descend
from xalign.rerank.listwise import Flags, chances

_UNITS = 96
_EPOCHS = 10
_BATCH = 32
_RATE = 1e-2
_DECAY = 0.7


@dataclass(frozen=True, eq=False)
class Network:
    """`relu(features @ hidden + bias) @ output`: a correction to a base score.

    Features are first clipped to `limits`, the least and greatest of each in training, since
    beyond those the weights mean nothing.
    """

    limits: Matrix
    hidden: Matrix
    bias: Matrix
    output: Matrix

    def __call__(self, features: Matrix) -> Matrix:
        # In float64, so that the result in float32 does not depend on the batch.
        flat = features.reshape(-1, features.shape[-1]).clip(*self.limits).astype(np.float64)
        return (self._units(flat) @ self.output).astype(np.float32).reshape(features.shape[:-1])

    def _units(self, flat: np.ndarray) -> np.ndarray:
        units = flat @ self.hidden
        units += self.bias
        return np.maximum(units, 0, out=units)

    @classmethod
    def mean(cls, members: list[Self]) -> Self:
        """One wider network that gives the members' mean."""
        limits = np.vstack([member.limits for member in members])
        return cls(
            np.stack([limits[::2].max(axis=0), limits[1::2].min(axis=0)]),
            np.hstack([member.hidden for member in members]),
            np.hstack([member.bias for member in members]),
            np.hstack([member.output for member in members]) / np.float32(len(members)),
        )

    @classmethod
    def train(cls, lists: Matrix, base: Matrix, right: Flags, random: np.random.Generator) -> Self:
        """AdamW on the cross-entropy of `chances`; `lists` is (words, candidates, features).

        It starts as no correction at all, and a few words move it only a few steps from there.
        """
        width = lists.shape[2]
        limits = np.stack([lists.min(axis=(0, 1)), lists.max(axis=(0, 1))])
        center = lists.mean(axis=(0, 1), dtype=np.float64).astype(np.float32)
        scale = lists.std(axis=(0, 1), dtype=np.float64).astype(np.float32) + np.float32(1e-2)
        lists = (lists - center) / scale
        start = random.standard_normal((width + 1, _UNITS), np.float32) / np.float32(width**0.5)
        network = cls(limits, start[:-1], start[-1], np.zeros(_UNITS, np.float32))
        order = np.concatenate([random.permutation(len(lists)) for _ in range(_EPOCHS)])
        batches = np.array_split(order, -(-len(order) // _BATCH))

        def slopes(batch: Rows) -> list[Matrix]:
            return network._slopes(lists[batch].reshape(-1, width), base[batch], right[batch])

        descend([network.hidden, network.bias, network.output], slopes, batches, _RATE, _DECAY)
        hidden = network.hidden / scale[:, None]
        return cls(limits, hidden, network.bias - center @ hidden, network.output)

    def _slopes(self, flat: Matrix, base: Matrix, right: Flags) -> list[Matrix]:
        units = self._units(flat)
        scores = base + (units @ self.output).reshape(base.shape)
        # Of several right answers, the likelier ones get more of the credit.
        wanted = np.exp(np.clip(scores, -30, 30) / 2) * right
        wanted /= np.maximum(wanted.sum(axis=1, keepdims=True), 1e-20)
        error = (chances(scores) - wanted).ravel() / len(base)
        through = (units > 0) * error[:, None]
        return [flat.T @ through * self.output, through.sum(axis=0) * self.output, error @ units]
