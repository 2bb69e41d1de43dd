"""Fits the learned re-ranker, after any aligner."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np
from annotated_types import Ge

from xalign.embeddings import Matrix, Rows
from xalign.errors import XalignError, warn
from xalign.mapping import Mapping
from xalign.options import PositiveInt
from xalign.parallel import each
from xalign.progress import progress
from xalign.rerank import confidence
from xalign.rerank.bootstrap import Bootstrap, BootstrappedMapping, Induction, given_pairs
from xalign.rerank.features import BATCH, Describer, Knowledge, Lists
from xalign.rerank.headwords import headword_scores
from xalign.rerank.letters import Spellings, learn_gains
from xalign.rerank.listwise import Flags, listed
from xalign.rerank.network import Network
from xalign.rerank.ranker import LearnedRanker, vocabulary_digest
from xalign.rerank.spelling import SpellingModel
from xalign.rerank.views import Views
from xalign.task import Aligner, Task, no_log

_FEWEST_WORDS = 20
# Each fold holds three copies of the vectors, so large folds take turns.
_MOST_VALUES_SIDE_BY_SIDE = 30_000_000
_MEMBERS = 4


@dataclass(frozen=True)
class Learned:
    """A network orders candidates from the space and from spelling; see docs/accuracy.md.

    It trains on up to `max_words` seed words, each in a space fitted without its one of `folds`.
    """

    folds: Annotated[int, Ge(2)] = 4
    max_words: PositiveInt = 8000

    def fit(self, task: Task, aligner: Aligner, mapping: Mapping) -> LearnedRanker:
        if not task.seed:
            raise XalignError("rerank=learned needs a seed lexicon; give one, or use rerank=none")
        given = given_pairs(task)
        if isinstance(mapping, BootstrappedMapping):
            induction = mapping.induction
        else:
            induction = Bootstrap().induce(replace(task, log=no_log))
        pairs, trust = induction.joined(given)
        if not len(pairs):
            pairs = np.stack(task.seed.rows(task.source, task.target), axis=1)
            trust = np.ones(len(pairs), np.float32)
        source, target = Spellings.of(task.source, task.target)
        gains = learn_gains(source, target, pairs)
        spelling = SpellingModel.fit(source, target, gains, pairs)
        headwords = headword_scores(target, task.target.vectors, given[:, 1])
        knowledge = Knowledge(
            pairs, trust, len(given), induction.weights, induction.rivals, headwords
        )
        random = np.random.default_rng(task.random_seed)
        words = random.permutation(np.unique(given[:, 0]))
        network, calibration = None, confidence.PRIOR
        if len(words) < _FEWEST_WORDS:
            warn(
                f"confidences are rough: calibrating them takes a dictionary of {_FEWEST_WORDS} "
                f"words or more, and there are {len(words)}"
            )
        else:
            words = words[: max(self.max_words, _FEWEST_WORDS)]
            lists = self._held_out(task, aligner, mapping, induction, knowledge, spelling, words)
            right = listed(given, words, np.vstack([part.rows for part in lists]))
            network, scores = _train(lists, right, random)
            calibration = confidence.calibrate(scores, right)
            hits = right[np.arange(len(words)), scores.argmax(axis=1)]
            task.log("rerank_seed_p_at_1", 100 * float(hits.mean()))
            task.log("rerank_seed_recall", 100 * float(right.any(axis=1).mean()))
        digest = vocabulary_digest(task.source, task.target)
        views = Views.fit(task.space(mapping), spelling, pairs, trust, task.random_seed)
        return LearnedRanker(
            digest, knowledge, gains, views.towers, views.penalties, network, calibration
        )

    def _held_out(
        self,
        task: Task,
        aligner: Aligner,
        mapping: Mapping,
        induction: Induction,
        knowledge: Knowledge,
        spelling: SpellingModel,
        words: Rows,
    ) -> list[Lists]:
        """The lists of `words`, in order, each made in a space that has not seen its word."""
        folds = np.array_split(words, min(self.folds, len(words)))
        # One at a time, since an aligner need not be safe on threads.
        refitted = []
        for fold in progress("Cross-fitting", folds, unit="fold"):
            seed = task.seed.without({task.source.words[row] for row in fold})
            rest = replace(task, seed=seed, log=no_log, checkpoints=None)
            refitted.append((fold, _refit(rest, aligner, mapping), given_pairs(rest)))

        def describe(job: tuple[Rows, Mapping, Rows]) -> list[Lists]:
            fold, space = job[0], task.space(job[1])
            views = Views.fit(space, spelling, *induction.joined(job[2]), task.random_seed)
            describer = Describer(knowledge, spelling, space, views)
            return [describer.describe(fold[at : at + BATCH]) for at in range(0, len(fold), BATCH)]

        small = task.source.vectors.size + task.target.vectors.size < _MOST_VALUES_SIDE_BY_SIDE
        batches = each(describe, refitted) if small else map(describe, refitted)
        described = progress("Describing", batches, total=len(folds), unit="fold")
        return [lists for fold in described for lists in fold]


def _refit(task: Task, aligner: Aligner, mapping: Mapping) -> Mapping:
    """An induced dictionary holds no word's own label, so it can serve every fold."""
    if isinstance(mapping, BootstrappedMapping):
        return mapping.bootstrap.fit_map(task, *mapping.induction.joined(given_pairs(task)))
    return aligner.fit(task)


def _train(lists: list[Lists], right: Flags, random: np.random.Generator) -> tuple[Network, Matrix]:
    """An ensemble, and each list's scores from the member that did not train on it."""
    features = np.vstack([part.features for part in lists])
    quick = np.vstack([part.quick for part in lists])
    scores, generators = quick.copy(), random.spawn(_MEMBERS)

    def train(number: int) -> Network:
        held = np.arange(len(quick)) % _MEMBERS == number
        member = Network.train(features[~held], quick[~held], right[~held], generators[number])
        scores[held] += member(features[held])
        return member

    return Network.mean(list(each(train, range(_MEMBERS)))), scores
