"""The networks in training: their losses, and one epoch of steps."""

import math
from collections import defaultdict

import numpy as np
import torch
from torch import Tensor

from xalign.aligners.linear import Procrustes
from xalign.aligners.neural import discriminator
from xalign.aligners.neural.generator import Generator
from xalign.aligners.neural.losses import Words, paired_loss
from xalign.aligners.neural.settings import Settings
from xalign.aligners.neural.tensors import TORCH, Weights, normalize, unit_rows
from xalign.device import torch_device
from xalign.task import Task

# Negatives come from this many of the most frequent target words, which bounds the memory used.
_NEGATIVE_POOL = 200_000


class Learner:
    """A generator, the running average of its weights, and its discriminator if it has one."""

    def __init__(self, settings: Settings, task: Task) -> None:
        self.settings, self.device, self.random_seed = settings, torch_device(), task.random_seed
        self.architecture = settings.architecture(task.source.dimension, task.target.dimension)
        random = np.random.default_rng(task.random_seed)
        # A correction begins at zero, so the untrained network is exactly its start.
        zeroed = () if settings.start == "none" else ("output",)
        self.generator = Weights(self.architecture.shapes(), random, self.device, zeroed)
        self.average = self.generator.values.detach().clone()
        self.discriminator = None
        if settings.adversarial_weight:
            shapes = discriminator.shapes(task.target.dimension, settings.discriminator_channels)
            self.discriminator = Weights(shapes, random, self.device)
        self.negatives = unit_rows(task.target.vectors[:_NEGATIVE_POOL], self.device)
        self.study(task)

    def study(self, task: Task) -> None:
        """From now on, train on this task's seed, and correct the Procrustes map of that seed."""
        self.words, self.start = Words.of(task.seed, task.source, task.target, self.device), None
        if self.settings.start == "procrustes":
            self.start = torch.from_numpy(Procrustes().fit(task).source_matrix).to(self.device)

    def generate(self, values: Tensor, source: Tensor) -> Tensor:
        return normalize(self._output(values, source))[0]

    def _output(self, values: Tensor, source: Tensor) -> Tensor:
        return Generator(self.architecture, self.generator.named(values), self.start, TORCH)(source)

    def epoch(self, number: int) -> dict[str, float]:
        """The mean losses of one pass over the seed's words, with random numbers of its own."""
        seed = np.random.default_rng([self.random_seed, number]).integers(1 << 63)
        random = torch.Generator(self.device).manual_seed(int(seed))
        order = torch.randperm(len(self.words.source), generator=random, device=self.device)
        losses = defaultdict(list)
        for batch in order.tensor_split(math.ceil(len(order) / self.settings.batch_size)):
            for name, loss in self._step(self.words[batch], random).items():
                losses[name].append(loss)
        return {name: torch.stack(values).mean().item() for name, values in losses.items()}

    def _step(self, words: Words, random: torch.Generator) -> dict[str, Tensor]:
        """Update both networks from one pass of each. `by_` is the loss's derivative by a value."""
        settings, values, source = self.settings, self.generator.values, words.source
        noise = torch.randn(source.shape, generator=random, device=self.device)
        noisy = source.add(noise, alpha=settings.noise / math.sqrt(source.shape[1]))
        output = self._output(values, noisy)
        drawn = torch.randint(
            len(self.negatives), (settings.negatives,), generator=random, device=self.device
        )
        negatives = self.negatives.index_select(0, drawn)
        mapped, by_output = normalize(output.detach())
        loss, by_mapped = paired_loss(settings, mapped, words, negatives)
        by_mapped *= settings.paired_weight
        losses = {"paired_loss": loss}
        if judge := self.discriminator:
            real = words.targets[words.translations[: settings.discriminator_batch, 0]]
            shown = slice(len(real)), slice(real.shape[1])
            by_fake, verdicts = discriminator.train(judge, real, mapped[shown], settings)
            by_mapped[shown] += settings.adversarial_weight * by_fake
            losses |= verdicts
        (gradient,) = torch.autograd.grad(output, values, by_output(by_mapped))
        self.generator.descend(gradient, settings.learning_rate)
        self.average.lerp_(values.detach(), 1 - settings.averaging)
        return losses

    def is_finite(self) -> bool:
        """False once the weights are so large that the length of an output could overflow."""
        return bool(self.generator.values.detach().square().sum().isfinite())

    def state(self) -> dict[str, Tensor]:
        """Every tensor that training changes; they are the live ones, not copies."""
        state = self.generator.state("generator") | {"average": self.average}
        return state | (self.discriminator.state("discriminator") if self.discriminator else {})
