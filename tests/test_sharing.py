import json
import shutil
import zipfile
from pathlib import Path

import pytest
import yaml

import xalign
from xalign import XalignError
from xalign.tracking.store import Store


@pytest.fixture
def elsewhere(tmp_path, monkeypatch, empty_store):
    """Moves to another folder with an empty store and cache, and takes the vector files away."""

    def move():
        folder = tmp_path / "reader"
        folder.mkdir()
        for name in ("source.vec", "target.vec"):
            shutil.move(name, folder / f"moved-{name}")
        shutil.copy(empty_store, folder)
        monkeypatch.chdir(folder)
        monkeypatch.setenv("XALIGN_CACHE", str(folder / "cache"))

    return move


def rewritten(archive, name, change):
    """The archive with one member changed or added."""
    out = archive.with_name("changed.zip")
    with zipfile.ZipFile(archive) as old, zipfile.ZipFile(out, "w") as new:
        members = {member: old.read(member) for member in old.namelist()}
        for member, content in (members | {name: change(members.get(name))}).items():
            new.writestr(member, content)
    return out


def test_an_archive_is_imported_queried_and_reproduced_elsewhere(
    cli, finished, elsewhere, tmp_path
):
    Path("words.txt").write_text("\n".join(f"s{row}" for row in range(0, 400, 2)))
    run = finished("nn=3", "filter=word_list", f"filter.path={tmp_path / 'words.txt'}")
    answers = run.translate(["s301"])
    archive = xalign.export_run(run.id, tmp_path / "run.zip", vectors=True)
    with zipfile.ZipFile(archive) as opened:
        assert not [name for name in opened.namelist() if bytes(tmp_path) in opened.read(name)]
    elsewhere()
    assert cli("import", archive).out.strip() == cli("import", archive).out.strip() == run.id
    assert len(xalign.find_runs("all")) == 1
    assert xalign.load_run(run.id[:8]).translate(["s301"]) == answers
    assert run.record.signature in cli("show", run.id).out
    ended = cli("reproduce", run.id)
    assert (ended.status, "The scores are the same" in ended.out) == (0, True), ended
    assert xalign.find_runs()[0].predictions == run.predictions
    assert [stored.data.tags["data"] for stored in Store.open().search()] == ["own", "own"]


def test_relative_paths_are_cut_to_file_names_too(finished, tmp_path):
    Path("fieldwork").mkdir()
    shutil.copy("all.tsv", "fieldwork")
    run = finished("nn=1", "translator.path=fieldwork/all.tsv")
    with zipfile.ZipFile(xalign.export_run(run, tmp_path / "run.zip")) as opened:
        assert not [name for name in opened.namelist() if b"fieldwork" in opened.read(name)]
    assert xalign.load_run(tmp_path / "run.zip").params["translator.path"] == "all.tsv"


def test_moved_vectors_are_asked_for_and_checked(cli, finished, elsewhere, tmp_path):
    archive = xalign.export_run(finished(), tmp_path / "run.zip")
    elsewhere()
    assert "--source FILE" in cli("translate", archive, "s1").err
    assert "not the run's source" in cli("reproduce", archive, "--source", "moved-target.vec").err
    places = {"source": "moved-source.vec", "target": "moved-target.vec"}
    assert not xalign.reproduce(
        archive, **places, files={"test.path": "../test.tsv"}
    ).score_differences
    with pytest.raises(XalignError, match=r"not the run's test\.path"):
        xalign.reproduce(archive, files={"test.path": "../seed.tsv"})


def test_vectors_are_found_in_the_cache_or_their_old_place(finished):
    run = finished()
    Path("source.vec").rename("hidden")
    answers = xalign.load_run(run.id).translate(["s1"])
    Path("hidden").rename("source.vec")
    shutil.rmtree("cache")
    assert xalign.load_run(run.id).translate(["s1"]) == answers


def test_a_changed_score_is_reported(cli, finished):
    run = finished()
    record = json.loads((run.folder / "run.json").read_text())
    record["metrics"]["p_at_1"], record["versions"]["numpy"] = 99.5, "0.1"
    (run.folder / "run.json").write_text(json.dumps(record))
    ended = cli("reproduce", run.id)
    assert ended.status == 1
    assert "p_at_1: 99.5 ->" in ended.out and "numpy: 0.1 ->" in ended.out


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("lexicon.tsv", lambda old: old + b"a\tb\tseed\n", "does not match its checksum"),
        ("../outside.json", lambda old: b"{}", "no part of a run"),
        ("manifest.json", lambda old: old.replace(b'"format": 1', b'"format": 9'), "upgrade"),
        ("manifest.json", lambda old: b"[]", "not a whole xalign archive"),
    ],
)
def test_a_damaged_archive_is_refused(finished, tmp_path, name, change, message):
    archive = rewritten(xalign.export_run(finished(), tmp_path / "run.zip"), name, change)
    with pytest.raises(XalignError, match=message):
        xalign.import_run(archive)
    assert not list(tmp_path.rglob("outside.json"))


def test_a_stored_config_is_data(finished, tmp_path, monkeypatch):
    (tmp_path / "stranger.py").write_text("open('imported', 'w')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("PRIVATE", "7")
    run = finished("nn=1")

    def reproduce_with(**changes):
        (run.folder / "config.yaml").write_text(yaml.safe_dump(run.config | changes))
        return xalign.reproduce(run.folder)

    with pytest.raises(XalignError, match="--plugin stranger"):
        reproduce_with(aligner={"_target_": "stranger.Aligner"})
    with pytest.raises(XalignError, match="not one of xalign's methods"):
        reproduce_with(aligner={"_target_": "xalign.aligners.linear.np.load"})
    with pytest.raises(XalignError, match=r"seed='\$\{oc.env:PRIVATE\}'"):
        reproduce_with(seed="${oc.env:PRIVATE}")
    other = {"_target_": "stranger.Thing"}
    augmentation = run.config["augmentation"] | {"translator": other}
    assert not reproduce_with(embedding=other, augmentation=augmentation).score_differences
    assert not Path("imported").exists()
