import os
import threading

import numpy as np
import pytest
from threadpoolctl import threadpool_info

from xalign import normalization, parallel
from xalign.device import threads, torch_device, use_device
from xalign.errors import XalignError


@pytest.fixture(autouse=True)
def three_cores(monkeypatch):
    monkeypatch.delenv("OMP_NUM_THREADS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2}, raising=False)


def test_items_run_side_by_side_on_one_core_each_and_return_in_order():
    together = threading.Barrier(3, timeout=30)

    def work(item):
        together.wait()
        blas = {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}
        return item, threads(), blas, torch_device()

    with use_device("mps"):
        assert list(parallel.each(work, range(6))) == [(n, 1, {1}, "mps") for n in range(6)]
    assert threads() == 3


def test_a_failure_reaches_the_caller_and_frees_the_cores():
    def work(item):
        raise XalignError(f"item {item}")

    before = threadpool_info()
    with pytest.raises(XalignError, match="item 0"):
        list(parallel.each(work, range(6)))
    assert threadpool_info() == before


def test_items_made_ahead_keep_their_order_and_fail_only_in_their_turn():
    with parallel.ahead(6 // number for number in (3, 2, 0)) as items:
        assert [next(items), next(items)] == [2, 3]
        with pytest.raises(ZeroDivisionError):
            next(items)
    with parallel.ahead(6 // number for number in (3, 0)) as items:
        assert next(items) == 2


def test_unit_rows_made_on_threads_are_those_made_at_once(monkeypatch):
    rows = np.random.default_rng(0).standard_normal((50, 7), np.float32)
    rows[9] = 0
    expected = normalization.unit(rows)
    monkeypatch.setattr(normalization, "_BLOCK", 8)
    monkeypatch.setattr(parallel, "threads", lambda: 3)
    np.testing.assert_array_equal(normalization.unit(rows), expected, strict=True)
    np.testing.assert_array_equal(normalization.unit(rows, out=rows), expected)
