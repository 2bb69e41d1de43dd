"""The fitted learned re-ranker: ranking with it, saving it and loading it."""

from dataclasses import dataclass, field
from typing import Any, ClassVar, Self

import numpy as np

from xalign import cache
from xalign.embeddings import Embeddings, Matrix, Rows
from xalign.errors import XalignError
from xalign.lexicon import Lexicon
from xalign.mapping import Arrays
from xalign.rerank import bootstrap, confidence
from xalign.rerank.features import BATCH, FEATURES, Describer, Knowledge
from xalign.rerank.letters import LETTERS, Spellings
from xalign.rerank.matching import RIVALS, Rivals
from xalign.rerank.network import Network
from xalign.rerank.spelling import SpellingModel
from xalign.rerank.towers import Tower
from xalign.rerank.views import Views
from xalign.retrieval import Space
from xalign.task import Ranking

# A saved network only makes sense with the features that it was trained on.
_FORMAT = 3
_SIDES = "source", "target"


def vocabulary_digest(source: Embeddings, target: Embeddings) -> str:
    return cache.digest([source.words, target.words])


@dataclass(frozen=True, eq=False)
class LearnedRanker:
    """Scores are log-odds against "none of these". With no `network`, they are the quick ones."""

    kind: ClassVar[str] = "learned"
    vocabularies: str
    knowledge: Knowledge = field(repr=False)
    gains: Matrix = field(repr=False)
    towers: tuple[Tower, Tower] = field(repr=False)
    penalties: Matrix = field(repr=False)
    network: Network | None = field(repr=False)
    calibration: Matrix = field(repr=False)
    _latest: dict[Space, Describer] = field(default_factory=dict, init=False, repr=False)

    def rank(self, space: Space, seed: Lexicon, source_rows: Rows, k: int) -> Ranking:
        """A seed word's own entries come first, with confidence 1.

        Past the candidates, the order is the space's own and the confidence is 0.
        """
        describer, k = self._describer(space), min(k, len(space.target))
        rows = np.empty((len(source_rows), k), np.int64)
        scores, chances = np.empty((2, len(source_rows), k), np.float32)
        for start in range(0, len(source_rows), BATCH):
            batch = slice(start, start + BATCH)
            scores[batch], rows[batch], chances[batch] = self._rank(
                describer, source_rows[batch], k
            )
        return Ranking(scores, rows, chances)

    def _describer(self, space: Space) -> Describer:
        if space in self._latest:
            return self._latest[space]
        pairs = self.knowledge.pairs
        if vocabulary_digest(space.source, space.target) != self.vocabularies:
            raise XalignError(
                "the re-ranker only knows the words that it was fitted on, and these vectors have "
                "others; fit again on them, or use rerank=none"
            )
        sizes = len(space.source), len(space.target)
        rivals = self.knowledge.rivals.rows
        if len(rivals) != sizes[1] or (pairs >= sizes).any() or rivals.max() >= sizes[0]:
            raise _damaged("its rows do not match the vocabularies")
        if space.source.dimension != len(self.towers[0].linear):
            raise _damaged("it was fitted in a space of another dimension")
        spelling = SpellingModel.fit(*Spellings.of(space.source, space.target), self.gains, pairs)
        views = Views.restore(space, spelling, self.towers, self.penalties)
        describer = Describer(self.knowledge, spelling, space, views)
        self._latest.clear()
        self._latest[space] = describer
        return describer

    def _rank(self, describer: Describer, words: Rows, k: int) -> tuple[Matrix, Rows, Matrix]:
        lists = describer.describe(words)
        scores = lists.quick + self.network(lists.features) if self.network else lists.quick
        order = np.argsort(-scores, axis=1, kind="stable")
        scores = np.take_along_axis(scores, order, axis=1)
        rows = np.take_along_axis(lists.rows, order, axis=1)
        chances = confidence.confidences(scores, self.calibration)
        if k > rows.shape[1]:
            further = describer.space.search(words, k)[1]
            rest = [line[~np.isin(line, seen)] for line, seen in zip(further, rows, strict=True)]
            padding = ((0, 0), (0, k - rows.shape[1]))
            rows = np.hstack([rows, np.array([line[: padding[1][1]] for line in rest])])
            scores, chances = np.pad(scores, padding, mode="edge"), np.pad(chances, padding)
        given = self.knowledge.seed
        for word in np.flatnonzero(np.isin(words, given[:, 0])):
            own = given[given[:, 0] == words[word], 1]
            _lead_with(own, rows[word], scores[word], chances[word])
        return scores[:, :k], rows[:, :k], chances[:, :k]

    def state(self) -> tuple[dict[str, Any], Arrays]:
        knowledge = dict(vars(self.knowledge))
        given, rivals = knowledge.pop("given"), knowledge.pop("rivals")
        arrays = {"gains": self.gains, "penalties": self.penalties, "calibration": self.calibration}
        arrays |= knowledge | vars(rivals) | (vars(self.network) if self.network else {})
        for side, tower in zip(_SIDES, self.towers, strict=True):
            arrays |= {f"{side}_{name}": array for name, array in vars(tower).items()}
        return {"format": _FORMAT, "vocabularies": self.vocabularies, "given": given}, arrays

    @classmethod
    def from_state(cls, settings: dict[str, Any], arrays: Arrays) -> Self:
        if settings.get("format") != _FORMAT:
            raise XalignError("the re-ranker was saved by another version of xalign; fit it again")
        read, given = _Reader(arrays), settings.get("given")
        pairs, trust = read("pairs", "pairs", 2, least=0), read("trust", "pairs")
        if not isinstance(given, int) or not 0 <= given <= len(pairs) or trust.min() <= 0:
            raise _damaged("its dictionary is inconsistent")
        rivals = Rivals(
            read("rows", "targets", RIVALS, least=-1),
            read("scores", "targets", RIVALS),
            read("claims", "targets", RIVALS),
        )
        weights, headwords = read("weights", len(bootstrap.PRIOR)), read("headwords", "targets")
        network = None
        if "hidden" in arrays:
            network = Network(
                read("limits", 2, FEATURES),
                read("hidden", FEATURES, "units"),
                read("bias", "units"),
                read("output", "units"),
            )
        source, target = (
            Tower(
                read(f"{side}_linear", "dimension", "dimension"),
                read(f"{side}_hidden", "dimension", "tower units"),
                read(f"{side}_output", "tower units", "dimension"),
            )
            for side in _SIDES
        )
        return cls(
            str(settings.get("vocabularies")),
            Knowledge(pairs, trust, given, weights, rivals, headwords),
            read("gains", LETTERS, LETTERS),
            (source, target),
            read("penalties", 2, "targets"),
            network,
            read("calibration", len(confidence.PRIOR)),
        )


