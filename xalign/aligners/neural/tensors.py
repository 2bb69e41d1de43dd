"""What training needs of torch: a quick product and LSTM, and a network's weights as one vector."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor
from torch.optim.adam import adam

from xalign.aligners.neural.backend import Backend
from xalign.aligners.neural.generator import Shapes
from xalign.embeddings import Matrix
from xalign.normalization import unit

# Below this many weights, a product is over before a second thread has woken.
_WORTH_THREADS = 2_000_000


class _BlasProduct(torch.autograd.Function):
    """`left @ right` by NumPy's BLAS, which on AMD processors is twice as fast as torch's."""

    @staticmethod
    def forward(context: Any, left: Tensor, right: Tensor) -> Tensor:
        context.save_for_backward(left, right)
        return torch.from_numpy(left.detach().numpy() @ right.detach().numpy())

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor | None, ...]:
        left, right = (factor.detach().numpy() for factor in context.saved_tensors)
        factors = (gradient.numpy(), right.mT), (left.mT, gradient.numpy())
        # Autograd itself sums over the axes that were broadcast.
        return tuple(
            torch.from_numpy(np.matmul(*pair)) if needed else None
            for pair, needed in zip(factors, context.needs_input_grad, strict=True)
        )


class _Training(Backend):
    """NumPy with torch's sigmoid, which takes a third of the time."""

    def sigmoid(self, values: Matrix) -> Matrix:
        return torch.from_numpy(values).sigmoid().numpy()


class _Lstm(torch.autograd.Function):
    """Backpropagation through time in NumPy, since autograd costs more than such small steps."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, recurrent: Tensor) -> Tensor:
        context.recurrent = recurrent.detach().numpy()
        context.steps = list(_Training().steps(inputs.detach().numpy(), context.recurrent))
        return torch.from_numpy(np.stack([step.state for step in context.steps], 1))

    @staticmethod
    def backward(context: Any, gradient: Tensor) -> tuple[Tensor, Tensor]:
        """Each `by_` is the loss's derivative by that value."""
        by_states, recurrent, steps = gradient.numpy(), context.recurrent, context.steps
        directions, chunks, cells, words = by_states.shape
        by_inputs = np.zeros((chunks, directions, 4 * cells, words), by_states.dtype)
        by_recurrent, by_state, by_cell = np.zeros_like(recurrent), 0, 0
        for time in reversed(range(chunks)):
            write, keep, new, show, _, squashed, state = steps[time]
            by_state = by_state + by_states[:, time]
            by_cell = by_cell + by_state * (show - state * squashed)
            by_gates, by_new = by_inputs[time].reshape(directions, 4, cells, words), by_cell * write
            by_gates[:, 0] = by_new * new * (1 - write)
            by_gates[:, 2] = by_new * (1 - new * new)
            by_gates[:, 3] = by_state * state * (1 - show)
            if time:
                by_cell = by_cell * keep
                by_gates[:, 1] = by_cell * steps[time - 1].cell * (1 - keep)
                by_recurrent += by_inputs[time] @ steps[time - 1].state.mT
                by_state = recurrent.mT @ by_inputs[time]
        return torch.from_numpy(by_inputs), torch.from_numpy(by_recurrent)


class _Torch(Backend):
    xp = torch

    def product(self, left: Tensor, right: Tensor) -> Tensor:
        if not left.is_cpu:
            return left @ right
        if left.requires_grad or right.requires_grad:
            return _BlasProduct.apply(left, right)
        return torch.from_numpy(left.numpy() @ right.numpy())

    def sigmoid(self, values: Tensor) -> Tensor:
        return values.sigmoid()

    def softmax(self, scores: Tensor, axis: int) -> Tensor:
        return scores.softmax(axis)

    def lstm(self, inputs: Tensor, recurrent: Tensor) -> Tensor:
        return _Lstm.apply(inputs, recurrent) if inputs.is_cpu else super().lstm(inputs, recurrent)


TORCH = _Torch()
product = TORCH.product


def normalize(rows: Tensor) -> tuple[Tensor, Callable[[Tensor], Tensor]]:
    """Unit rows, and what turns a derivative by them into one by `rows`."""
    scale = 1 / (torch.linalg.vector_norm(rows, dim=1, keepdim=True) + 1e-10)
    scaled = rows * scale

    def backward(slope: Tensor) -> Tensor:
        along = torch.linalg.vecdot(scaled, slope)[:, None]
        return slope.addcmul(scaled, along, value=-1).mul_(scale)

    return scaled, backward


def unit_rows(vectors: Matrix, device: str) -> Tensor:
    return torch.from_numpy(unit(vectors)).to(device)


@contextmanager
def sharing_cores(weights: int) -> Iterator[None]:
    """Leave the cores to BLAS, as two pools of waiting threads slow each other down.

    A small network gets one thread, so its result is the same on any number of cores.
    """
    before = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1 if weights < _WORTH_THREADS else None, "blas"):
            yield
    finally:
        torch.set_num_threads(before)


class Weights:
    """A network's weights in one vector, so that a step of Adam is one pass over memory."""

    def __init__(
        self, shapes: Shapes, random: np.random.Generator, device: str, zeroed: tuple[str, ...] = ()
    ) -> None:
        """Each weight is drawn to keep its input's variance, unless named `bias` or `zeroed`."""
        self.shapes = dict(shapes)
        parts = [
            random.standard_normal(math.prod(shape), np.float32)
            * (0 if name.endswith("bias") or name.startswith(zeroed) else shape[-1] ** -0.5)
            for name, shape in self.shapes.items()
        ]
        self.values = torch.tensor(np.concatenate(parts), device=device, requires_grad=True)
        self.moments = torch.zeros(2, len(self.values), device=device)
        self.steps = torch.zeros((), device=device)

    def named(self, values: Tensor) -> dict[str, Tensor]:
        """Views of a vector that is laid out like `self.values`."""
        parts = values.split([math.prod(shape) for shape in self.shapes.values()])
        return {
            name: part.view(shape)
            for (name, shape), part in zip(self.shapes.items(), parts, strict=True)
        }

    def descend(self, gradient: Tensor, learning_rate: float) -> None:
        # The function and not the class, which spends seconds importing torch's compiler.
        adam(
            [self.values.detach()],
            [gradient],
            [self.moments[0]],
            [self.moments[1]],
            [],
            [self.steps],
            fused=True,
            amsgrad=False,
            beta1=0.9,
            beta2=0.999,
            lr=learning_rate,
            weight_decay=0.0,
            eps=1e-8,
            maximize=False,
        )

    def state(self, prefix: str) -> dict[str, Tensor]:
        return {f"{prefix}.{name}": getattr(self, name) for name in ("values", "moments", "steps")}
