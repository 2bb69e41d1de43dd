"""Single library calls, each in its own process: `python -m benchmarks.calls NAME ARGUMENT`.

The last line printed is the call's seconds.
"""

import sys
import time
from collections.abc import Callable

import numpy as np

from benchmarks import synthetic

QUERIES, K = 20_000, 10


def search(name: str, words: str) -> Callable[[], object]:
    from xalign import top_k
    from xalign.normalization import unit

    queries = unit(np.vstack(list(synthetic.blocks(min(QUERIES, int(words)), 300, 0))))
    targets = unit(np.vstack(list(synthetic.blocks(int(words), 300, 0))))
    if name == "top_k_again":
        top_k(queries, targets, K)
    if name.startswith("top_k"):
        return lambda: top_k(queries, targets, K)
    if name == "faiss":
        import faiss

        index = faiss.IndexFlatIP(300)
        index.add(targets)
        return lambda: index.search(queries, K)
    # The whole product would take 16 GB, so it is written block by block into one buffer.
    out = np.ones((1000, len(targets)), np.float32)
    parts = np.array_split(queries, range(1000, len(queries), 1000))
    return lambda: [np.matmul(part, targets.T, out=out[: len(part)]) for part in parts]


def read(name: str, path: str) -> Callable[[], object]:
    if name == "gensim":
        from gensim.models import KeyedVectors

        return lambda: KeyedVectors.load_word2vec_format(path)
    from xalign import load_embeddings

    return lambda: load_embeddings(path)


if __name__ == "__main__":
    name, argument = sys.argv[1:]
    call = (read if name in ("gensim", "load_embeddings") else search)(name, argument)
    start = time.perf_counter()
    call()
    print(time.perf_counter() - start)
