"""Open the MLflow store safely, and find runs in it."""

import json
import logging
import os
import socket
import sqlite3
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import psutil
from filelock import FileLock
from mlflow import MlflowClient
from mlflow.entities import Run as StoredRun
from mlflow.exceptions import MlflowException
from sqlalchemy.exc import SQLAlchemyError

from xalign.errors import StoreError
from xalign.tracking.location import ID_TAG, Location, Match

KEY_TAG, SWEEPS_TAG, PROCESS_TAG = "xalign.key", "xalign.sweeps", "xalign.process"
VIEW = "xalign"
STORE_ERRORS = (MlflowException, SQLAlchemyError, sqlite3.Error, OSError)
_VIEW_STATE = {
    "selectedColumns": [
        *(f"metrics.`{name}`" for name in ("p_at_1", "p_at_5", "p_at_10", "test_words")),
        *(f"params.`{name}`" for name in ("aligner", "nn", "languagepair")),
        "tags.`data`",
    ],
    "orderByKey": "metrics.`p_at_1`",
    "orderByAsc": False,
}
# It prints a traceback for each database error, which it also raises.
logging.getLogger("mlflow.store.db.utils").setLevel(logging.CRITICAL)


@contextmanager
def store_errors(location: Location) -> Iterator[None]:
    try:
        yield
    except STORE_ERRORS as error:
        reason = str(error).replace(location.uri, str(location)).partition("\n")[0][:200]
        raise StoreError(f"the MLflow store {location} cannot be used: {reason}") from error


@dataclass(frozen=True)
class Store:
    """One experiment in an open store."""

    location: Location
    client: MlflowClient
    experiment_id: str

    @staticmethod
    def open() -> "Store":
        """The current store, created if need be, with this host's dead runs marked so."""
        location = Location.current()
        with store_errors(location):
            store = _connect(location, os.environ.get("MLFLOW_EXPERIMENT_NAME") or "xalign")
            store._mark_dead_runs()
        return store

    def search(self, *conditions: str, limit: int | None = None) -> Iterator[StoredRun]:
        """The runs that meet MLflow filter conditions, newest first."""
        token = None
        while True:
            with store_errors(self.location):
                page = self.client.search_runs(
                    [self.experiment_id],
                    " AND ".join(conditions),
                    max_results=limit or 1000,
                    page_token=token,
                )
            yield from page
            if limit or not (token := page.token):
                return

    def finished(self, key: str) -> StoredRun | None:
        """A finished run of the job with this key, if its run folder is still there."""
        for run in self.search(f"tags.`{KEY_TAG}` = '{key}'", "attributes.status = 'FINISHED'"):
            with store_errors(self.location):
                if "run.json" in (f.path for f in self.client.list_artifacts(run.info.run_id)):
                    return run
        return None

    def add_to_sweep(self, run: StoredRun, sweep: str) -> None:
        # A tag holds 8,000 characters.
        sweeps = [*run.data.tags.get(SWEEPS_TAG, "").split()[-100:], sweep]
        with store_errors(self.location):
            self.client.set_tag(run.info.run_id, SWEEPS_TAG, " ".join(dict.fromkeys(sweeps)))

    def matches(self, prefix: str) -> list[Match]:
        found = list(self.search(f"tags.`{ID_TAG}` LIKE '{prefix}%'"))
        imported = self.search("tags.imported = 'true'")
        found += [run for run in imported if run.info.run_id.startswith(prefix)]
        return [match_of(run) for run in found]

    def _mark_dead_runs(self) -> None:
        for run in self.search("attributes.status = 'RUNNING'"):
            host, _, process = run.data.tags.get(PROCESS_TAG, "").rpartition(" ")
            gone = host == _host() and process != _process(int(process.partition("@")[0]))
            # It may have finished, and its process ended, since the search.
            if gone and self.client.get_run(run.info.run_id).info.status == "RUNNING":
                self.client.set_terminated(run.info.run_id, "KILLED")


def sweep_tags(sweep: str) -> dict[str, str]:
    """`sweep` made the run; the other tag also lists the sweeps that reuse it."""
    return {"sweep": sweep, SWEEPS_TAG: sweep}


def data_tag(sample: bool) -> dict[str, str]:
    """The UI's column that tells the bundled sample from a user's data."""
    return {"data": "sample" if sample else "own"}


def match_of(run: StoredRun) -> Match:
    return Match(run.info.run_id, run.data.tags[ID_TAG], run.info.status, run.info.artifact_uri)


def this_process() -> str:
    return f"{_host()} {_process(os.getpid())}"


def _host() -> str:
    """Containers may share a host name, yet not see each other's processes."""
    namespace = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()} {namespace.stat().st_ino if namespace.exists() else 0}"


def _process(pid: int) -> str | None:
    """A live process by its ID and start, as IDs are reused. The start ignores clock changes."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if process.status() != psutil.STATUS_ZOMBIE:
            since = psutil.boot_time() if psutil.LINUX else 0
            return f"{pid}@{process.create_time() - since:.1f}"
    return None


@cache
def _connect(location: Location, name: str) -> Store:
    if location.database is None:
        return _with_experiment(location, name)
    location.database.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{location.database}.lock"):
        if not location.database.exists() or not location.database.stat().st_size:
            _create(location.database)
        store = _with_experiment(location, name)
        location.follow_move()
        return store


def _create(database: Path) -> None:
    """Build under another name, since a kill during MLflow's migrations ruins the file."""
    for abandoned in database.parent.glob(f"{database.name}.partial-*"):
        abandoned.unlink()
    draft = Location.sqlite(Path(f"{database}.partial-{uuid.uuid4().hex[:8]}"))
    assert draft.database is not None
    MlflowClient(draft.uri)
    draft.database.replace(database)


def _with_experiment(location: Location, name: str) -> Store:
    client = MlflowClient(location.uri)
    if client.get_experiment_by_name(name) is None:
        artifacts = location.artifacts.as_uri() if location.artifacts else None
        tags = {
            f"mlflow.sharedViewState.{VIEW}": json.dumps(_VIEW_STATE),
            "mlflow.experimentKind": "custom_model_development",
        }
        try:
            client.create_experiment(name, artifacts, tags)
        except MlflowException as error:
            if error.error_code != "RESOURCE_ALREADY_EXISTS":
                raise
    experiment = client.get_experiment_by_name(name)
    assert experiment is not None
    if experiment.lifecycle_stage != "active":
        raise StoreError(
            f"the MLflow experiment {name!r} has been deleted; set MLFLOW_EXPERIMENT_NAME, or run "
            f"`mlflow experiments restore -x {experiment.experiment_id}`"
        )
    return Store(location, client, experiment.experiment_id)
