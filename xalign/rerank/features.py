"""A word's candidate translations, and what is known about each.

Nothing here depends on a word's own dictionary entries, so a seed word looks like any other.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from xalign.embeddings import Matrix, Rows
from xalign.normalization import unit
from xalign.rerank.affixes import AffixModel
from xalign.rerank.bootstrap import evidence, log_rank
from xalign.rerank.candidates import CHANCE_OVERLAP, Targets, exact, nearest, overlaps
from xalign.rerank.families import common_start
from xalign.rerank.listwise import chances, weigh
from xalign.rerank.matching import FLOOR, Rivals
from xalign.rerank.spelling import SpellingModel
from xalign.rerank.views import Views
from xalign.retrieval import Space

Features = dict[str, np.ndarray]

BATCH = 1024
FEATURES = 67
# Candidates by both kinds of closeness, by the space alone, and by spelling above all.
_DRAWS = ((1, 24), (0, 20), (2.5, 6))
_DRAWS_BY_RELATIVE = ((1, 10),)
_NEIGHBORS = 16
_RELATIVES = 4
_SYNONYMS = 3


@dataclass(frozen=True, eq=False)
class Knowledge:
    """What fitting found out about the two vocabularies.

    `pairs` holds the seed's `given` pairs and then the induced ones; `trust` has an entry for
    each. `weights` are the quick score's, and `headwords` has an entry a target.
    """

    pairs: Rows
    trust: Matrix
    given: int
    weights: Matrix
    rivals: Rivals
    headwords: Matrix

    @property
    def seed(self) -> Rows:
        return self.pairs[: self.given]


@dataclass(frozen=True, eq=False)
class Lists:
    """Target rows and their quick scores, (words, candidates), and features on a third axis."""

    rows: Rows
    quick: Matrix
    features: Matrix


@dataclass(frozen=True, eq=False)
class Describer:
    """Makes `Lists` in one shared space."""

    knowledge: Knowledge
    spelling: SpellingModel
    space: Space
    views: Views

    @property
    def source(self) -> Matrix:
        return self.views.blended.source

    @property
    def targets(self) -> Targets:
        return self.views.blended.targets

    @cached_property
    def _entries(self) -> Targets:
        """The source side of the known pairs."""
        rows = self.knowledge.pairs[:, 0]
        doubt = (-np.log(self.knowledge.trust) / 10).astype(np.float32)
        return Targets.of(self.source[rows], doubt, self.spelling.source.text[rows])

    @cached_property
    def _affixes(self) -> AffixModel:
        return AffixModel.fit(self.spelling.source, self.spelling.target, self.knowledge.seed)

    @cached_property
    def _users(self) -> Rows:
        """For each target, some source words that the seed translates as it; -1 is nobody."""
        users = np.full((len(self.targets.penalty), _SYNONYMS + 1), -1)
        for source, target in self.knowledge.seed.tolist():
            users[target] = [source, *users[target, :-1]]
        return users

    def describe(self, words: Rows) -> Lists:
        """The lists of some source rows; memory grows with their number, so see `BATCH`."""
        vectors, targets = exact(self.source[words]), self.targets
        echo, nearness = self._echo(words, vectors)
        relatives, kinship = self._relatives(words, vectors)
        bent, choices = exact(self.views.bent.source[words]), self.views.bent.targets
        rows = choices.shortlist(bent, self.spelling.respelled.text[words], _DRAWS)[0]
        queries = unit((vectors + echo / 3).astype(np.float32, copy=False))
        models = self.spelling.target.text[relatives[:, 0]]
        rows = np.hstack([rows, targets.shortlist(queries, models, _DRAWS_BY_RELATIVE, rows)[0]])
        for line, word in zip(rows, words.tolist(), strict=True):
            twin = self.space.target.find(self.space.source.words[word])
            if twin is not None and twin not in line:
                line[-1] = twin

        candidates = targets.vectors[rows]
        cosines = _cosines(vectors, candidates)
        closeness = cosines - self.targets.penalty[rows]
        spelling = self.spelling.compare(words, rows)
        affixes = self._affixes.compare(words, rows)
        quick = weigh(evidence(closeness, spelling, words, rows), self.knowledge.weights)
        crowd = _crowd(closeness)
        own = _cosines(self.space.source.vectors[words], self.space.target.vectors[rows])
        fit = _cosines(bent, choices.vectors[rows])
        ahead = fit - choices.penalty[rows]
        features: Features = {
            "bent.cosine": fit,
            "bent.hubness": choices.penalty[rows],
            "bent.lead": ahead - _crowd(ahead),
            "space.cosine": cosines,
            "space.own_cosine": own,
            "space.own_lead": own - _crowd(own),
            "space.hubness": self.targets.penalty[rows],
            "space.crowd": crowd,
            "space.lead": closeness - crowd,
            "neighbors.cosine": _cosines(echo, candidates),
            "neighbors.agreement": np.vecdot(echo, vectors)[:, None],
            "neighbors.nearness": nearness[:, None],
            "quick": np.maximum(quick, FLOOR),
            "headword": self.knowledge.headwords[rows],
            "consensus.quick": _consensus(chances(0.7 * quick), candidates),
            "consensus.space": _consensus(chances(15 * (closeness - crowd)), candidates),
            **{f"spelling.{name}": np.arcsinh(values / 2) for name, values in spelling.items()},
            **{f"affixes.{name}": values for name, values in affixes.items()},
            **self._surface(words, rows),
            **self._competition(words, rows, vectors, quick),
            **self._analogy(relatives, kinship, rows, candidates),
        }
        columns = np.stack(np.broadcast_arrays(*features.values()), axis=2, dtype=np.float32)
        return Lists(rows, quick, columns)

    def _echo(self, words: Rows, vectors: Matrix) -> tuple[Matrix, Matrix]:
        """The mean translation of each word's neighbours, which corrects the map locally."""
        cosines, entries = nearest(vectors, self._entries.vectors, _NEIGHBORS)
        pairs = self.knowledge.pairs[entries]
        weights = np.exp(8 * cosines) * self.knowledge.trust[entries]
        weights *= pairs[:, :, 0] != words[:, None]
        weights /= weights.sum(axis=1, keepdims=True) + 1e-9
        echo = _blend(weights, self.targets.vectors[pairs[:, :, 1]])
        return unit(echo), np.vecdot(weights, cosines)

    def _relatives(self, words: Rows, vectors: Matrix) -> tuple[Rows, Matrix]:
        """Translations of words like each word in both spelling and meaning, and how like."""
        text = self.spelling.source.text
        entries, cosines = self._entries.shortlist(vectors, text[words], [(1.5, 3 * _RELATIVES)])
        pairs = self.knowledge.pairs[entries]
        likeness = cosines + 1.5 * overlaps(text[words], text[pairs[:, :, 0]])
        kinship = self.knowledge.trust[entries] / (1 + np.exp(8 * (1.6 - likeness)))
        kinship *= pairs[:, :, 0] != words[:, None]
        best = np.argsort(-kinship, axis=1, kind="stable")[:, :_RELATIVES]
        return np.take_along_axis(pairs[:, :, 1], best, 1), np.take_along_axis(kinship, best, 1)

    def _analogy(
        self, relatives: Rows, kinship: Matrix, rows: Rows, candidates: Matrix
    ) -> Features:
        """A word's translation tends to be a relative of its relatives' translations."""
        text = self.spelling.target.text
        shared = np.stack([overlaps(text[column], text[rows]) for column in relatives.T], axis=2)
        support = kinship[:, None] * np.maximum(shared - CHANCE_OVERLAP, 0)
        shares = kinship / (kinship.sum(axis=1, keepdims=True) + 0.3)
        blend = _blend(shares, self.targets.vectors[relatives])
        return {
            "relatives.best": support.max(axis=2),
            "relatives.total": support.sum(axis=2),
            "relatives.same": (kinship[:, None] * (shared == 1)).max(axis=2),
            "relatives.kinship": kinship[:, :1],
            "relatives.cosine": _cosines(blend, candidates),
        }

    def _surface(self, words: Rows, rows: Rows) -> Features:
        source, target = self.spelling.respelled, self.spelling.target
        left, right = source.lengths[words, None], target.lengths[rows]
        prefix = common_start(source.codes[words, None], target.codes[rows])
        suffix = common_start(source.backwards[words, None], target.backwards[rows])
        return {
            "spelling.overlap": overlaps(source.text[words], target.text[rows]),
            "spelling.identical": self.spelling.source.text[words, None] == target.text[rows],
            "spelling.prefix": np.minimum(prefix, 8),
            "spelling.suffix": np.minimum(suffix, 8),
            "spelling.source_rest": np.minimum(left - prefix, 6),
            "spelling.target_rest": np.minimum(right - prefix, 6),
            "length.source": left,
            "length.target": right,
            "length.gap": np.abs(left - right),
            "rank.source": log_rank(words)[:, None],
            "rank.target": log_rank(rows),
            "rank.gap": np.abs(log_rank(words)[:, None] - log_rank(rows)),
            "loan.source": _holds(self.space.target.index, self.space.source.words, words[:, None]),
            "loan.target": _holds(self.space.source.index, self.space.target.words, rows),
        }

    def _competition(self, words: Rows, rows: Rows, vectors: Matrix, quick: Matrix) -> Features:
        """Whether another source word explains the candidate better, and if so, a similar one."""
        source, codes = self.source, self.spelling.source.codes
        rivals = self.knowledge.rivals.against(words, rows)
        rival = rivals.rows[:, :, 0]
        users = self._users[rows]
        others = (users >= 0) & (users != words[:, None, None])
        word, place, slot = np.nonzero(others & (others.cumsum(axis=2) <= _SYNONYMS))
        synonymy = np.zeros(users.shape, np.float32)
        synonymy[word, place, slot] = np.vecdot(vectors[word], source[users[word, place, slot]])
        prefix = common_start(codes[words, None], codes[rival])
        return {
            "rivals.score": rivals.scores[:, :, 0],
            "rivals.claim": rivals.claims[:, :, 0],
            "rivals.second_claim": rivals.claims[:, :, 1],
            "rivals.margin": np.clip(quick - rivals.scores[:, :, 0], -8, 8),
            "rivals.cosine": _cosines(vectors, source[rival]) * (rival >= 0),
            "rivals.prefix": np.minimum(prefix, 6) * (rival >= 0),
            "rivals.rank": log_rank(rival) - log_rank(words)[:, None],
            "seed.used": others.any(axis=2),
            "seed.uses": np.minimum(others.sum(axis=2), _SYNONYMS),
            "seed.synonymy": synonymy.max(axis=2),
        }


def _cosines(vectors: Matrix, lists: Matrix) -> Matrix:
    return np.einsum("wd,wcd->wc", vectors, lists)


def _crowd(scores: Matrix) -> Matrix:
    """The mean of each list's ten best scores."""
    return np.sort(scores)[:, -10:].mean(axis=1, keepdims=True)


def _blend(weights: Matrix, lists: Matrix) -> Matrix:
    return np.einsum("wc,wcd->wd", weights, lists)


def _consensus(weights: Matrix, candidates: Matrix) -> Matrix:
    """Each candidate's mean cosine with the other likely ones."""
    total = _cosines(_blend(weights, candidates), candidates) - weights
    return total / (weights.sum(axis=1, keepdims=True) - weights + 0.02)


def _holds(vocabulary: dict[str, int], words: list[str], rows: Rows) -> np.ndarray:
    return np.array([words[row] in vocabulary for row in rows.ravel().tolist()]).reshape(rows.shape)
