"""Which beginnings and endings go together in the seed, such as English -ed and Malay di-."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from xalign.embeddings import Matrix, Rows
from xalign.rerank.letters import Spellings
from xalign.rerank.ngrams import Table, count_by_fold, fold_of, mix

# A source affix and a target affix, each as its length: negative from the end of the word.
_ONE_WAY = (
    (-1, -1),
    (-2, -2),
    (-3, -3),
    (-3, -2),
    (-1, 2),
    (-2, 2),
    (-3, 2),
    (-3, 3),
    (2, 2),
    (3, 3),
)
_TEMPLATES = sorted({*_ONE_WAY, *(template[::-1] for template in _ONE_WAY)})


def affix_keys(spellings: Spellings, rows: Rows, length: int) -> Rows:
    """A key for each word's first `length` letters, or with a negative length for its last."""
    codes = spellings.codes if length > 0 else spellings.backwards
    keys = np.full(rows.shape, length << 32)
    for place in range(abs(length)):
        keys = mix(keys, codes[rows, place])
    return keys


@dataclass(frozen=True, eq=False)
class AffixModel:
    """How often each affix, and each pair of affixes, occurs outside each fold of the seed."""

    source: Spellings
    target: Spellings
    table: Table
    counts: Matrix
    pairs: int

    @classmethod
    def fit(cls, source: Spellings, target: Spellings, pairs: Rows) -> Self:
        keys = _keys(source, target, pairs[:, 0], pairs[:, 1])
        table = Table.of(keys.ravel())
        counts = count_by_fold(table.find(keys), fold_of(pairs[:, 0]), len(table))
        return cls(source, target, table, counts, len(pairs))

    def compare(self, source_rows: Rows, candidates: Rows) -> dict[str, Matrix]:
        """Smoothed pointwise mutual information for each template, in the shape of `candidates`."""
        keys = _keys(self.source, self.target, source_rows[:, None], candidates)
        left, right, both = self.counts[self.table.find(keys), fold_of(source_rows)[:, None]]
        information = np.log((both + 1) / (left * right / max(self.pairs, 1) + 1))
        return {f"{a}_{b}": values for (a, b), values in zip(_TEMPLATES, information, strict=True)}


def _keys(source: Spellings, target: Spellings, source_rows: Rows, target_rows: Rows) -> Rows:
    """(3, templates, ...): keys of the source affix, the target affix, and the two together."""
    keys = np.empty((3, len(_TEMPLATES), *target_rows.shape), np.int64)
    for number, (first, second) in enumerate(_TEMPLATES):
        left = mix(affix_keys(source, source_rows, first), 2 * number)
        right = mix(affix_keys(target, target_rows, second), 2 * number + 1)
        keys[0, number], keys[1, number], keys[2, number] = left, right, mix(left, right)
    return keys
