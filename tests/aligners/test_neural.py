import json
import runpy
import subprocess
import sys
from dataclasses import asdict, replace

import numpy as np
import pytest
import torch
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from torch.nn import functional

from xalign.aligners.linear import Procrustes
from xalign.aligners.neural import Network, discriminator, mapping
from xalign.aligners.neural.backend import Backend
from xalign.aligners.neural.generator import Generator
from xalign.aligners.neural.learner import Learner
from xalign.aligners.neural.losses import paired_loss
from xalign.aligners.neural.mapping import NetworkMapping
from xalign.aligners.neural.tensors import TORCH, Weights
from xalign.device import use_device
from xalign.embeddings import Embeddings
from xalign.errors import ConfigError, XalignError, XalignWarning
from xalign.lexicon import Lexicon
from xalign.normalization import unit
from xalign.task import Task, precision_at_1

SMALL = Network(cells=4, chunks=3, negatives=32, batch_size=128, epochs=3, final_epochs=2)


@pytest.fixture(autouse=True)
def on_the_processor():
    with use_device("cpu"):
        yield


def bent(words=300, source_dimension=10, target_dimension=10):
    """A task whose target is a stretched and shifted source, which no rotation fits."""
    random = np.random.default_rng(0)
    vectors = unit(random.standard_normal((words, source_dimension)))
    moved = vectors @ random.standard_normal((source_dimension, target_dimension)) + 1
    source = Embeddings([f"s{row}" for row in range(words)], vectors)
    target = Embeddings([f"t{row}" for row in range(words)], unit(moved))
    return Task(source, target, Lexicon.of(zip(source.words, target.words, strict=True)))


def fit(network, task):
    """The mapping, and every (name, value, step) that was logged."""
    points = []
    fitted = network.fit(replace(task, log=lambda n, v, step=None: points.append((n, v, step))))
    return fitted, points


def curve(points, wanted):
    return [value for name, value, _ in points if name == wanted]


def same(first, second):
    left, right = first.state()[1], second.state()[1]
    return left.keys() == right.keys() and all(np.array_equal(left[k], right[k]) for k in left)


@pytest.fixture(scope="module")
def fitted():
    return SMALL.fit(bent(source_dimension=12))


def test_the_yaml_holds_the_defaults(repository):
    written = yaml.safe_load((repository / "conf/aligner/gan.yaml").read_text())
    defaults = json.loads(json.dumps(asdict(Network())))
    assert written == defaults | {"_target_": "xalign.aligners.neural.Network"}


@pytest.mark.parametrize("body", ["lstm", "encoder_decoder", "attention"])
def test_the_recurrent_path_alone_beats_its_start_on_unseen_words(body):
    task = bent()
    seed, test = task.seed.split(0.3, 0, "test")
    task = replace(task, seed=seed)
    network = replace(SMALL, body=body, skip=False, cells=8, learning_rate=0.03, noise=0.0)
    trained = replace(network, epochs=15, averaging=0.5).fit(task)
    assert np.array_equal(trained.start.source_matrix, Procrustes().fit(task).source_matrix)
    before, after = (precision_at_1(task.space(m), test) for m in (trained.start, trained))
    assert after > before + 10


def test_the_untrained_network_is_its_start():
    task = bent(source_dimension=12)
    learner = Learner(SMALL, task)
    mapped = learner.generate(learner.average, learner.words.source)
    assert np.allclose(mapped, Procrustes().fit(task).map_source(task.source.vectors), atol=1e-6)


def test_without_a_start_the_dev_loss_falls():
    literal = replace(SMALL, start="none", skip=False, layers=2, paired_loss="distance")
    trained, points = fit(replace(literal, averaging=0.0, learning_rate=0.01), bent())
    assert trained.start is None
    assert np.all(np.diff(curve(points, "dev_loss")) < 0)


def test_each_loss_trains_alone():
    task = bent()
    _, points = fit(replace(SMALL, adversarial_weight=0.0), task)
    assert curve(points, "paired_loss") and not curve(points, "discriminator_loss")
    _, points = fit(replace(SMALL, paired_weight=0.0), task)
    assert len(set(curve(points, "dev_loss"))) == SMALL.epochs + 1
    with pytest.raises(ConfigError, match="both 0"):
        Network(paired_weight=0, adversarial_weight=0)


def test_the_discriminator_learns_to_tell_the_two_apart():
    slow = replace(SMALL, start="none", adversarial_weight=1e-9, discriminator_centering=False)
    losses = curve(fit(replace(slow, batch_size=32), bent())[1], "discriminator_loss")
    assert losses[-1] < 0.8 * losses[0]


def test_training_that_only_hurts_stops_early_and_keeps_the_start():
    task = bent()
    task = replace(task, target=task.target.with_vectors(task.source.vectors))
    trained, points = fit(replace(SMALL, paired_loss="distance", epochs=50, patience=2), task)
    assert (curve(points, "best_epoch"), len(curve(points, "dev_loss"))) == ([0], 3)
    assert np.allclose(trained.map_source(task.source.vectors), task.source.vectors, atol=1e-5)
    assert curve(points, "linear_fit_residual")[0] < 1e-5


