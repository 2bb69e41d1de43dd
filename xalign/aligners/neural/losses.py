"""What the generator is trained on: words with their translations, and the loss on them."""

from dataclasses import dataclass
from typing import Self

import torch
from torch import Tensor

from xalign.aligners.neural.settings import Settings
from xalign.aligners.neural.tensors import product, unit_rows
from xalign.embeddings import Embeddings
from xalign.lexicon import Lexicon

# A word's later translations are left out, which bounds the width of `Words.translations`.
_MOST_TRANSLATIONS = 64


@dataclass(frozen=True, eq=False)
class Words:
    """Unit source vectors, and for each the rows of `targets` that translate it, padded with -1."""

    source: Tensor
    translations: Tensor
    targets: Tensor

    @classmethod
    def of(cls, lexicon: Lexicon, source: Embeddings, target: Embeddings, device: str) -> Self:
        rows = [target.rows(words[:_MOST_TRANSLATIONS]) for words in lexicon.translations.values()]
        table = torch.nn.utils.rnn.pad_sequence([*map(torch.from_numpy, rows)], True, -1)
        known = table >= 0
        used, table[known] = table[known].unique(return_inverse=True)
        return cls(
            unit_rows(source.vectors[source.rows(lexicon.translations)], device),
            table.to(device),
            unit_rows(target.vectors[used.numpy()], device),
        )

    def __getitem__(self, rows: Tensor) -> "Words":
        return Words(self.source.index_select(0, rows), self.translations[rows], self.targets)


def paired_loss(
    settings: Settings, mapped: Tensor, words: Words, negatives: Tensor
) -> tuple[Tensor, Tensor]:
    """The mean loss of `mapped`, the generator's unit rows for `words`, and its gradient by them.

    `contrastive` takes p, the share that a word's translations together win in a softmax against
    the negatives, since any one of them is a hit. Its loss is the generalised cross entropy
    (1 - p^q) / q of Zhang and Sabuncu (2018), which gives up on hopeless pairs; q = 0 is -log p.
    As in CSLS, a target is marked down for being close to many words, here those of the batch;
    the gradient takes that mark-down as a constant.
    """
    # Where the start is wider than the target, the target's missing coordinates are 0.
    slope, known = torch.zeros_like(mapped), words.translations >= 0
    mapped, inside = (rows[:, : words.targets.shape[1]] for rows in (mapped, slope))
    owners = known.nonzero()[:, 0]
    translations = words.targets.index_select(0, words.translations[known])
    if settings.paired_loss == "distance":
        inside.index_add_(0, owners, translations * (-2 / len(owners)))
        return 2 + (inside * mapped).sum(), slope
    # Cosines are bounded, so one `exp` without a shift serves both the row and the column sums.
    queries, q = mapped / settings.temperature, settings.robustness
    odds = product(queries, translations.T).exp_()
    each = odds.gather(0, owners[None])[0] * odds.sum(0) ** -settings.hubness
    right = each.new_zeros(len(mapped)).index_add_(0, owners, each)
    rivals = product(queries, negatives.T).exp_()
    rivals *= rivals.sum(0) ** -settings.hubness
    wrong = rivals.sum(1)
    surprise = (right + wrong).log() - right.log()
    by_wrong = (-q * surprise).exp() / (right + wrong) / (settings.temperature * len(mapped))
    by_each = -(by_wrong * wrong)[owners] * (each / right[owners])
    inside.addcmul_(product(rivals, negatives), by_wrong[:, None])
    inside.index_add_(0, owners, translations * by_each[:, None])
    return (-torch.expm1(-q * surprise) / q if q else surprise).mean(), slope
