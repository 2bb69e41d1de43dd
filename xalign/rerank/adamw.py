"""The optimiser of the re-ranker's small NumPy networks."""

from collections.abc import Callable, Sequence

import numpy as np

from xalign.embeddings import Matrix, Rows


def descend(
    parameters: Sequence[Matrix],
    slopes: Callable[[Rows], Sequence[Matrix]],
    batches: Sequence[Rows],
    rate: float,
    decay: float,
) -> None:
    """AdamW (Loshchilov and Hutter, 2019) in place, a step a batch, as the rate falls to zero."""
    moments = [np.zeros((2, *parameter.shape), np.float32) for parameter in parameters]
    for step, batch in enumerate(batches, 1):
        length = rate * (1 - step / (len(batches) + 1))
        for parameter, slope, (mean, square) in zip(
            parameters, slopes(batch), moments, strict=True
        ):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            spread = np.sqrt(square / (1 - 0.99**step)) + 1e-8
            parameter -= length * (mean / spread + decay * parameter)
