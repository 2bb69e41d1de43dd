"""Run one job as one MLflow run, or find that it has been run."""

import shutil
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, is_dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from filelock import FileLock

from xalign import cache, pipeline, provenance
from xalign.config.job import Job
from xalign.embeddings import Embeddings
from xalign.errors import StoreError, XalignWarning
from xalign.inputs import Inputs
from xalign.outcome import WORK_FOLDER, Outcome
from xalign.parallel import each
from xalign.result.folder import write_run
from xalign.result.record import Record
from xalign.tracking.lookup import folder_of
from xalign.tracking.recorder import Recorder, describe, recording
from xalign.tracking.store import KEY_TAG, Store, data_tag, match_of, sweep_tags
from xalign.vectors import store as vector_store

_last_vectors: dict[tuple[object, ...], Embeddings] = {}


@dataclass(frozen=True)
class Heading:
    """What a run is called and filed under."""

    name: str
    config: dict[str, Any]
    params: dict[str, Any]
    tags: dict[str, str]
    files: dict[str, str] = field(default_factory=dict)
    paths: Sequence[Path] = ()


def attempt(job: Job, sweep: str) -> Outcome:
    """`execute`, with a failure as an outcome, so that a sweep goes on."""
    try:
        return execute(job, sweep)
    except Exception as error:
        return Outcome(job.name, getattr(error, "run_id", None), error=describe(error))


def execute(job: Job, sweep: str) -> Outcome:
    """The job's outcome. A failure is recorded as a FAILED run, then raised with its `run_id`."""
    store = Store.open()
    config, params = provenance.without_secrets(job.config), provenance.without_secrets(job.params)
    tags = sweep_tags(sweep)
    if family := job.sources.languagepair.family:
        tags["family"] = family
    with collected_warnings() as notes:
        start = time.perf_counter()
        try:
            read = {key: path for key, path in job.files.items() if path.is_file()}
            files = dict(zip(read, each(cache.file_digest, [*read.values()]), strict=True))
            inputs = job.sources.load(_vectors(job))
        except Exception:
            with _tracked(store, Heading(job.name, config, params, tags)):
                raise
        loaded = time.perf_counter() - start
        sample = inputs.context.source.sample or any(x.sample for x in inputs.lexicons.values())
        name, key = f"{job.name} (sample)" if sample else job.name, _key(job, inputs, files)
        tags |= {KEY_TAG: key} | data_tag(sample)
        checkpoints = cache.root() / "checkpoints" / key
        checkpoints.parent.mkdir(parents=True, exist_ok=True)
        # Two sweeps may hold the same job: the second waits here, then finds it finished.
        with FileLock(checkpoints.with_suffix(".lock")):
            if not job.config["rerun"] and (done := store.finished(key)):
                store.add_to_sweep(done, sweep)
                metrics = Record.read(folder_of(match_of(done))).metrics
                return Outcome(name, done.info.run_id, metrics, reused=True)
            paths = [path for key, path in job.files.items() if key.startswith("embedding.")]
            heading = Heading(name, config, params, tags, files, paths)
            outcome = run_tracked(store, heading, inputs, job.recipe, notes, loaded, checkpoints)
            shutil.rmtree(checkpoints, ignore_errors=True)
            return outcome


def run_tracked(
    store: Store,
    heading: Heading,
    inputs: Inputs,
    recipe: pipeline.Recipe,
    notes: list[str],
    load_seconds: float,
    checkpoints: Path | None = None,
) -> Outcome:
    """Run the pipeline on loaded inputs, write the run folder, and hand it to MLflow."""
    sides = inputs.context.source, inputs.context.target
    with _tracked(store, heading) as recorder:
        recorder.log("seconds_load", load_seconds)
        result = pipeline.run(inputs, recipe, recorder.log, checkpoints)
        for metric, value in result.metrics.items():
            recorder.log(metric, value)
        for side in sides:
            if not side.sample:
                vector_store.keep(side)
        record = Record(
            recorder.run_id,
            heading.name,
            datetime.now(UTC).isoformat(timespec="seconds"),
            heading.params,
            recorder.metrics,
            recorder.curves,
            provenance.vectors_info(sides[0], heading.paths),
            provenance.vectors_info(sides[1], heading.paths),
            provenance.lexicon_infos(inputs),
            heading.files,
            provenance.versions(),
            list(dict.fromkeys(notes)),
        )
        folder = (WORK_FOLDER / "unsent" / record.id).absolute()
        write_run(folder, record, heading.config, inputs, result)
        try:
            recorder.finish(folder)
        except StoreError as error:
            raise StoreError(
                f"{error}\nThe run is whole; add it with: xalign import {folder}"
            ) from error
    shutil.rmtree(folder, ignore_errors=True)
    return Outcome(heading.name, record.id, record.metrics)


@contextmanager
def _tracked(store: Store, heading: Heading) -> Iterator[Recorder]:
    with recording(store, heading.name, heading.params, heading.tags) as recorder:
        try:
            yield recorder
        except Exception as error:
            vars(error)["run_id"] = recorder.run_id
            raise


@contextmanager
def collected_warnings() -> Iterator[list[str]]:
    """The texts of xalign's warnings in the block, which are shown as usual too."""
    notes: list[str] = []
    with warnings.catch_warnings():
        show = warnings.showwarning
        warnings.simplefilter("always", XalignWarning)

        def collect(
            message: Warning | str, category: type[Warning], *args: Any, **more: Any
        ) -> None:
            if issubclass(category, XalignWarning):
                notes.append(str(message))
            show(message, category, *args, **more)

        warnings.showwarning = collect
        yield notes


def _vectors(job: Job) -> tuple[Embeddings, Embeddings]:
    """The job's vectors; the last job's own if they are the same, which spares their indexing."""
    loaded = job.sources.embedding.load(job.sources.languagepair)
    names = [(side.digest, side.language, side.name, side.sample, side.cased) for side in loaded]
    source, target = (
        _last_vectors.get(name, side) for name, side in zip(names, loaded, strict=True)
    )
    _last_vectors.clear()
    _last_vectors.update(zip(names, (source, target), strict=True))
    return source, target


def _key(job: Job, inputs: Inputs, files: dict[str, str]) -> str:
    """Equal for jobs with the same config, input content and code, wherever their files lie."""
    params = {
        key: value for key, value in job.params.items() if key not in (*job.files, "experiment")
    }
    classes = {key: type(part) for key, part in job.parts if is_dataclass(part)}
    context = inputs.context
    folders = {
        key: [cache.file_digest(file) for file in sorted(path.rglob("*")) if file.is_file()]
        for key, path in job.files.items()
        if path.is_dir() and not key.startswith(("embedding.", "lexicon.", "test.", "extra_test."))
    }
    return cache.digest(
        params,
        {key: f"{cls.__module__}.{cls.__qualname__}" for key, cls in classes.items()},
        files,
        folders,
        [context.source.digest, context.target.digest],
        {role: list(lexicon) for role, lexicon in inputs.lexicons.items()},
        provenance.code_digest(cls.__module__ for cls in classes.values()),
    )
