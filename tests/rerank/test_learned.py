import json
import subprocess
import sys
from dataclasses import dataclass, replace
from importlib import import_module

import numpy as np
import pytest

from xalign.aligners.auto import Auto
from xalign.aligners.linear import Procrustes
from xalign.aligners.vecmap import VecMap
from xalign.embeddings import Embeddings
from xalign.errors import XalignError, XalignWarning
from xalign.lexicon import Lexicon, identical_words
from xalign.mapping import LinearMapping
from xalign.rerank import RANKERS
from xalign.rerank.bootstrap import Bootstrap
from xalign.rerank.features import FEATURES
from xalign.rerank.learned import Learned
from xalign.rerank.ranker import LearnedRanker
from xalign.task import no_log, precision_at_1

QUICK = Auto(bootstrap=Bootstrap(rounds=(1000,)))


def run(task, rows, k=1, aligner=QUICK):
    mapping = aligner.fit(task)
    return Learned().fit(task, aligner, mapping).rank(task.space(mapping), task.seed, rows, k)


def assert_same(first, second):
    for name in ("rows", "scores", "confidence"):
        np.testing.assert_array_equal(getattr(first, name), getattr(second, name))


def test_the_mapping_beats_vecmap_and_the_ranker_beats_the_mapping(fitted):
    pair, space, ranker = fitted
    alone = precision_at_1(space, pair.gold)
    assert alone > precision_at_1(pair.task.space(VecMap().fit(pair.task)), pair.gold)
    assert (
        100 * pair.hits(ranker.rank(space, pair.task.seed, pair.rows, 1).rows).mean() > alone + 30
    )


def test_confident_answers_are_right_and_doubtful_ones_mostly_wrong(invented):
    # Enough words that over a hundred answers are doubtful.
    pair = invented(words=2000, seeds=600)
    ranking = run(pair.task, pair.rows, aligner=Auto())
    hits, confidence = pair.hits(ranking.rows), ranking.confidence[:, 0]
    assert (confidence >= 0.9).mean() > 0.4
    assert hits[confidence >= 0.9].mean() >= 0.95
    assert hits[confidence < 0.3].mean() < 0.5


def test_words_with_no_translation_get_no_confident_one(invented):
    pair = invented()
    lost = pair.rows[:100]
    kept = np.setdiff1d(np.arange(len(pair.task.target)), lost)
    target = Embeddings(
        [pair.task.target.words[row] for row in kept], pair.task.target.vectors[kept]
    )
    assert run(replace(pair.task, target=target), lost).confidence.max() < 0.9


def test_spelling_is_learned_across_scripts_and_dimensions(invented):
    pair = invented(cyrillic=True, dimensions=(16, 24))
    assert pair.hits(run(pair.task, pair.rows).rows).mean() > 0.65


def test_with_no_dictionary_it_does_more_than_copy(invented):
    pair = invented()
    task = replace(pair.task, seed=identical_words(pair.task.source, pair.task.target))
    pair.gold = pair.gold.where(lambda source, target: source != target)
    with pytest.warns(XalignWarning, match="confidences are rough"):
        assert pair.hits(run(task, pair.rows, aligner=Auto()).rows).mean() > 0.45


def test_a_seed_that_says_nothing_scores_at_chance_in_training(invented):
    """Any feature that saw a seed word's own label would give the answer away."""
    pair, logged = invented(seeds=300), {}
    sources, targets = zip(*pair.task.seed, strict=True)
    seed = Lexicon.of(zip(sources, targets[1:] + targets[:1], strict=True))
    task = replace(
        pair.task, seed=seed, log=lambda name, value, step=None: logged.update({name: value})
    )
    run(task, pair.rows[:1])
    assert logged["rerank_seed_p_at_1"] < 4


def test_another_aligner_is_refitted_without_each_word_once(invented, tmp_path):
    pair, tasks = invented(), []

    @dataclass
    class Watched:
        def fit(self, task):
            tasks.append(task)
            return Procrustes().fit(task)

    task = replace(pair.task, log=lambda *_: None, checkpoints=tmp_path)
    assert pair.hits(run(task, pair.rows, aligner=Watched()).rows).mean() > 0.7
    missing = [
        word for refit in tasks[1:] for word, _ in task.seed.without(refit.seed.translations)
    ]
    assert sorted(missing) == sorted(task.seed.translations)
    assert all(refit.log is no_log and refit.checkpoints is None for refit in tasks[1:])


def test_the_same_seed_gives_the_same_ranking(invented):
    pair = invented(words=120, seeds=40)
    assert_same(run(pair.task, pair.rows, 5), run(pair.task, pair.rows, 5))


def test_an_answer_does_not_depend_on_the_batch(fitted):
    pair, space, ranker = fitted
    together = ranker.rank(space, pair.task.seed, np.arange(len(space.source)), 10)
    for row in range(0, len(space.source), 25):
        alone = ranker.rank(space, pair.task.seed, np.array([row]), 10)
        for name in ("rows", "scores", "confidence"):
            np.testing.assert_array_equal(getattr(alone, name)[0], getattr(together, name)[row])


