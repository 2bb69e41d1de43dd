"""Self-learning in which the mapping and the spelling model teach each other.

Each word is translated by a map and a spelling model that were fitted without its fold. A wrong
pair therefore cannot confirm itself, and seed words fare exactly as unseen words do.
"""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any

import numpy as np
from annotated_types import MinLen

from xalign.aligners.vecmap import vecmap_map
from xalign.embeddings import Embeddings, Matrix, Rows
from xalign.mapping import Arrays, LinearMapping
from xalign.normalization import unit
from xalign.options import PositiveInt, Probability
from xalign.parallel import each
from xalign.progress import progress
from xalign.rerank.candidates import Targets, hubness
from xalign.rerank.families import with_families
from xalign.rerank.letters import Spellings, learn_gains
from xalign.rerank.listwise import fit_weights, listed, weigh
from xalign.rerank.matching import Rivals, match
from xalign.rerank.ngrams import fold_of
from xalign.rerank.spelling import SpellingModel
from xalign.task import Task

# The quick score's weights before any seed word has been seen; see `evidence` for their order.
PRIOR = np.array([10, 0.8, 1.3, 0.7, -0.3, -0.3, -0.5, -3.6], np.float32)
_CANDIDATES = 12
_LEAST_BELIEF = 0.3
_IDENTICAL = 0.15


def log_rank(rows: Rows) -> Matrix:
    """How rare words are; the first few dozen count as about equally frequent."""
    return np.log(rows + 50, dtype=np.float32)


def evidence(
    closeness: Matrix, spelling: dict[str, Matrix], source_rows: Rows, candidates: Rows
) -> Matrix:
    """What the quick score weighs: (words, candidates, 8)."""
    rarity = log_rank(source_rows)[:, None]
    shift = log_rank(candidates) - rarity
    columns = np.broadcast_arrays(
        closeness,
        np.log1p(np.logaddexp(0, spelling["ratio_3"] + 2)),
        np.maximum(spelling["likeness"], 0.5) * 4 - 2,
        np.maximum(spelling["forward"], -15) / 5,
        np.abs(shift),
        shift,
        rarity - 8,
        np.float32(1),
    )
    return np.stack(columns, axis=2)


def pair_weights(source: Embeddings, target: Embeddings, pairs: Rows, trust: Matrix) -> Matrix:
    """How much each pair counts in a fit.

    Frequent words have the better vectors. A word's pairs share part of its weight. Identical
    words are mostly names and quoted foreign text, which say little about the rest of a language.
    """
    left, right = pairs.T
    shared = np.bincount(left)[left] * np.bincount(right)[right]
    same = np.array([source.words[i] == target.words[j] for i, j in pairs.tolist()])
    weights = np.sqrt(trust / shared / (pairs.max(axis=1) + 2000), dtype=np.float32)
    return np.where(same, _IDENTICAL * weights, weights)


def given_pairs(task: Task) -> Rows:
    """The seed's rows, (n, 2), without identical words: those are a first guess, not labels."""
    given = task.seed.where(lambda *pair: task.seed.origins[pair] != "identical")
    return np.stack(given.rows(task.source, task.target), axis=1)


@dataclass(frozen=True, eq=False)
class Induction:
    """A dictionary for the frequent words, seed words included, made without their own labels."""

    pairs: Rows
    beliefs: Matrix
    weights: Matrix
    rivals: Rivals

    def joined(self, given: Rows) -> tuple[Rows, Matrix]:
        """`given` and then the induced pairs of other source words, with the trust in each."""
        new = ~np.isin(self.pairs[:, 0], given[:, 0])
        trust = np.concatenate([np.ones(len(given), np.float32), self.beliefs[new]])
        return np.vstack([given, self.pairs[new]]), trust


@dataclass(frozen=True)
class Bootstrap:
    """One round for each entry of `rounds`, over that many of the most frequent source words."""

    rounds: Annotated[tuple[PositiveInt, ...], MinLen(1)] = (6000, 12000, 40000)
    shrinkage: Probability = 0.2

    def fit_map(self, task: Task, pairs: Rows, trust: Matrix) -> LinearMapping:
        """VecMap's map from weighted pairs; from the task's seed if there are none."""
        if not len(pairs):
            return vecmap_map(*task.paired(), shrinkage=self.shrinkage)
        source, target = task.source.vectors[pairs[:, 0]], task.target.vectors[pairs[:, 1]]
        weights = pair_weights(task.source, task.target, pairs, trust)
        return vecmap_map(source, target, shrinkage=self.shrinkage, reweight=0.4, weights=weights)

    def induce(self, task: Task) -> Induction:
        spellings, given = Spellings.of(task.source, task.target), given_pairs(task)
        pairs = np.stack(task.seed.rows(task.source, task.target), axis=1)
        trust = np.ones(len(pairs), np.float32)
        source, target = (
            side.with_vectors(with_families(unit(side.vectors), letters))
            for side, letters in zip((task.source, task.target), spellings, strict=True)
        )
        task = replace(task, source=source, target=target)
        for number, size in enumerate(progress("Self-learning", self.rounds, unit="round"), 1):
            spelling = SpellingModel.fit(*spellings, learn_gains(*spellings, pairs), pairs)
            candidates, lists = self._propose(task, spelling, pairs, trust, size)
            known = np.unique(given[given[:, 0] < size, 0])
            weights = fit_weights(lists[known], listed(given, known, candidates[known]), PRIOR)
            beliefs, rivals = match(candidates, weigh(lists, weights), len(task.target))
            words, places = np.nonzero(beliefs > _LEAST_BELIEF)
            found = np.stack([words, candidates[words, places]], axis=1)
            induction = Induction(found, beliefs[words, places], weights, rivals)
            pairs, trust = induction.joined(given)
            task.log("induced_pairs", len(pairs) - len(given), number)
        return induction

    def _propose(
        self, task: Task, spelling: SpellingModel, pairs: Rows, trust: Matrix, size: int
    ) -> tuple[Rows, Matrix]:
        """Candidates for the first `size` source words, and the `evidence` for each."""
        source, target = task.source.vectors[:size], task.target.vectors[: size + size // 2]
        whole = self.fit_map(task, pairs, trust)
        penalty = hubness(unit(whole.map_target(target)), unit(whole.map_source(source)))
        words, width = np.arange(len(source)), min(_CANDIDATES, len(target))
        candidates = np.empty((len(words), width), np.int64)
        lists = np.empty((len(words), width, len(PRIOR)), np.float32)

        def propose(fold: int) -> None:
            inside, others = words[fold_of(words) == fold], fold_of(pairs[:, 0]) != fold
            mapping = self.fit_map(task, pairs[others], trust[others])
            choices = spelling.target.text[: len(target)]
            targets = Targets.of(unit(mapping.map_target(target)), penalty, choices)
            queries = unit(mapping.map_source(source[inside]))
            rows, cosines = targets.shortlist(
                queries, spelling.respelled.text[inside], [(1, width)]
            )
            measures = spelling.compare(inside, rows)
            candidates[inside] = rows
            lists[inside] = evidence(cosines - penalty[rows], measures, inside, rows)

        list(each(propose, np.unique(fold_of(words)).tolist()))
        return candidates, lists


@dataclass(frozen=True, eq=False, kw_only=True)
class BootstrappedMapping(LinearMapping):
    """A linear mapping that, until it is saved, spares a re-ranker from repeating the rounds."""

    bootstrap: Bootstrap
    induction: Induction = field(repr=False)

    def state(self) -> tuple[dict[str, Any], Arrays]:
        return LinearMapping(self.source_matrix, self.target_matrix).state()
