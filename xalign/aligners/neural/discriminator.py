"""The discriminator: a small 1-D CNN that tells real target vectors from generated ones."""

import math

import torch
from torch import Tensor
from torch.nn import functional

from xalign.aligners.neural.generator import Shapes
from xalign.aligners.neural.settings import Settings
from xalign.aligners.neural.tensors import Weights, normalize, product

_STRIDE, _LAYERS = 4, 2


def shapes(dimension: int, channels: int) -> Shapes:
    """The name and shape of each weight."""
    inputs, length = 1, dimension
    for layer in range(_LAYERS):
        yield f"{layer}.filters", (channels, 2 * _STRIDE * inputs)
        yield f"{layer}.bias", (channels,)
        inputs, length = channels, length // _STRIDE + 1
    yield "verdict", (1, length * channels)
    yield "verdict.bias", (1,)


def discriminate(weights: dict[str, Tensor], vectors: Tensor) -> Tensor:
    """For each unit row, the log odds that it is a real target vector."""
    signal = vectors[:, :, None] * math.sqrt(vectors.shape[1])
    for layer in range(_LAYERS):
        # A window is two strides long, so it is a block of the signal and the block after it.
        padded = functional.pad(signal, (0, 0, _STRIDE, _STRIDE - signal.shape[1] % _STRIDE))
        blocks = padded.reshape(len(vectors), -1, _STRIDE * signal.shape[2])
        windows = torch.cat([blocks[:, :-1], blocks[:, 1:]], 2).flatten(0, 1)
        filtered = product(windows, weights[f"{layer}.filters"].T) + weights[f"{layer}.bias"]
        signal = functional.leaky_relu(filtered, 0.2).unflatten(0, (len(vectors), -1))
    return functional.linear(signal.flatten(1), weights["verdict"], weights["verdict.bias"])[:, 0]


def train(
    judge: Weights, real: Tensor, fake: Tensor, settings: Settings
) -> tuple[Tensor, dict[str, Tensor]]:
    """Take one step; return the adversarial loss's gradient by `fake`, and both losses.

    Alipour et al., eq. 4; the generator takes the form that does not saturate. Each row is judged
    alone, so the two losses' gradients by a row differ by a factor, and one backward pass serves.
    """

    def centered(rows: Tensor) -> Tensor:
        return rows - rows.mean(0) if settings.discriminator_centering else rows

    fake, by_fake = normalize(fake)
    shown = torch.cat([centered(real), centered(fake)]).requires_grad_()
    odds = discriminate(judge.named(judge.values), shown)
    of_real, of_fake = odds.detach().chunk(2)
    fooled = of_fake.sigmoid().clamp_min(1e-12)
    by_odds = torch.cat([-(-of_real).sigmoid(), fooled]) / len(fake)
    by_weights, by_shown = torch.autograd.grad(odds, (judge.values, shown), by_odds)
    judge.descend(by_weights, settings.learning_rate)
    factors = -(-of_fake).sigmoid() / fooled
    return by_fake(centered(by_shown[len(real) :] * factors[:, None])), {
        "discriminator_loss": (functional.softplus(-of_real) + functional.softplus(of_fake)).mean(),
        "adversarial_loss": functional.softplus(-of_fake).mean(),
    }