@pytest.mark.parametrize("k", [1, 61, 10_000])
def test_any_k_gives_distinct_rows_in_order(fitted, k):
    pair, space, ranker = fitted
    ranking = ranker.rank(space, pair.task.seed, np.arange(20), k)
    assert [len(set(line)) for line in ranking.rows] == [min(k, len(space.target))] * 20
    assert (np.diff(ranking.scores) <= 0).all() and (np.diff(ranking.confidence) <= 0).all()
    assert ranking.confidence.min() >= 0 and ranking.confidence.max() <= 1
    first = ranker.rank(space, pair.task.seed, np.arange(20), 1)
    np.testing.assert_array_equal(ranking.rows[:, :1], first.rows)


def test_no_words_give_an_empty_ranking(fitted):
    pair, space, ranker = fitted
    assert ranker.rank(space, pair.task.seed, pair.rows[:0], 3).rows.shape == (0, 3)


def test_seed_words_keep_their_entries(fitted):
    pair, space, ranker = fitted
    source_rows, target_rows = pair.task.seed.rows(space.source, space.target)
    ranking = ranker.rank(space, pair.task.seed, source_rows, 2)
    np.testing.assert_array_equal(ranking.rows[:, 0], target_rows)
    assert (ranking.confidence[:, 0] == 1).all()


@pytest.mark.filterwarnings("error::RuntimeWarning", "ignore::xalign.XalignWarning")
@pytest.mark.parametrize(("words", "seeds"), [(1, 1), (2, 1), (6, 4), (55, 4), (25, 25)])
def test_tiny_inputs_give_finite_answers_that_can_be_saved(invented, words, seeds):
    task = invented(words=words, seeds=seeds).task
    mapping = QUICK.fit(task)
    ranker = LearnedRanker.from_state(*Learned().fit(task, QUICK, mapping).state())
    ranking = ranker.rank(task.space(mapping), task.seed, np.arange(words), 10)
    assert ranking.rows.shape == (words, min(words, 10))
    assert np.isfinite(ranking.scores).all() and np.isfinite(ranking.confidence).all()


@pytest.mark.filterwarnings("error::RuntimeWarning")
def test_odd_words_and_zero_vectors(invented):
    task = invented(words=80, seeds=30).task
    odd = ["x" * 300, "y" * 24, "a\0b", "\0", "😀", "İ", *map(chr, range(0x4E00, 0x5100))]

    def widened(side):
        vectors = np.vstack([side.vectors, np.zeros((len(odd), side.dimension))])
        return Embeddings(side.words + odd, vectors)

    seed = task.seed + Lexicon.of(zip(odd[:6], odd[:6], strict=True))
    task = replace(task, source=widened(task.source), target=widened(task.target), seed=seed)
    assert np.isfinite(run(task, np.arange(100), 3).confidence).all()


def test_it_loads_by_kind_from_json_and_arrays(fitted):
    pair, space, ranker = fitted
    settings, arrays = ranker.state()
    np.savez("ranker.npz", **arrays)
    module, name = RANKERS[ranker.kind].split(":")
    with np.load("ranker.npz", allow_pickle=False) as saved:
        loaded = getattr(import_module(module), name).from_state(
            json.loads(json.dumps(settings)), dict(saved)
        )
    assert arrays["hidden"].shape[0] == FEATURES
    assert_same(*(one.rank(space, pair.task.seed, pair.rows, 5) for one in (ranker, loaded)))


def test_the_mapping_is_saved_as_a_plain_linear_one(invented):
    task = invented(words=60, seeds=30).task
    mapping = QUICK.fit(task)
    loaded = LinearMapping.from_state(*mapping.state())
    assert set(mapping.state()[1]) == {"source_matrix", "target_matrix"}
    np.testing.assert_array_equal(
        *(one.map_target(task.target.vectors) for one in (mapping, loaded))
    )


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        ("penalties", lambda array: array[:, :-1]),
        ("target_output", lambda array: array[:-1]),
        ("hidden", lambda array: array * np.nan),
        ("pairs", lambda array: -array),
        ("pairs", lambda array: array + 10_000),
        ("rows", lambda array: array.astype(np.float32)),
        ("trust", lambda array: array * 0),
    ],
)
def test_a_damaged_ranker_is_refused(fitted, name, damage):
    pair, space, ranker = fitted
    settings, arrays = ranker.state()
    with pytest.raises(XalignError, match="damaged"):
        loaded = LearnedRanker.from_state(settings, arrays | {name: damage(arrays[name])})
        loaded.rank(space, pair.task.seed, pair.rows, 1)


def test_other_words_are_refused(fitted):
    pair, space, ranker = fitted
    other = replace(space, target=Embeddings(space.target.words[::-1], space.target.vectors))
    with pytest.raises(XalignError, match="rerank=none"):
        ranker.rank(other, pair.task.seed, pair.rows, 1)


def test_ranking_imports_no_heavy_library():
    code = (
        "import sys, xalign.rerank.ranker; print({'torch', 'sklearn', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
