"""Independent pieces of NumPy work on all cores, one thread each."""

import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import copy_context
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from xalign.device import one_core, threads

Item = TypeVar("Item")
Result = TypeVar("Result")


@cache
def _pools(torch_loaded: bool) -> ThreadpoolController:
    """Finding the libraries is slow, so it is done once, and again when torch has arrived."""
    return ThreadpoolController()


def each(work: Callable[[Item], Result], items: Sequence[Item]) -> Iterator[Result]:
    """`map` on threads, inside which BLAS, OpenMP and xalign start no threads of their own."""
    if min(threads(), len(items)) < 2:
        yield from map(work, items)
        return
    torch = sys.modules.get("torch")
    pools, context = _pools(torch is not None), copy_context()
    context.run(one_core.set, True)

    def start_thread() -> None:
        # OpenMP's limit is per thread, and torch resets it when a thread first calls torch.
        if torch:
            torch.get_num_threads()
        pools.limit(limits=1)

    executor = ThreadPoolExecutor(threads(), initializer=start_thread)
    with pools.limit(limits=1):
        try:
            yield from executor.map(lambda item: context.copy().run(work, item), items)
        finally:
            executor.shutdown(cancel_futures=True)


@contextmanager
def ahead(items: Iterator[Item]) -> Iterator[Iterator[Item]]:
    """The items, each made on another thread while the last is in use. None may be `None`.

    An error is raised in its item's turn, so one past the last item that is wanted goes unseen.
    """

    def take() -> Iterator[Item]:
        coming = executor.submit(next, items, None)
        while (item := coming.result()) is not None:
            coming = executor.submit(next, items, None)
            yield item

    with ThreadPoolExecutor(1) as executor:
        yield take()
