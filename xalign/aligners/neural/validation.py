"""Dev scores that are cheap enough to take after every epoch."""

import numpy as np
import torch

from xalign.aligners.neural.learner import Learner
from xalign.aligners.neural.losses import Words, paired_loss
from xalign.aligners.neural.tensors import unit_rows
from xalign.embeddings import Embeddings, Rows
from xalign.normalization import unit
from xalign.retrieval import Space
from xalign.task import Task, precision_at_1

_DEV_WORDS, _OTHER_SOURCES, _OTHER_TARGETS = 1000, 512, 2048


class Validation:
    """The dev words, ranked by the task's retrieval rule within a fixed sample of both languages.

    There are fewer rivals than in the whole vocabulary, so the scores are higher than test scores.
    """

    def __init__(self, task: Task, device: str) -> None:
        left_out = task.dev.shuffled_words(task.split_seed, "validation")[_DEV_WORDS:]
        self.gold, self.retrieval = task.dev.without(set(left_out)), task.retrieval
        source_rows, target_rows = self.gold.rows(task.source, task.target)
        self.source = _sample(task.source, source_rows, _OTHER_SOURCES)
        self.target = _sample(task.target, target_rows, _OTHER_TARGETS)
        self.words = Words.of(self.gold, self.source, self.target, device)
        others = _sample(task.target, target_rows[:0], _OTHER_TARGETS)
        self.negatives = unit_rows(others.vectors, device)

    @torch.no_grad()
    def __call__(self, learner: Learner) -> dict[str, float]:
        """Scores of the averaged generator."""
        mapped = learner.generate(learner.average, unit_rows(self.source.vectors, learner.device))
        own = mapped[self.source.rows(self.gold.translations)]
        source = self.source.with_vectors(mapped[:, : self.target.dimension].cpu().numpy())
        return {
            "dev_loss": paired_loss(learner.settings, own, self.words, self.negatives)[0].item(),
            "dev_p_at_1": precision_at_1(Space(source, self.target, self.retrieval), self.gold),
        }


def _sample(side: Embeddings, needed: Rows, others: int) -> Embeddings:
    """The needed words, and others spread evenly over the frequency ranks."""
    rows = np.union1d(needed, np.linspace(0, len(side) - 1, others, dtype=np.int64))
    words = [side.words[row] for row in rows]
    return Embeddings(words, unit(side.vectors[rows]), side.language, cased=side.cased)
