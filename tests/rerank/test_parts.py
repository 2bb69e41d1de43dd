import numpy as np
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import LCSseq

from xalign.embeddings import Embeddings
from xalign.normalization import unit
from xalign.rerank.affixes import AffixModel
from xalign.rerank.bootstrap import pair_weights
from xalign.rerank.candidates import best_columns, exact
from xalign.rerank.families import with_families
from xalign.rerank.headwords import headword_scores
from xalign.rerank.letters import LETTERS, Sequences, Spellings, align, learn_gains
from xalign.rerank.listwise import chances, fit_weights
from xalign.rerank.matching import match
from xalign.rerank.network import Network
from xalign.rerank.ngrams import NgramModel
from xalign.rerank.spelling import SpellingModel

word = st.text("abcd", min_size=1, max_size=24)


def spell(left, right):
    return Spellings.of(
        *(Embeddings(list(side), np.zeros((len(side), 1))) for side in (left, right))
    )


@given(st.lists(st.tuples(word, word), min_size=1, max_size=6))
def test_an_alignment_holds_both_words_and_is_the_best(pairs):
    source, target = spell(*zip(*pairs, strict=True))
    likeness, steps = align(2 * np.eye(LETTERS, dtype=np.float32), source.codes, target.codes)
    for row, (left, right) in enumerate(pairs):
        reads, writes = np.divmod(steps.tokens[steps.owners == row][::-1], LETTERS)
        assert reads[reads > 0].tolist() == source.codes[row, : len(left)].tolist()
        assert writes[writes > 0].tolist() == target.codes[row, : len(right)].tolist()
        common = LCSseq.similarity(left, right)
        assert np.count_nonzero((reads == writes) & (reads > 0)) == common
        assert np.isclose(likeness[row], 2 * common / (len(left) + len(right)))


def test_respelling_learns_rules_in_context(invented):
    task = invented(seeds=400).task
    source, target = Spellings.of(task.source, task.target)
    pairs = np.stack(task.seed.rows(task.source, task.target), axis=1)
    model = SpellingModel.fit(source, target, learn_gains(source, target, pairs), pairs)
    for ending in ("a", "o"):
        rows = [
            row
            for row, word in enumerate(task.source.words)
            if word.endswith(ending) and "k" not in word
        ]
        assert np.mean(model.respelled.text[rows] == target.text[rows]) > 0.55


def test_an_ngram_model_never_sees_the_fold_that_it_scores():
    sequences = Sequences.of(np.array([[1, 2, 3], [1, 2, 0], [3, 3, 1]]))
    folds = np.array([0, 1, 1])
    whole = NgramModel.fit(sequences, folds, 3, 0.25).log_chances(sequences, folds)
    others = Sequences.of(np.array([[1, 2, 0], [3, 3, 1]]))
    without = NgramModel.fit(others, folds[1:], 3, 0.25).log_chances(sequences, folds)
    np.testing.assert_allclose(whole[0], without[0])


def test_ngram_chances_add_up_to_one():
    training = Sequences.of(np.array([[1, 0], [1, 1], [1, 0], [1, 0]]))
    model = NgramModel.fit(training, np.ones(4, int), 3, 0.5)
    every_length = Sequences.of(np.tri(60, 60, -1, dtype=int))
    totals = np.exp(model.log_chances(every_length, np.zeros(60, int))).sum(axis=0)
    np.testing.assert_allclose(totals, 1, atol=1e-4)


@given(st.integers(1, 700), st.integers(1, 30))
def test_best_columns_are_the_best(width, k):
    scores = np.random.default_rng(width).standard_normal((3, width)).astype(np.float32)
    assert (np.sort(best_columns(scores, k)) == np.sort(np.argsort(-scores)[:, :k])).all()


def test_exact_rows_multiply_without_error():
    rows = exact(unit(np.random.default_rng(0).standard_normal((50, 300), np.float32)))
    np.testing.assert_array_equal(rows @ rows.T, rows.astype(float) @ rows.T.astype(float))