def test_only_dev_words_taken_from_the_seed_are_trained_on_at_the_end():
    task = bent()
    assert len(curve(fit(SMALL, task)[1], "paired_loss")) == SMALL.epochs + SMALL.final_epochs
    trained, points = fit(SMALL, task.with_dev())
    assert len(curve(points, "paired_loss")) == SMALL.epochs
    expected = Procrustes().fit(task.with_dev())
    assert np.array_equal(trained.start.source_matrix, expected.source_matrix)


def test_the_seed_decides_the_result(fitted):
    task = bent(source_dimension=12)
    assert same(SMALL.fit(task), fitted)
    assert not same(SMALL.fit(replace(task, random_seed=1)), fitted)


@settings(max_examples=12)
@given(
    st.tuples(st.integers(1, 9), st.integers(1, 9), st.integers(1, 9)),
    st.integers(1, 5),
    st.sampled_from(["procrustes", "none"]),
)
def test_any_sizes_give_a_finite_mapping_that_survives_saving(sizes, chunks, start):
    task = bent(*sizes)
    trained = replace(SMALL, chunks=chunks, start=start, epochs=1).fit(task)
    saved, arrays = trained.state()
    loaded = NetworkMapping.from_state(json.loads(json.dumps(saved)), arrays)
    mapped = loaded.map_source(task.source.vectors)
    assert np.isfinite(mapped).all()
    assert mapped.shape == loaded.map_target(task.target.vectors).shape
    assert np.array_equal(mapped, trained.map_source(task.source.vectors))


@pytest.mark.parametrize("stop", [0, 2, 3, 4, 5])
def test_a_resumed_run_equals_an_unbroken_one(stop, tmp_path, monkeypatch):
    network, task = replace(SMALL, checkpoint_seconds=0), bent(100)
    expected, expected_points = fit(network, task)

    def interrupt(name, value, step=None):
        if step == stop:
            raise KeyboardInterrupt

    task = replace(task, checkpoints=tmp_path / "job")
    with pytest.raises(KeyboardInterrupt):
        network.fit(replace(task, log=interrupt))
    epochs, run_epoch = [], Learner.epoch
    monkeypatch.setattr(Learner, "epoch", lambda self, n: epochs.append(n) or run_epoch(self, n))
    resumed, points = fit(network, task)
    assert epochs == list(range(stop + 1, 6))
    assert same(resumed, expected) and points == expected_points


def test_a_damaged_checkpoint_or_another_fits_is_not_resumed(tmp_path):
    network, task = replace(SMALL, checkpoint_seconds=0), bent(100)
    tracked = replace(task, checkpoints=tmp_path / "job")
    expected = network.fit(tracked)
    (path,) = tracked.checkpoints.iterdir()
    fewer = task.seed.without(["s0"])
    assert same(network.fit(replace(tracked, seed=fewer)), network.fit(replace(task, seed=fewer)))
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.warns(XalignWarning, match="damaged"):
        assert same(network.fit(tracked), expected)


def test_divergence_is_an_error_that_names_the_fix():
    with pytest.raises(XalignError, match=r"diverged in epoch 1.*learning_rate"):
        replace(SMALL, learning_rate=1e30).fit(bent())


@pytest.mark.parametrize(
    ("changed_settings", "changed_arrays", "problem"),
    [
        ({"layers": 10**12}, {}, "encoder.1.input is missing"),
        ({"cells": 10**12}, {}, "encoder.0.input is float32 of shape"),
        ({"chunks": 0}, {}, "chunks"),
        ({"body": "other"}, {}, "body"),
        ({}, {"start": np.zeros((12, 10), np.float32)}, "start"),
        ({}, {"output.bias": np.zeros(10, np.int8)}, "int8"),
        ({}, {"output.bias": np.full(10, np.nan, np.float32)}, "NaN"),
    ],
)
def test_loading_refuses_a_state_that_does_not_add_up(
    fitted, changed_settings, changed_arrays, problem
):
    saved, arrays = fitted.state()
    with pytest.raises(XalignError, match=problem):
        NetworkMapping.from_state(saved | changed_settings, arrays | changed_arrays)


def test_batches_do_not_change_the_output(fitted, monkeypatch):
    vectors = bent(source_dimension=12).source.vectors
    whole = fitted.map_source(vectors)
    monkeypatch.setattr(mapping, "_BATCH_NUMBERS", 1000)
    assert np.allclose(fitted.map_source(vectors), whole, atol=1e-6)
    assert fitted.map_source(vectors[:0]).shape == (0, 12)
    assert np.allclose(vectors @ fitted.linear_approximation, whole, atol=0.1)


