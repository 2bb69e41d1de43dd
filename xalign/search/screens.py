"""Screens: fast, rough inner products with a proven bound on their error.

A screen multiplies a block of queries by a tile of targets. The kernel then rescores exactly
whatever the bound cannot rule out, so the choice of screen changes the speed and never the answer.
"""

import sys
import timeit
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from numpy._core._multiarray_umath import __cpu_features__
from numpy.typing import NDArray
from threadpoolctl import threadpool_limits

from xalign.device import torch_device
from xalign.embeddings import Matrix, Rows

Floats = NDArray[np.float64]
_EPSILON = float(np.finfo(np.float32).eps)
# Multiplications that take about as long as importing torch, and as quantising and probing.
_WORTH_IMPORTING = 2e11
_WORTH_PROBING = 1e10
_INT8_MIN_ROWS = 1200
# How far a score moves when it is rounded to a byte: half a step, and float32's slack.
_BYTE_ERROR = 0.51
_work_so_far = 0


@dataclass(frozen=True)
class Packed:
    """Rows in a screen's own form, in units of `scale`, each within its `error` of the truth."""

    values: Any
    lengths: Floats
    scale: Floats
    error: Floats
    penalty: Any = None


def _lengths(vectors: Matrix) -> Floats:
    """Allowing for squares that are too small for float32."""
    lost = vectors.shape[1] * float(np.finfo(np.float32).tiny)
    return np.sqrt(np.einsum("ij,ij->i", vectors, vectors).astype(np.float64) + lost)


class FloatScreen:
    """NumPy's float32 BLAS."""

    block, tile, groups = 1024, 4096, 128
    threaded, lowest = True, -np.inf

    def pack_targets(self, vectors: Matrix, penalty: Matrix | None) -> Packed:
        """All rows get the same scale."""
        lengths = _lengths(vectors)
        error = lengths * (vectors.shape[1] + 2) * _EPSILON / 2
        return Packed(vectors, lengths, np.ones(len(vectors)), error, penalty)

    def pack_queries(self, vectors: Matrix) -> Packed:
        return self.pack_targets(vectors, None)

    def buffer(self, size: int) -> Any:
        return np.empty(size, np.float32)

    def multiply(self, queries: Packed, targets: Packed, out: Any) -> Any:
        """Rough scores (targets, queries) in units of the two scales; `out` may hold them."""
        np.matmul(targets.values, queries.values.T, out=out)
        if targets.penalty is not None:
            out -= targets.penalty[:, None]
        return out

    def maxima(self, groups: Any) -> NDArray[Any]:
        return groups.max(axis=0)

    def members(self, groups: Any, columns: Rows) -> NDArray[Any]:
        return groups.take(columns, axis=1)


class Int8Screen(FloatScreen):
    """oneDNN's 8-bit products after a random rotation, which evens out the coordinates.

    Each row's rounding error bounds the error of its scores, by Cauchy-Schwarz. The penalty
    travels as extra coordinates, so it costs no pass over the scores. Queries are rounded to
    integers of up to `peak`; see `int8_peak`. Scores come back as bytes too, in 127ths of the
    query's length times the tile's longest row, so they stay in the processor's cache.
    """

    block, tile, groups = 512, 8192, 256
    lowest = 0
    _PENALTY_COLUMNS = 4
    # oneDNN wants targets and scores unsigned, so they have this much added.
    _ZERO = 128

    def __init__(self, dimension: int, penalized: bool, peak: int) -> None:
        self.dimension, self.peak = dimension, peak
        self.rotation = _rotation(dimension + self._PENALTY_COLUMNS * penalized)
        self.extra = self.rotation[dimension:].sum(axis=0)

    def pack_targets(self, vectors: Matrix, penalty: Matrix | None) -> Packed:
        rotated = vectors @ self.rotation[: self.dimension]
        if penalty is not None:
            rotated -= penalty[:, None] * self.extra
        largest = np.maximum(rotated.max(), -rotated.min())
        return self.as_targets(_rounded(rotated, np.full(1, largest / 127, np.float32)))

    def pack_queries(self, vectors: Matrix) -> Packed:
        # Queries hold 1/4 in each of the four columns where targets hold -penalty.
        rotated = vectors @ self.rotation[: self.dimension] + self.extra / self._PENALTY_COLUMNS
        return self.as_queries(_rounded(rotated, np.abs(rotated).max(axis=1) / self.peak))

    @classmethod
    def as_targets(cls, rows: Packed) -> Packed:
        """The rounding of a score to a byte counts as part of each row's error."""
        import torch

        step = max(float(_lengths(rows.values).max()) / 127, 1.0)
        unsigned = torch.from_numpy(np.add(rows.values, cls._ZERO).astype(np.uint8))
        scale = rows.scale * step
        return Packed((unsigned, step), rows.lengths, scale, rows.error + _BYTE_ERROR * scale)

    @classmethod
    def as_queries(cls, rows: Packed) -> Packed:
        """oneDNN's layout, and the factors and bias that give unit rows and take `_ZERO` out."""
        import torch

        integers = torch.from_numpy(rows.values.astype(np.int8))
        layout = torch.ops.onednn.qlinear_prepack(integers, [cls.tile, integers.shape[1]])
        lengths = np.maximum(_lengths(rows.values), 1)
        factors = torch.from_numpy(1 / lengths).float()
        bias = torch.from_numpy(-cls._ZERO * rows.values.sum(axis=1)) * factors
        zeros = torch.zeros(len(factors), dtype=torch.int64)
        return replace(rows, values=(layout, factors, zeros, bias), scale=rows.scale * lengths)

    def buffer(self, size: int) -> Any:
        return np.empty(size, np.uint8)

    def multiply(self, queries: Packed, targets: Packed, out: Any) -> Any:
        import torch

        unsigned, step = targets.values
        return torch.ops.onednn.qlinear_pointwise(
            unsigned, 1.0, 0, *queries.values, step, self._ZERO, None, "none", [], ""
        ).numpy()

    def maxima(self, groups: Any) -> NDArray[Any]:
        return (super().maxima(groups) ^ self._ZERO).view(np.int8)

    def members(self, groups: Any, columns: Rows) -> NDArray[Any]:
        return (super().members(groups, columns) ^ self._ZERO).view(np.int8)