@dataclass
class _Reader:
    """Checks saved arrays. A name in a shape stands for one size in all of them."""

    arrays: Arrays
    sizes: dict[str, int] = field(default_factory=dict)

    def __call__(self, name: str, *shape: int | str, least: int | None = None) -> Any:
        """Finite float32 values, or with `least` row numbers from there up."""
        array = self.arrays.get(name, np.empty(()))
        wanted = tuple(
            self.sizes.setdefault(size, found) if isinstance(size, str) else size
            for size, found in zip(shape, array.shape, strict=False)
        )
        dtype = np.float32 if least is None else np.int64
        if array.ndim != len(shape) or array.shape != wanted or array.dtype != dtype:
            raise _damaged(f"`{name}` is missing, or has the wrong shape or type")
        if (
            not array.size
            or not np.isfinite(array).all()
            or (least is not None and array.min() < least)
        ):
            raise _damaged(f"`{name}` holds impossible values")
        return array


def _lead_with(own: Rows, rows: Rows, scores: Matrix, chances: Matrix) -> None:
    """Move a word's dictionary entries to the front of its list, in place."""
    others, width = ~np.isin(rows, own), len(rows)
    leaders = np.concatenate([rows[~others], own[~np.isin(own, rows)]])
    rows[:] = np.concatenate([leaders, rows[others]])[:width]
    scores[:] = np.concatenate([np.full(len(own), scores[0]), scores[others]])[:width]
    chances[:] = np.concatenate([np.ones(len(own)), chances[others]])[:width]


def _damaged(problem: str) -> XalignError:
    return XalignError(f"the saved re-ranker is damaged: {problem}")
