"""The generator as a function of named weights, on NumPy or torch arrays.

Training runs it on torch, and a saved mapping runs the same code on NumPy, so translating needs no
torch. Inside the LSTMs, words are the last axis, so each gate is one block of memory.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from xalign.aligners.neural.backend import NUMPY, Array, Backend
from xalign.options import PositiveInt

Body = Literal["lstm", "encoder_decoder", "attention"]
Shapes = Iterator[tuple[str, tuple[int, ...]]]


@dataclass(frozen=True)
class Architecture:
    """All that fixes the generator's weights' shapes. `cells` counts one direction of one layer."""

    body: Body
    skip: bool
    chunks: PositiveInt
    layers: PositiveInt
    cells: PositiveInt
    source_dimension: PositiveInt
    target_dimension: PositiveInt

    @property
    def chunk_size(self) -> int:
        return -(-self.source_dimension // self.chunks)

    def shapes(self) -> Shapes:
        """The name and shape of each weight. The last axis is the one that meets the input."""
        directions = 1 if self.body == "lstm" else 2
        width, gates = directions * self.cells, (directions, 4 * self.cells)
        for stack in ("encoder",) if self.body == "lstm" else ("encoder", "decoder"):
            for layer in range(self.layers):
                inputs = self.chunk_size if (stack, layer) == ("encoder", 0) else width
                yield f"{stack}.{layer}.input", (*gates, inputs)
                yield f"{stack}.{layer}.recurrent", (*gates, self.cells)
                yield f"{stack}.{layer}.bias", (*gates, 1)
        if self.body == "attention":
            yield "attention.key", (self.cells, width)
            yield "attention.query", (self.cells, width)
            yield "attention.position", (self.chunks, self.cells, 1)
            yield "attention.score", (1, self.cells)
        yield "output.states", (self.target_dimension, self.chunks * width)
        yield "output.bias", (self.target_dimension,)
        if self.skip:
            yield "output.skip", (self.target_dimension, self.source_dimension)


@dataclass(frozen=True, eq=False)
class Generator:
    """Alipour et al. (2022), figure 5. The decoder gives all chunks at once, not one by one.

    With a `start` matrix the network's output is a correction, added to `vectors @ start`.
    """

    architecture: Architecture
    weights: dict[str, Array]
    start: Array | None
    backend: Backend = NUMPY

    def __call__(self, vectors: Array) -> Array:
        """(words, source dimension) unit rows to rows of the shared space, of any length."""
        shape, weights, product = self.architecture, self.weights, self.backend.product
        xp = self.backend.xp
        states = self._recur("encoder", self._chunks(vectors.T))
        if shape.body != "lstm":
            summary = xp.concatenate([states[-1, : shape.cells], states[0, shape.cells :]])
            inputs = xp.broadcast_to(summary, states.shape)
            if shape.body == "attention":
                inputs = inputs + self._attend(summary, states)
            states = self._recur("decoder", inputs)
        flat = states.reshape(-1, len(vectors)).T
        mapped = product(flat, weights["output.states"].T) + weights["output.bias"]
        linear = weights["output.skip"].T if shape.skip else 0
        if self.start is None:
            return mapped + product(vectors, linear) if shape.skip else mapped
        # The start is wider than the target where the source is; that part is not corrected.
        inside, beyond = self.start[:, : mapped.shape[1]], self.start[:, mapped.shape[1] :]
        mapped = mapped + product(vectors, inside + linear)
        return xp.concatenate([mapped, vectors @ beyond], 1) if beyond.shape[1] else mapped

    def _chunks(self, columns: Array) -> Array:
        """(chunks, chunk size, words). The last chunk wraps around."""
        shape = self.architecture
        size = shape.chunks * shape.chunk_size
        wrapped = self.backend.xp.concatenate([columns] * math.ceil(size / len(columns)))[:size]
        return wrapped.reshape(shape.chunks, shape.chunk_size, -1)

    def _recur(self, stack: str, sequence: Array) -> Array:
        """Stacked LSTM layers over (chunks, features, words), both directions in one product."""
        xp = self.backend.xp
        for layer in range(self.architecture.layers):
            inputs, recurrent, bias = (
                self.weights[f"{stack}.{layer}.{part}"] for part in ("input", "recurrent", "bias")
            )
            readings = xp.stack([sequence, xp.flip(sequence, (0,))][: len(inputs)], 1)
            gates = self.backend.product(inputs, readings) + bias
            forward, *backward = self.backend.lstm(gates, recurrent)
            sequence = xp.concatenate([forward, *(xp.flip(part, (0,)) for part in backward)], 1)
        return sequence

    def _attend(self, summary: Array, states: Array) -> Array:
        """Additive attention (Bahdanau et al., 2015): a context for each of the decoder's steps."""
        weights, product = self.weights, self.backend.product
        queries = product(weights["attention.query"], summary) + weights["attention.position"]
        keys = product(weights["attention.key"], states)
        # tanh(x) is 2 sigmoid(2x) - 1, which is quicker, and the softmax ignores the constant.
        units = self.backend.sigmoid(2 * queries[:, None] + 2 * keys)
        scores = product(2 * weights["attention.score"], units)
        return (self.backend.softmax(scores, 1) * states).sum(1)