@cache
def _rotation(width: int) -> Matrix:
    random = np.random.default_rng(0)
    return np.linalg.qr(random.standard_normal((width, width)))[0].astype(np.float32)


def _rounded(rows: Matrix, scale: Matrix) -> Packed:
    """Whole multiples of each row's scale, or of one for all. `rows` is overwritten."""
    lengths, scale = _lengths(rows), np.maximum(scale, np.float32(1e-30))
    rows /= scale[:, None]
    integers = np.rint(rows)
    rows -= integers
    # The second term covers float32's rounding, in the rotation and of the integer sums.
    error = _lengths(rows) * scale + lengths * rows.shape[1] ** 1.5 * _EPSILON
    return Packed(integers, lengths, scale.astype(np.float64), error)


class TorchScreen(FloatScreen):
    """float32 on a torch device. Only group maxima and a few members come back to the host."""

    block, tile = 4096, 32768
    threaded = False

    def __init__(self, device: str) -> None:
        self.device = device

    def _move(self, array: NDArray[Any] | None) -> Any:
        import torch

        return None if array is None else torch.tensor(array, device=self.device)

    def pack_targets(self, vectors: Matrix, penalty: Matrix | None) -> Packed:
        import torch

        host = super().pack_targets(vectors, None)
        # torch may be set to round the factors to TF32 or bfloat16.
        rounding = 0 if torch.get_float32_matmul_precision() == "highest" else 2**-8
        error = host.error + host.lengths * rounding
        return Packed(self._move(vectors), host.lengths, host.scale, error, self._move(penalty))

    def buffer(self, size: int) -> Any:
        import torch

        return torch.empty(size, device=self.device)

    def multiply(self, queries: Packed, targets: Packed, out: Any) -> Any:
        import torch

        torch.matmul(targets.values, queries.values.T, out=out)
        if targets.penalty is not None:
            out -= targets.penalty[:, None]
        return out

    def maxima(self, groups: Any) -> NDArray[Any]:
        return groups.amax(dim=0).cpu().numpy()

    def members(self, groups: Any, columns: Rows) -> NDArray[Any]:
        return groups[:, self._move(columns)].cpu().numpy()


@cache
def int8_peak() -> int:
    """The largest query integer whose products are exact here, or 0 if none is also quick.

    Measured, not assumed. Without VNNI, two products are added in 16 bits, where 127 saturates.
    """
    # Other processors are not worth importing torch for.
    if not any(__cpu_features__.get(name) for name in ("AVX2", "ASIMDDP")):
        return 0
    import torch

    if not torch.backends.mkldnn.is_available():
        return 0
    signs = np.random.default_rng(0).choice(np.array([-1, 1], np.float32), (2, 512, 304))
    screen = Int8Screen(1, False, 0)
    targets = screen.as_targets(_rounded(signs[0].copy(), np.full(1, 1 / 127, np.float32)))

    def seconds(multiply: Callable[[], Matrix]) -> float:
        return min(timeit.repeat(multiply, number=1, repeat=6))

    with threadpool_limits(1):
        for peak in (127, 64):
            queries = screen.as_queries(_rounded(signs[1].copy(), np.full(512, 1 / peak)))
            multiply = partial(screen.multiply, queries, targets, None)
            exact = signs[0] @ signs[1].T / (queries.scale * targets.scale)
            if np.abs(screen.members(multiply(), np.arange(512)) - exact).max() < _BYTE_ERROR:
                return peak * (1.4 * seconds(multiply) < seconds(lambda: signs[0] @ signs[1].T))
    return 0


def choose(queries: int, targets: int, dimension: int, k: int, penalized: bool) -> FloatScreen:
    """The quickest screen for a job of this size on this machine.

    Importing torch pays for one large job, or once a loop or sweep has run enough smaller ones.
    """
    global _work_so_far
    if (work := queries * targets * dimension) < _WORTH_PROBING:
        return FloatScreen()
    _work_so_far += work
    if _work_so_far < _WORTH_IMPORTING and "torch" not in sys.modules:
        return FloatScreen()
    if (device := torch_device()) != "cpu":
        return TorchScreen(device)
    # Quantising costs about as much as a thousand rows of the other side, and rougher scores
    # leave more candidates for each result.
    if min(queries, targets // k) >= _INT8_MIN_ROWS and (peak := int8_peak()):
        return Int8Screen(dimension, penalized, peak)
    return FloatScreen()
