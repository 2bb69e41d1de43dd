"""Exact top-k by inner product: screen in tiles, then rescore the few survivors in float64."""

import math
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from xalign.device import threads
from xalign.embeddings import Matrix, Rows
from xalign.errors import XalignError
from xalign.parallel import each
from xalign.progress import progress
from xalign.search import screens
from xalign.search.screens import Floats, FloatScreen, Packed

_MAX_CANDIDATES = 1 << 20
_RESCORE_CHUNK = 512
_WORTH_THREADS = 5e7
# Past this, a product of two lengths would overflow float32.
_MAX_LENGTH = 1e18


def top_k(
    queries: ArrayLike,
    targets: ArrayLike,
    k: int = 10,
    *,
    penalty: ArrayLike | None = None,
    floor: Matrix | None = None,
    screen: FloatScreen | None = None,
) -> tuple[Matrix, Rows]:
    """The `k` best targets of each query by `query @ target - penalty[target]`, best first.

    Takes (queries, d) and (targets, d); returns float32 scores and target rows, each
    (queries, min(k, targets)). Scores are summed in float64, and equal scores go to the lower
    row, so the answer is the same on every machine and thread count.

    A `floor` for each query spares the work on scores under it: they become -inf, with row -1.
    """
    left, right = np.asarray(queries, np.float32), np.asarray(targets, np.float32)
    offsets = None if penalty is None else np.asarray(penalty, np.float32)
    floors = np.full(left.shape[:1], -np.inf, np.float32) if floor is None else np.asarray(floor)
    _check(left, right, k, offsets, floors)
    k = min(k, len(right))
    scores, rows = np.empty((len(left), k), np.float32), np.empty((len(left), k), np.int64)
    if not scores.size:
        return scores, rows
    screen = screen or screens.choose(len(left), len(right), right.shape[1], k, offsets is not None)
    workers = threads() if screen.threaded and len(left) * right.size > _WORTH_THREADS else 1
    # Equal blocks, as many for each worker, so that no core waits for the last one.
    largest = max(1, min(screen.block, _MAX_CANDIDATES // (4 * k)))
    block = math.ceil(len(left) / (workers * math.ceil(len(left) / (workers * largest))))

    def pack_tile(start: int) -> Packed:
        part = slice(start, start + screen.tile)
        part_penalty = None if offsets is None else offsets[part]
        return _finite(screen.pack_targets(right[part], part_penalty), "targets")

    def search_block(start: int) -> int:
        part = slice(start, start + block)
        search = _Block(left[part], right, offsets, floors[part], k)
        scores[part], rows[part] = search.run(screen, tiles)
        return len(rows[part])

    run: Any = each if workers > 1 else map
    with progress("Searching", total=len(left), unit="word") as bar:
        tiles = list(run(pack_tile, range(0, len(right), screen.tile)))
        for done in run(search_block, range(0, len(left), block)):
            bar.update(done)
    return scores, rows


def _check(queries: Matrix, targets: Matrix, k: int, penalty: Matrix | None, floor: Matrix) -> None:
    if queries.ndim != 2 or targets.ndim != 2 or not 0 < queries.shape[1] == targets.shape[1]:
        raise XalignError(
            f"top_k needs two matrices of one width, not {queries.shape} and {targets.shape}"
        )
    if k < 1:
        raise XalignError(f"k must be at least 1, not {k}")
    if penalty is not None and (penalty.shape != (len(targets),) or not np.isfinite(penalty).all()):
        raise XalignError(f"penalty must hold one finite number for each of {len(targets)} targets")
    if floor.shape != (len(queries),) or np.isnan(floor).any():
        raise XalignError(f"floor must hold one number for each of {len(queries)} queries")


def _finite(packed: Packed, name: str) -> Packed:
    if not (packed.lengths < _MAX_LENGTH).all():
        raise XalignError(f"the {name} hold NaN, infinity or a row longer than {_MAX_LENGTH:g}")
    return packed


class _Block:
    """The search for one block of queries.

    `best` holds lower bounds on k different targets' scores for each query, so the least of them
    is a floor under the k-th best score. A target stays a candidate while its upper bound
    reaches that floor.
    """

    def __init__(
        self, queries: Matrix, targets: Matrix, penalty: Matrix | None, floor: Matrix, k: int
    ) -> None:
        self.queries, self.targets, self.penalty, self.k = queries, targets, penalty, k
        self.given, self.floor = floor, floor.astype(np.float64)
        self.best = np.repeat(self.floor[:, None], k, axis=1)
        self.candidates: list[tuple[Rows, Rows, NDArray[Any], NDArray[Any]]] = []

    def run(self, screen: FloatScreen, tiles: list[Packed]) -> tuple[Matrix, Rows]:
        packed = _finite(screen.pack_queries(self.queries), "queries")
        count, k = len(self.queries), self.k
        longest = len(tiles[0].lengths)
        # Each score joins one of `width` interleaved groups, and most groups fall at one glance.
        width = min(longest, max(screen.groups, 1 << (2 * k).bit_length()))
        buffer = screen.buffer(math.ceil(longest / width) * width * count)
        for number, tile in enumerate(tiles):
            start, size = number * screen.tile, len(tile.lengths)
            padded = buffer[: math.ceil(size / width) * width * count].reshape(-1, count)
            product = screen.multiply(packed, tile, padded[:size])
            if size < len(padded):
                padded[:size], padded[size:], product = product, screen.lowest, padded
            groups = product.reshape(-1, width * count)
            maxima = screen.maxima(groups).reshape(width, count)[:size]
            scale, bound = packed.scale * tile.scale[0], self._bound(packed, tile, start)
            floorless = np.isneginf(self.floor).any()
            if floorless:
                self._raise_floor((maxima * scale - bound).T)
            needed = self._needed(bound, scale)
            columns = np.flatnonzero(maxima >= needed)
            group, query = np.divmod(columns, count)
            if not floorless:
                self._raise_floor_at(query, maxima[group, query] * scale[query] - bound[query])
                needed = self._needed(bound, scale)
            rough = screen.members(groups, columns)
            cells = np.flatnonzero(rough >= needed[query])
            member, kept = np.divmod(cells, max(len(columns), 1))
            row, query = member * width + group[kept], query[kept]
            middle = rough.take(cells) * scale[query]
            real = row < size
            query, middle = query[real], middle[real]
            ends = middle - bound[query], middle + bound[query]
            self.candidates.append((query, row[real] + start, *ends))
            if sum(len(part[0]) for part in self.candidates) > _MAX_CANDIDATES:
                self._settle()
        self._settle()
        query, row, score, _ = self.candidates[0]
        scores, rows = np.full((count, k), -np.inf, np.float32), np.full((count, k), -1)
        at = query, _places(query)
        scores[at], rows[at] = score, row
        return scores, rows

    def _bound(self, queries: Packed, tile: Packed, start: int) -> Floats:
        """How far a rough score can lie from the true one, rounding to float32 included."""
        length, error = tile.lengths.max(), tile.error.max()
        size = queries.lengths * length
        if self.penalty is not None:
            size += np.abs(self.penalty[start : start + len(tile.lengths)]).max()
        bound = queries.error * (length + error) + queries.lengths * error
        return bound * 1.001 + size * 2.0**-21 + 1e-36

    def _needed(self, bound: Floats, scale: Floats) -> Matrix:
        """The least rough score that can reach the floor. Rough scores are float32 themselves."""
        with np.errstate(over="ignore"):
            return ((self.floor - bound) / scale).astype(np.float32)

    def _raise_floor(self, lower: Floats) -> None:
        merged = np.concatenate([self.best, lower], axis=1)
        self.best = np.partition(merged, -self.k, axis=1)[:, -self.k :]
        self.floor = self.best[:, 0]

    def _raise_floor_at(self, query: Rows, lower: Floats) -> None:
        if len(query):
            order = np.argsort(query.astype(np.int16), kind="stable")
            place = _places(query[order])
            table = np.full((len(self.queries), place.max() + 1), -np.inf)
            table[query[order], place] = lower[order]
            self._raise_floor(table)

    def _settle(self) -> None:
        """Rescore the candidates exactly and keep the k best of each query, in order."""
        query, row, lower, upper = map(np.concatenate, zip(*self.candidates, strict=True))
        scores = np.full(len(row), -np.inf, np.float32)
        # The k or more that made the floor go first. The least of their true scores is a higher
        # floor, which spares most of the others.
        first = lower >= self.floor[query]
        scores[first] = self._exact(query[first], row[first])
        least = np.full(len(self.queries), np.inf, np.float32)
        np.minimum.at(least, query[first], scores[first])
        enough = np.bincount(query[first], minlength=len(least)) >= self.k
        rest = ~first & (upper >= np.where(enough, least, self.floor)[query])
        scores[rest] = self._exact(query[rest], row[rest])
        kept = (first | rest) & (scores >= np.where(enough, least, self.given)[query])
        query, row, scores = query[kept], row[kept], scores[kept]
        order = np.lexsort((row, -scores, query.astype(np.int16)))
        order = order[_places(query[order]) < self.k]
        self.candidates = [(query[order], row[order], scores[order], scores[order])]

    def _exact(self, query: Rows, row: Rows) -> Floats:
        exact = pair_scores(self.queries, query, self.targets, row)
        return exact if self.penalty is None else exact - self.penalty[row]


def _places(labels: Rows) -> NDArray[np.intp]:
    """Each item's position within its run of equal labels, which are sorted."""
    counts = np.bincount(labels)
    return np.arange(len(labels)) - (np.cumsum(counts) - counts)[labels]


def pair_scores(left: Matrix, left_rows: Rows, right: Matrix, right_rows: Rows) -> Floats:
    """`left[left_rows[i]] @ right[right_rows[i]]` for each i, in float64 and bounded memory."""
    scores = np.empty(len(left_rows))
    for start in range(0, len(scores), _RESCORE_CHUNK):
        part = slice(start, start + _RESCORE_CHUNK)
        pairs = left[left_rows[part]], right[right_rows[part]]
        np.einsum("ij,ij->i", *pairs, dtype=np.float64, out=scores[part])
    return scores
