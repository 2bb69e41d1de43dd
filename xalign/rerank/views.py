"""The forms in which the re-ranker sees a shared space."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from xalign.embeddings import Matrix, Rows
from xalign.rerank.bootstrap import pair_weights
from xalign.rerank.candidates import Targets, hubness
from xalign.rerank.families import with_families
from xalign.rerank.spelling import SpellingModel
from xalign.rerank.towers import Tower, train_towers
from xalign.retrieval import Space


@dataclass(frozen=True, eq=False)
class View:
    """Unit source rows, and the targets with their hubness."""

    source: Matrix
    targets: Targets


@dataclass(frozen=True, eq=False)
class Views:
    """`blended` has each word's family mixed in, and `bent` is that after the `towers`."""

    towers: tuple[Tower, Tower]
    blended: View
    bent: View

    @classmethod
    def fit(
        cls, space: Space, spelling: SpellingModel, pairs: Rows, trust: Matrix, random_seed: int
    ) -> Self:
        source, target = _blended(space, spelling)
        weights = pair_weights(space.source, space.target, pairs, trust)
        towers = train_towers(source[pairs[:, 0]], target[pairs[:, 1]], weights, random_seed)
        return cls._of(source, target, spelling, towers, None)

    @classmethod
    def restore(
        cls, space: Space, spelling: SpellingModel, towers: tuple[Tower, Tower], penalties: Matrix
    ) -> Self:
        return cls._of(*_blended(space, spelling), spelling, towers, penalties)

    @classmethod
    def _of(
        cls,
        source: Matrix,
        target: Matrix,
        spelling: SpellingModel,
        towers: tuple[Tower, Tower],
        penalties: Matrix | None,
    ) -> Self:
        def view(number: int, left: Matrix, right: Matrix) -> View:
            penalty = hubness(right, left) if penalties is None else penalties[number]
            return View(left, Targets.of(right, penalty, spelling.target.text))

        return cls(towers, view(0, source, target), view(1, towers[0](source), towers[1](target)))

    @property
    def penalties(self) -> Matrix:
        """(2, targets); they are slow to find, so a saved ranker keeps them."""
        return np.stack([self.blended.targets.penalty, self.bent.targets.penalty])


def _blended(space: Space, spelling: SpellingModel) -> tuple[Matrix, Matrix]:
    return (
        with_families(space.source.vectors, spelling.source),
        with_families(space.target.vectors, spelling.target),
    )
