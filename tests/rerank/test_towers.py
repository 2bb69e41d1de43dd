import numpy as np
import torch
from torch.nn.functional import normalize

from xalign.aligners.vecmap import vecmap_map
from xalign.normalization import unit
from xalign.rerank.towers import Tower, pair_slopes, train_towers


def test_the_slopes_are_those_of_the_loss():
    random = np.random.default_rng(0)
    sides = tuple(normalize(torch.from_numpy(random.normal(size=(9, 5)))) for _ in range(2))
    weights = [
        torch.tensor(0.3 * random.normal(size=shape), requires_grad=True)
        for shape in [(5, 5), (5, 4), (4, 5)] * 2
    ]
    left, right = (
        normalize(rows + rows @ linear + (rows @ hidden).relu() @ output / 2)
        for rows, (linear, hidden, output) in zip(sides, (weights[:3], weights[3:]), strict=True)
    )
    odds = left @ right.T / 0.05
    loss = -sum((odds.softmax(axis).diagonal() ** 0.3 / 0.3).mean() for axis in (0, 1))
    arrays = [weight.detach().numpy() for weight in weights]
    slopes = pair_slopes((Tower(*arrays[:3]), Tower(*arrays[3:])), [side.numpy() for side in sides])
    for found, wanted in zip(slopes, torch.autograd.grad(loss, weights), strict=True):
        np.testing.assert_allclose(found, wanted, rtol=1e-5, atol=1e-8)


def test_they_undo_a_bend_that_no_linear_map_can_on_unseen_words():
    source = unit(np.random.default_rng(0).standard_normal((9000, 8), np.float32))
    target = unit(source + 1.5 * np.abs(np.roll(source, 1, axis=1)) - 0.45)
    linear = vecmap_map(source[:8000], target[:8000])
    source, target = unit(linear.map_source(source)), unit(linear.map_target(target))
    towers = train_towers(source[:8000], target[:8000], np.ones(8000, np.float32), 0)

    def share_found(left, right):
        return ((left[8000:] @ right[8000:].T).argmax(axis=1) == np.arange(1000)).mean()

    assert share_found(towers[0](source), towers[1](target)) > share_found(source, target) + 0.2


def test_a_few_pairs_change_nothing():
    rows = unit(np.random.default_rng(0).standard_normal((40, 8), np.float32))
    for tower in train_towers(rows[:20], rows[20:], np.ones(20, np.float32), 0):
        np.testing.assert_allclose(tower(rows), rows, atol=1e-6)
