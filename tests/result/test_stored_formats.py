"""Archives that a release wrote must keep opening. Never rewrite a released file in data/."""

from pathlib import Path

import pytest

import xalign

ARCHIVES = sorted((Path(__file__).parent / "data").glob("*.zip"))


@pytest.mark.parametrize("archive", ARCHIVES, ids=lambda path: path.stem)
def test_a_stored_run_opens_whole_and_gives_its_own_answers(archive, store):
    run = xalign.import_run(archive)
    assert run.config["nn"] == run.params["nn"] and run.record.signature
    assert len(run.seed) == run.metrics["lexicon_pairs"]
    assert run.augmentation().nn == run.config["nn"]
    inputs = run.inputs()
    scores = xalign.evaluate(run.model, inputs.context.source, inputs.context.target, inputs.test)
    assert [p.candidates[0].word for p in scores.predictions] == [
        p.candidates[0].word for p in run.predictions
    ]
    assert scores["p_at_1"] == run.metrics["p_at_1"]
