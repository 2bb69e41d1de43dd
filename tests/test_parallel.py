import os
import threading

import pytest
from threadpoolctl import threadpool_info

from xalign import parallel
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
