"""Hand a run to someone else: export, import and reproduce."""

import copy
import pkgutil
import tempfile
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from xalign import cache
from xalign.errors import XalignError
from xalign.outcome import sweep_name
from xalign.result.archive import copy_run, pack
from xalign.result.folder import Run
from xalign.tracking.location import ID_TAG
from xalign.tracking.lookup import folder_of, load_run, stored

_METHODS = ("xalign.aligners.", "xalign.rerank.", "xalign.retrieval.")


def export_run(run: str | Path | Run, out: str | Path, *, vectors: bool = False) -> Path:
    """Write one archive, free of local paths. With `vectors` it needs no other file."""
    path = Path(out).expanduser()
    if path.is_dir():
        raise XalignError(f"{path} is a folder; name a file, such as {path / 'run.zip'}")
    pack(load_run(run), path, vectors=vectors)
    return path


def import_run(archive: str | Path) -> Run:
    """Add an archive or a run folder to the store, where its own ID finds it."""
    from xalign.tracking.recorder import recording
    from xalign.tracking.store import Store, data_tag, sweep_tags

    run, store = load_run(Path(archive)), Store.open()
    record = run.record
    for match in stored(run.id):
        if match.status == "FINISHED":
            known = Run.open(folder_of(match))
            if (known.metrics, known.record.signature) != (run.metrics, record.signature):
                raise XalignError(f"the store already has a run {run.id}, with other results")
            return known
    tags = {ID_TAG: run.id, "imported": "true"} | data_tag(record.sample)
    tags |= sweep_tags(sweep_name())
    with (
        tempfile.TemporaryDirectory() as scratch,
        recording(store, record.name, record.params, tags) as recorder,
    ):
        for name, value in record.metrics.items():
            recorder.log(name, value)
        for name, points in record.curves.items():
            for step, value in points:
                recorder.log(name, value, step)
        copy_run(run, Path(scratch))
        recorder.finish(Path(scratch))
    return load_run(run.id)


@dataclass(frozen=True)
class Reproduction:
    """A run and its repeat. Each difference is (original, repeat) by name."""

    original: Run
    repeat: Run

    @property
    def score_differences(self) -> dict[str, tuple[Any, Any]]:
        """Training losses and times are left out: they vary with the processor."""
        found = _differences(self.original.metrics, self.repeat.metrics)
        counted = ("p_at_", "hits_at_", "mrr", "_words", "coverage", "funnel_", "seed_", "_pairs")
        return {name: pair for name, pair in found.items() if any(c in name for c in counted)}

    @property
    def version_differences(self) -> dict[str, tuple[Any, Any]]:
        return _differences(self.original.record.versions, self.repeat.record.versions)

    def __str__(self) -> str:
        scores = self.score_differences
        verdict = "The scores differ:" if scores else "The scores are the same."
        lines = [f"Run {self.repeat.id} repeats {self.original.id}. {verdict}"]
        lines += [f"  {name}: {old} -> {new}" for name, (old, new) in scores.items()]
        if versions := self.version_differences:
            lines.append("The versions differ:")
            lines += [f"  {name}: {old} -> {new}" for name, (old, new) in versions.items()]
        return "\n".join(lines)


def _differences(old: Mapping[str, Any], new: Mapping[str, Any]) -> dict[str, tuple[Any, Any]]:
    pairs = {name: (old.get(name), new.get(name)) for name in {**old, **new}}
    return {name: pair for name, pair in pairs.items() if pair[0] != pair[1]}


def reproduce(
    run: str | Path | Run,
    *,
    source: str | Path | None = None,
    target: str | Path | None = None,
    files: Mapping[str, str | Path] | None = None,
    plugins: Collection[str] = (),
) -> Reproduction:
    """Run the job again, as a new run, from inputs that match the original's digests.

    The lexicons and translations come from the run folder, so no service is called. `files` gives
    new places, by config key, of other files. Only xalign's own methods, and those of the packages
    named in `plugins`, are ever imported.
    """
    from xalign.config.components import walk
    from xalign.config.job import recipe_of
    from xalign.jobs import Heading, collected_warnings, run_tracked
    from xalign.tracking.store import Store, data_tag, sweep_tags

    original = load_run(run, source=source, target=target)
    record, config = original.record, copy.deepcopy(original.config)
    for key, path in (files or {}).items():
        _check_file(original, key, Path(path).expanduser())
        _assign(config, key, str(Path(path).expanduser().absolute()))
    inputs = original.inputs()
    method = config | {"dev": {**config.get("dev", {}), "path": None}, "device": "auto"}
    method |= {"device": "cpu"} if config.get("device") == "cpu" else {}
    recipe = recipe_of(method, lambda name: _trusted(name, plugins), original.augmentation())
    for group in ("aligner", "rerank", "retrieval"):
        for key, value in walk(getattr(recipe, group), group):
            if isinstance(value, Path):
                _check_file(original, key, value)
    tags = sweep_tags(sweep_name()) | data_tag(record.sample) | {"reproduces": original.id}
    heading = Heading(record.name, config, record.params, tags, record.files)
    with collected_warnings() as notes:
        outcome = run_tracked(Store.open(), heading, inputs, recipe, notes, load_seconds=0)
    return Reproduction(original, load_run(str(outcome.run_id)))


def _check_file(run: Run, key: str, path: Path) -> None:
    digests = run.record.files
    if key not in digests:
        raise XalignError(f"the run read no file {key}; it read {', '.join(digests) or 'none'}")
    if cache.file_digest(path) != digests[key]:
        raise XalignError(f"{path} is not the run's {key}, whose digest is {digests[key][:12]}")


def _assign(config: dict[str, Any], key: str, value: str) -> None:
    parent, _, rest = key.partition(".")
    if not rest:
        config[parent] = value
    elif isinstance(config.get(parent), dict):
        _assign(config[parent], rest, value)


def _trusted(name: str, plugins: Collection[str]) -> Any:
    """The class that a stored config names, if the reader trusts its package."""
    allowed = (*_METHODS, *(f"{plugin}." for plugin in plugins))
    if str(name).startswith(allowed):
        found = pkgutil.resolve_name(name)
        if f"{getattr(found, '__module__', '')}.".startswith(allowed):
            return found
    raise XalignError(
        f"this run uses {name}, which is not one of xalign's methods. If you have installed it "
        f"and trust it, add --plugin {str(name).partition('.')[0]}"
    )
