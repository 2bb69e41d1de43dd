"""Retrieval rules, and the shared space in which they rank words.

Every rule ranks by cosine minus a penalty for each target, which measures how much of a hub that
target is.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar, Protocol

import numpy as np

from xalign.embeddings import Embeddings, Matrix, Rows
from xalign.mapping import Projection
from xalign.normalization import unit
from xalign.options import Positive, PositiveInt
from xalign.search import top_k
from xalign.search.penalties import Penalties, Penalty


class Retrieval(Penalty, Protocol):
    """An option of the `retrieval` group: a dataclass, stored with a model under its `kind`."""

    kind: ClassVar[str]


@dataclass(frozen=True)
class NearestNeighbor:
    """Plain cosine."""

    kind: ClassVar[str] = "nn"

    def summarize(self, targets: Matrix, sources: Matrix, earlier: Matrix | None) -> Matrix:
        return np.zeros((len(targets), 1), np.float32)

    def unite(self, one: Matrix, other: Matrix) -> Matrix:
        return one

    def penalty(self, summary: Matrix) -> Matrix:
        return summary[:, 0]


@dataclass(frozen=True)
class CSLS:
    """Conneau et al. (2018), eq. 6, halved and without the query's own term: the same ranking."""

    kind: ClassVar[str] = "csls"
    neighbors: PositiveInt = 10

    def summarize(self, targets: Matrix, sources: Matrix, earlier: Matrix | None) -> Matrix:
        if earlier is None:
            return top_k(targets, sources, self.neighbors)[0]
        nearest = top_k(targets, sources, self.neighbors, floor=earlier[:, -1])[0]
        return self._nearest(np.hstack([earlier, nearest]))

    def unite(self, one: Matrix, other: Matrix) -> Matrix:
        # A source that is in both has the same cosine in both, to the last bit.
        both = np.sort(np.hstack([one, other]))
        both[:, :-1][both[:, :-1] == both[:, 1:]] = -np.inf
        return np.maximum.reduce([self._nearest(both), one, other])

    def _nearest(self, cosines: Matrix) -> Matrix:
        return -np.sort(-cosines)[:, : self.neighbors]

    def penalty(self, summary: Matrix) -> Matrix:
        return (summary.mean(axis=1, dtype=np.float64) / 2).astype(np.float32)


@dataclass(frozen=True)
class InvertedSoftmax:
    """Smith et al. (2017), eq. 8, as a logarithm over `beta`, normalised over all the sources."""

    kind: ClassVar[str] = "inverted_softmax"
    beta: Positive = 30.0

    def summarize(self, targets: Matrix, sources: Matrix, earlier: Matrix | None) -> Matrix:
        total = np.full(len(targets), -np.inf) if earlier is None else earlier[:, 0].astype(float)
        for row in range(0, len(targets), 512):
            part = slice(row, row + 512)
            for start in range(0, len(sources), 4096):
                logits = (targets[part] * np.float32(self.beta)) @ sources[start : start + 4096].T
                peak = logits.max(axis=1)
                logits -= peak[:, None]
                mass = np.exp(logits, out=logits).sum(axis=1)
                total[part] = np.logaddexp(total[part], peak + np.log(mass))
        return total[:, None].astype(np.float32)

    def unite(self, one: Matrix, other: Matrix) -> Matrix:
        return np.maximum(one, other)

    def penalty(self, summary: Matrix) -> Matrix:
        return summary[:, 0] / np.float32(self.beta)


@dataclass(frozen=True, eq=False)
class Space:
    """Both languages' unit vectors in the shared space, and the rule that ranks them."""

    source: Embeddings
    target: Embeddings
    retrieval: Retrieval

    @classmethod
    def of(
        cls, mapping: Projection, source: Embeddings, target: Embeddings, retrieval: Retrieval
    ) -> "Space":
        """Map embeddings into the shared space."""
        return cls(
            _moved(source, mapping.map_source), _moved(target, mapping.map_target), retrieval
        )

    @cached_property
    def backward(self) -> "Space":
        """The same space, searched from target words to source words."""
        return Space(self.target, self.source, self.retrieval)

    @cached_property
    def _penalties(self) -> Penalties:
        return Penalties(self.retrieval, self.source.vectors, self.target.vectors)

    def penalty(self, target_rows: Rows) -> Matrix:
        """The penalty of these targets, in the shape of `target_rows`."""
        return self._penalties.exact(target_rows)

    def search(self, source_rows: Rows, k: int) -> tuple[Matrix, Rows]:
        """Scores and rows of each source word's `k` best targets, best first; exact."""
        queries = self.source.vectors[source_rows]
        if isinstance(self.retrieval, NearestNeighbor):
            return top_k(queries, self.target.vectors, k)
        return self._penalties.search(queries, k)


def _moved(embeddings: Embeddings, move: Callable[[Matrix], Matrix]) -> Embeddings:
    """Unit vectors after `move`, made in blocks so that only the result takes memory."""
    moved, start = None, 0
    for block in map(move, embeddings.blocks()):
        if moved is None:
            moved = np.empty((len(embeddings), block.shape[1]), np.float32)
        unit(block, out=moved[start : start + len(block)])
        start += len(block)
    return embeddings if moved is None else embeddings.with_vectors(moved)


RULES: dict[str, type[Retrieval]] = {
    rule.kind: rule for rule in (NearestNeighbor, CSLS, InvertedSoftmax)
}
