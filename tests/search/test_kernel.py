import subprocess
import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from xalign import parallel
from xalign.errors import XalignError
from xalign.search import kernel, screens, top_k

PEAK = screens.int8_peak() or 64
SCREENS = {
    "float32": lambda dimension, penalized: screens.FloatScreen(),
    "int8": lambda dimension, penalized: screens.Int8Screen(dimension, penalized, 64),
    "int8 at peak": lambda dimension, penalized: screens.Int8Screen(dimension, penalized, PEAK),
    "torch": lambda dimension, penalized: screens.TorchScreen("cpu"),
}
SPOILERS = {
    "plain": lambda rows, random: rows,
    "ties": lambda rows, random: np.round(rows),
    "duplicates": lambda rows, random: rows[random.integers(0, 1 + len(rows) // 4, len(rows))],
    "outlier": lambda rows, random: np.vstack([rows[:1] * 1e4, rows[1:]]),
    "lengths": lambda rows, random: rows * np.exp(3 * random.standard_normal((len(rows), 1))),
    "zeros": lambda rows, random: rows * random.integers(0, 2, (len(rows), 1)),
    "cone": lambda rows, random: 1 + rows / 1000,
    "tiny": lambda rows, random: rows * 1e-12,
}


def brute_force(queries, targets, k, penalty=None):
    scores = queries.astype(np.float64) @ targets.astype(np.float64).T
    scores = (scores if penalty is None else scores - penalty).astype(np.float32)
    rows = np.argsort(-scores, axis=1, kind="stable")[:, :k]
    return np.take_along_axis(scores, rows, axis=1), rows


@pytest.mark.parametrize("spoiler", SPOILERS)
@pytest.mark.parametrize("name", SCREENS)
@given(
    seed=st.integers(0, 10**6),
    shape=st.tuples(st.integers(1, 40), st.integers(1, 700), st.integers(1, 33)),
    k=st.sampled_from([1, 2, 10, 150, 1000]),
    tile=st.sampled_from([37, 300, 4096]),
    penalized=st.booleans(),
    floored=st.booleans(),
)
def test_every_screen_gives_the_brute_force_answer(
    name, spoiler, seed, shape, k, tile, penalized, floored
):
    random = np.random.default_rng(seed)
    queries, targets = (
        SPOILERS[spoiler](random.standard_normal((rows, shape[2])), random).astype(np.float32)
        for rows in shape[:2]
    )
    penalty = random.random(len(targets), np.float32) if penalized else None
    screen = SCREENS[name](shape[2], penalized)
    screen.block, screen.tile = 16, tile
    screen.groups = random.choice([8, screen.groups])
    expected_scores, expected_rows = brute_force(queries, targets, k, penalty)
    floor = None
    if floored:
        # One of each query's own scores, so that some lie exactly on the floor.
        floor = random.permuted(brute_force(queries, targets, 2 * k, penalty)[0], axis=1)[:, 0]
        floor[random.random(len(floor)) < 0.05] = -np.inf
        under = expected_scores < floor[:, None]
        expected_scores[under], expected_rows[under] = -np.inf, -1
    scores, rows = top_k(queries, targets, k, penalty=penalty, floor=floor, screen=screen)
    np.testing.assert_array_equal(rows, expected_rows)
    np.testing.assert_allclose(scores, expected_scores, rtol=1e-6)


def test_threads_and_a_flood_of_ties_change_nothing(monkeypatch):
    random = np.random.default_rng(0)
    queries = random.standard_normal((600, 24), np.float32)
    targets = np.repeat(random.standard_normal((50, 24), np.float32), 200, axis=0)
    monkeypatch.setattr(kernel, "_MAX_CANDIDATES", 5000)
    monkeypatch.setattr(kernel, "threads", lambda: 3)
    monkeypatch.setattr(parallel, "threads", lambda: 3)
    np.testing.assert_array_equal(
        top_k(queries, targets, 7)[1], brute_force(queries, targets, 7)[1]
    )


def test_the_chosen_integers_never_saturate():
    """Rows that the rotation turns into all ones or minus ones give the largest sums there are."""
    random = np.random.default_rng(0)
    screen = screens.Int8Screen(300, False, PEAK)
    signs = random.choice(np.float32([-1, 1]), (900, 300), p=[0.2, 0.8])
    queries, targets = np.split(signs @ screen.rotation.T, [100])
    np.testing.assert_array_equal(
        top_k(queries, targets, 5, screen=screen)[1], brute_force(queries, targets, 5)[1]
    )


@pytest.mark.parametrize("name", SCREENS)
def test_rows_whose_squares_underflow_are_still_ranked(name):
    queries, targets = np.split(np.random.default_rng(0).standard_normal((900, 20), "f4"), [100])
    targets = (1 + targets / 100) * 1e-25
    found = top_k(queries, targets, 5, screen=SCREENS[name](20, False))
    np.testing.assert_array_equal(found[1], brute_force(queries, targets, 5)[1])


def test_torch_is_imported_only_once_searches_add_up_to_its_cost():
    script = """
import sys
from xalign.search import screens
for _ in range(1000):
    screens.choose(100, 100_000, 300, 10, False)
screens.choose(1500, 200_000, 300, 10, False)
assert "torch" not in sys.modules
for _ in range(3):
    screen = screens.choose(1500, 200_000, 300, 10, False)
assert type(screen) is not screens.FloatScreen or not screens.int8_peak()
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_no_queries_or_no_targets_give_empty_results():
    assert top_k(np.ones((0, 3)), np.ones((5, 3)), 2)[1].shape == (0, 2)
    assert top_k(np.ones((4, 3)), np.ones((0, 3)), 2)[1].shape == (4, 0)


@pytest.mark.parametrize(
    ("queries", "targets", "k", "message"),
    [
        (np.ones((2, 3)), np.ones((2, 4)), 1, "one width"),
        (np.ones(3), np.ones((2, 3)), 1, "one width"),
        (np.ones((2, 3)), np.ones((2, 3)), 0, "at least 1"),
        (np.full((2, 3), np.nan), np.ones((2, 3)), 1, "queries hold NaN"),
        (np.ones((2, 3)), np.full((2, 3), np.inf), 1, "targets hold NaN"),
    ],
)
def test_bad_input_is_named(queries, targets, k, message):
    with pytest.raises(XalignError, match=message):
        top_k(queries, targets, k)
