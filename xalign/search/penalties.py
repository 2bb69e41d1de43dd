"""Exact top-k under hub penalties, without working out every target's penalty.

A penalty needs a pass over all the sources. Taken over part of them it is a lower bound, which
gives an upper bound on the target's score. Bounds are raised, a share of the sources at a time,
only for the targets that can still reach some query's top k.
"""

import math
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from xalign.embeddings import Matrix, Rows
from xalign.normalization import unit
from xalign.parallel import each
from xalign.search.kernel import pair_scores, top_k

# Interleaved, because a vocabulary's frequent words are unlike its rare ones.
_SHARES = tuple(
    slice(start, None, step) for start, step in ((0, 16), (8, 16), (4, 8), (2, 4), (1, 4), (3, 4))
)
# How many times k candidates are taken through each share, before the floor is known.
_FIELD = (3, 2, 1.6, 1.3, 1.1, 1)
_EXACT = len(_SHARES)
_FEWEST_SOURCES = 4096
_MAX_SHORTLISTED = 1 << 21
_CLUSTERS_AT_ONCE = 32


class Penalty(Protocol):
    """A penalty for each target, built up from one share of the sources at a time."""

    def summarize(self, targets: Matrix, sources: Matrix, earlier: Matrix | None) -> Matrix:
        """What the penalty needs to know of these sources and `earlier` ones, a row a target."""

    def unite(self, one: Matrix, other: Matrix) -> Matrix:
        """One summary from two whose sources may overlap. It may understate, but not overstate."""

    def penalty(self, summary: Matrix) -> Matrix:
        """Never falls when more sources are summarised."""


class Penalties:
    """`values` holds a lower bound for each target, and `level` how many shares it has seen."""

    def __init__(self, rule: Penalty, sources: Matrix, targets: Matrix) -> None:
        self.rule, self.sources, self.targets = rule, sources, targets
        self.values = np.full(len(targets), -np.inf, np.float32)
        self.level = np.zeros(len(targets), np.int8)
        # A rule that averages its nearest sources gives a bound only once it has met that many.
        self.smallest_part = max(256, getattr(rule, "neighbors", 0))

    @cached_property
    def _summaries(self) -> Matrix:
        """Each target's summaries: of the sources near its cluster, and of its shares so far."""
        one = self.rule.summarize(self.targets[:1], self.sources[: self.smallest_part], None)
        return np.empty((2, len(self.targets), one.shape[1]), np.float32)

    def exact(self, rows: Rows) -> Matrix:
        if len(new := np.unique(rows[self.level[rows] < _EXACT])):
            targets = self.targets if len(new) == len(self.targets) else self.targets[new]
            self.values[new] = self.rule.penalty(self.rule.summarize(targets, self.sources, None))
            self.level[new] = _EXACT
        return self.values[rows]

    def search(self, queries: Matrix, k: int) -> tuple[Matrix, Rows]:
        """`top_k` of the queries under the true penalties."""
        k = min(k, len(self.targets))
        unknown = np.count_nonzero(self.level < _EXACT)
        few_sources = len(self.sources) < max(_FEWEST_SOURCES, 16 * self.smallest_part)
        # Bounds cost about two passes over the sources for each result; all penalties, one each.
        if few_sources or 2 * len(queries) * k >= unknown:
            penalty = self.exact(np.arange(len(self.targets)))
            return top_k(queries, self.targets, k, penalty=penalty)
        self._bound_all()
        scores = np.empty((len(queries), k), np.float32)
        rows = np.empty((len(queries), k), np.int64)
        pending, width = np.arange(len(queries)), 16 * k + 96
        while len(pending):
            unproven = []
            batches = math.ceil(len(pending) * min(width, len(self.targets)) / _MAX_SHORTLISTED)
            for part in np.array_split(pending, min(batches, len(pending))):
                scores[part], rows[part], proven = self._shortlist(queries[part], k, width)
                unproven.append(part[~proven])
            pending, width = np.concatenate(unproven), 4 * width
        return scores, rows

    def _shortlist(self, queries: Matrix, k: int, width: int) -> tuple[Matrix, Rows, NDArray]:
        """The top k of each query's `width` best by upper bound, and whether no other can enter."""
        upper, rows = top_k(queries, self.targets, width, penalty=self.values)
        rows = np.sort(rows, axis=1)
        owners = np.repeat(np.arange(len(queries)), rows.shape[1])
        cosines = pair_scores(queries, owners, self.targets, rows.ravel()).reshape(rows.shape)

        def scores() -> Matrix:
            return (cosines - self.values[rows]).astype(np.float32)

        def best(count: int, among: NDArray) -> NDArray:
            """Columns in order of score, then of row."""
            among = np.sort(among, axis=1)
            order = np.argsort(-np.take_along_axis(scores(), among, 1), axis=1, kind="stable")
            return np.take_along_axis(among, order[:, :count], 1)

        # Likely winners first, in a field that narrows as the shares grow. Their true scores are
        # a floor that the other targets must reach.
        field = everyone = np.broadcast_to(np.arange(rows.shape[1]), rows.shape)
        for level, share in enumerate(_FIELD, 1):
            field = best(math.ceil(share * k), field)
            self._raise(np.take_along_axis(rows, field, 1), level)
        floor = np.take_along_axis(scores(), field, 1).min(axis=1, keepdims=True)
        for level in range(1, _EXACT + 1):
            self._raise(rows[scores() >= floor], level)
        winners = best(k, everyone)
        found = np.take_along_axis(scores(), winners, 1)
        leaders = np.take_along_axis(rows, winners, 1)
        return found, leaders, (found[:, -1] > upper[:, -1]) | (width >= len(self.targets))

    def _raise(self, rows: Rows, level: int) -> None:
        """Take the targets that are one share short of `level` to it."""
        if not len(rows := np.unique(rows[self.level[rows] == level - 1])):
            return
        nearby, so_far = self._summaries
        earlier = so_far[rows] if level > 1 else None
        summary = self.rule.summarize(self.targets[rows], self.sources[_SHARES[level - 1]], earlier)
        so_far[rows], self.level[rows] = summary, level
        known = summary if level == _EXACT else self.rule.unite(summary, nearby[rows])
        self.values[rows] = self.rule.penalty(known)

    def _bound_all(self) -> None:
        """A first bound for every target, from the sources near the centre of its cluster."""
        if not len(rows := np.flatnonzero(self.values == -np.inf)):
            return
        # One step of k-means on a sample. Any grouping gives true bounds, so none of it is exact.
        centres = self.targets[:: math.isqrt(len(self.targets)) * 3 // 2].copy()
        sample = self.targets[::8]
        np.add.at(centres, _closest(sample, centres), sample)
        centres = unit(centres)
        clusters = _closest(self.targets, centres)[rows]
        count = max(self.smallest_part, len(self.sources) // 128)
        nearby = self._summaries[0]

        def bound(some: Rows) -> None:
            for cluster, cosines in zip(some, centres[some] @ self.sources.T, strict=True):
                members, near = rows[clusters == cluster], np.argpartition(cosines, -count)[-count:]
                sources = self.sources[near]
                nearby[members] = self.rule.summarize(self.targets[members], sources, None)

        used = np.unique(clusters)
        list(each(bound, np.array_split(used, math.ceil(len(used) / _CLUSTERS_AT_ONCE))))
        self.values[rows] = self.rule.penalty(nearby[rows])


def _closest(vectors: Matrix, centres: Matrix) -> Rows:
    blocks = np.array_split(vectors, math.ceil(len(vectors) / 2048))
    return np.concatenate(list(each(lambda block: (block @ centres.T).argmax(axis=1), blocks)))