def test_a_word_yields_its_favourite_to_one_that_has_no_other_choice():
    candidates, scores = np.array([[0, 1], [0, 1]]), np.array([[6, 5], [6, -5]], np.float32)
    beliefs, rivals = match(candidates, scores, 3)
    assert beliefs.argmax(axis=1).tolist() == [1, 0]
    assert rivals.rows.tolist() == [[1, 0, -1], [0, 1, -1], [-1, -1, -1]]
    assert rivals.against(np.arange(2), candidates).rows[:, :, 0].tolist() == [[1, 1], [0, 0]]


def test_fit_weights_recovers_the_weights_behind_the_choices():
    random, truth = np.random.default_rng(0), np.array([2, -1], np.float32)
    lists = random.standard_normal((3000, 4, 2), np.float32)
    drawn = (chances(lists @ truth).cumsum(axis=1) < random.random((3000, 1))).sum(axis=1)
    found = fit_weights(lists, drawn[:, None] == np.arange(4), np.zeros(2, np.float32))
    np.testing.assert_allclose(found, truth, atol=0.15)


def test_the_network_learns_and_ignores_what_never_varied_in_training():
    random = np.random.default_rng(0)
    lists = random.standard_normal((600, 5, 2), np.float32) * np.float32([1, 0])
    right = np.abs(lists[:, :, 0]).argmax(axis=1)[:, None] == np.arange(5)
    network = Network.train(lists, np.zeros((600, 5), np.float32), right, random)
    assert right[np.arange(600), network(lists).argmax(axis=1)].mean() > 0.9
    np.testing.assert_array_equal(network(lists + np.float32([0, 1])), network(lists))


def test_only_relatives_that_lie_near_pull_a_vector():
    words = ["walking", "walked", "walkway", "zebra"]
    vectors = unit(np.array([[1, 0], [1, 1], [-1, -0.1], [1, 0.1]], np.float32))
    blended = with_families(vectors, spell(words, words)[0])
    assert blended[0] @ blended[1] > vectors[0] @ vectors[1] + 0.05
    np.testing.assert_allclose(blended[2:], vectors[2:], atol=1e-6)


def test_affixes_that_go_together_score_higher(invented):
    stems = invented(words=60).task.source.words
    left = [stem + "ed" for stem in stems[:30]] + [stem + "ing" for stem in stems[30:]]
    right = ["di" + stem for stem in stems[:30]] + ["me" + stem for stem in stems[30:]]
    model = AffixModel.fit(*spell(left, right), np.stack([np.arange(60)] * 2, axis=1))
    scores = model.compare(np.array([0, 59]), np.array([[1, 58], [1, 58]]))["-2_2"]
    assert (np.sign(scores) == [[1, -1], [-1, 1]]).all()


def test_headwords_generalise_and_ignore_their_own_label(invented):
    side = invented().task.source
    spellings, ends = (
        spell(side.words, ["a"])[0],
        np.array([word[-1] == "o" for word in side.words]),
    )
    used = np.flatnonzero(ends)[::2]
    scores = headword_scores(spellings, side.vectors, used)
    assert np.median(scores[np.flatnonzero(ends)[1::2]]) > np.quantile(scores[~ends], 0.9)
    assert abs(headword_scores(spellings, side.vectors, used[1:]) - scores)[used[0]] < 0.02


def test_rare_shared_doubtful_and_identical_pairs_count_for_less():
    words = [f"w{row}" for row in range(3000)]
    source = Embeddings(words, np.zeros((3000, 1)))
    target = Embeddings([*words[:1], *(word + "x" for word in words[1:])], np.zeros((3000, 1)))
    pairs = np.array([[5, 5], [0, 0], [1, 1], [1, 2], [3, 3], [2999, 2999]])
    plain, *others = pair_weights(source, target, pairs, np.float32([1, 1, 1, 1, 0.4, 1]))
    assert all(0 < weight < 0.75 * plain for weight in others)