def test_a_saved_network_maps_without_torch(fitted):
    saved, arrays = fitted.state()
    np.savez("arrays.npz", **arrays)
    script = (
        "import sys, numpy as np; from xalign.aligners.neural import NetworkMapping as M;"
        f"M.from_state({saved}, dict(np.load('arrays.npz'))).map_source(np.eye(12, dtype='f4'));"
        "assert 'torch' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_generator_and_its_loss_agree_with_torchs_own_layers(repository):
    benchmark = runpy.run_path(str(repository / "benchmarks/gan_epoch.py"))
    task = bent(40, 11, 7)
    task = replace(task, seed=task.seed + Lexicon.of([("s0", "t1"), ("s0", "t2"), ("s5", "t0")]))
    network = replace(SMALL, layers=2)
    learner = Learner(network, task)
    values = torch.randn(len(learner.average), generator=torch.Generator().manual_seed(0)) / 2
    weights, words = learner.generator.named(values), learner.words
    expected = benchmark["PlainGenerator"](learner.architecture, weights, learner.start)(
        words.source
    ).detach()
    assert np.allclose(learner.generate(values, words.source), expected, atol=1e-5)
    arrays = {name: weight.numpy() for name, weight in weights.items()}
    on_numpy = Generator(learner.architecture, arrays, learner.start.numpy())
    assert np.allclose(unit(on_numpy(task.source.vectors)), expected, atol=1e-5)
    loss, slope = paired_loss(network, expected, words, learner.negatives)
    expected.requires_grad_()
    plain = benchmark["plain_loss"](network, expected[:, :7], words, learner.negatives)
    assert loss.isclose(plain, 1e-4)
    assert np.allclose(slope, torch.autograd.grad(plain, expected)[0], atol=1e-5)


@pytest.mark.parametrize("options", [{"paired_loss": "distance"}, {"robustness": 0, "hubness": 0}])
def test_the_other_paired_losses_give_their_own_gradients(options):
    learner = Learner(network := replace(SMALL, **options), bent(40, 7, 7))
    rows = learner.words.source.double()
    words = replace(learner.words, targets=learner.words.targets.double())
    direction = torch.randn(rows.shape, generator=torch.Generator().manual_seed(0)) * 1e-6
    (below, _), (_, slope), (above, _) = (
        paired_loss(network, rows + side * direction.double(), words, learner.negatives.double())
        for side in (-1, 0, 1)
    )
    assert float(above - below) / 2 == pytest.approx(float((slope * direction).sum()), rel=1e-4)


@pytest.mark.parametrize("dimension", [7, 12, 33])
@pytest.mark.parametrize("centering", [False, True])
def test_one_backward_pass_trains_the_discriminator_as_two_would(dimension, centering, monkeypatch):
    random = torch.Generator().manual_seed(0)
    real, fake = torch.randn(2, 6, dimension, generator=random)
    judge = Weights(discriminator.shapes(dimension, 3), np.random.default_rng(0), "cpu")
    steps = []
    monkeypatch.setattr(judge, "descend", lambda gradient, _: steps.append(gradient))
    network = replace(SMALL, discriminator_centering=centering)
    by_fake, losses = discriminator.train(judge, real, fake, network)

    def odds(rows):
        weights = judge.named(judge.values)
        signal = (rows - centering * rows.mean(0))[:, None] * dimension**0.5
        for layer in "01":
            filters = weights[f"{layer}.filters"].unflatten(1, (8, -1)).mT
            signal = functional.conv1d(signal, filters, weights[f"{layer}.bias"], 4, 4)
            signal = functional.leaky_relu(signal, 0.2)
        return signal.mT.flatten(1) @ weights["verdict"][0] + weights["verdict.bias"]

    of_fake = odds(functional.normalize(fake.requires_grad_()))
    own = -(functional.logsigmoid(odds(real)) + functional.logsigmoid(-of_fake)).mean()
    adversarial = -functional.logsigmoid(of_fake).mean()
    assert losses["discriminator_loss"].isclose(own)
    assert losses["adversarial_loss"].isclose(adversarial)
    assert np.allclose(steps[0], *torch.autograd.grad(own, judge.values, None, True), atol=1e-5)
    assert np.allclose(by_fake, *torch.autograd.grad(adversarial, fake), atol=1e-5)


@pytest.mark.parametrize(
    ("operation", "shapes"),
    [("product", [(2, 3, 4), (2, 1, 4, 2)]), ("lstm", [(3, 2, 8, 5), (2, 8, 2)])],
)
def test_the_processors_gradients_are_those_that_autograd_gives_a_gpu(operation, shapes):
    random = torch.Generator().manual_seed(0)
    arguments = [torch.randn(shape, generator=random, requires_grad=True) for shape in shapes]
    ours, plain = (
        torch.autograd.grad(getattr(kind, operation)(TORCH, *arguments).sin().sum(), arguments)
        for kind in (type(TORCH), Backend)
    )
    assert all(np.allclose(*pair, atol=1e-5) for pair in zip(ours, plain, strict=True))
