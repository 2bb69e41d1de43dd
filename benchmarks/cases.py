"""The cases. Each yields rows of (what, ours, the peer's name, the peer's measurement)."""

import json
import re
import shlex
import shutil
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from benchmarks import synthetic
from benchmarks.measure import Measured, best, measure, python
from xalign.streams import read_text

Row = tuple[str, Measured, str, Measured | None]


@dataclass(frozen=True)
class Bench:
    """`peers` holds outside commands by case, and `until` the line at which each has answered."""

    scratch: Path
    words: int
    data: Path | None
    pair: str
    peers: dict[str, str]
    until: dict[str, str]
    overrides: list[str]

    @cached_property
    def files(self) -> dict[str, Path]:
        folder = self.scratch / f"synthetic-{self.words}"
        return synthetic.write_pair(folder, (self.words, self.words), (300, 300), ".vec")

    @cached_property
    def real(self) -> dict[str, Path]:
        if self.data is None:
            raise SystemExit("this case needs --data")
        source, target = self.pair.split("-")
        names = {"source": f"vectors/{source}.vec.gz", "target": f"vectors/{target}.vec.gz"}
        names |= {part: f"lexicons/{self.pair}.{part}.tsv" for part in ("train", "test")}
        return {role: self.data / name for role, name in names.items()}

    def fresh(self, name: str = "work") -> Path:
        """An empty folder, and so an empty store and a cold cache."""
        shutil.rmtree(self.scratch / name, ignore_errors=True)
        return self.scratch / name

    def peer(self, case: str, files: dict[str, Path]) -> Measured | None:
        if case not in self.peers:
            return None
        command = self.peers[case].format_map({k: shlex.quote(str(v)) for k, v in files.items()})
        found = measure(command, self.fresh("peer"), self.until.get(case))
        print(f"The {case} peer ended with: {found.output.strip().splitlines()[-1]}")
        return found


def _align(files: dict[str, Path], folder: Path, *overrides: str) -> tuple[Measured, float]:
    paths = files["source"], files["target"], "--lexicon", files["train"], "--test", files["test"]
    found = measure(python("-m", "xalign", "align", *paths, "--json", *overrides), folder)
    return found, json.loads(found.output.splitlines()[-1])["metrics"]["p_at_1"]


def _call(name: str, argument: object, folder: Path) -> Measured:
    return measure(python("-m", "benchmarks.calls", name, argument), folder).inner


def search(bench: Bench) -> Iterator[Row]:
    """Exact top 10 for 20,000 queries, beside NumPy's bare product and faiss; the best of 3."""
    first, again, numpy, faiss = (
        best([_call(name, bench.words, bench.fresh()) for _ in range(3)])
        for name in ("top_k", "top_k_again", "numpy", "faiss")
    )
    for what, ours in ("top_k, first call, which imports torch", first), ("top_k again", again):
        yield what, ours, "NumPy's product", numpy
        yield what, ours, "faiss IndexFlatIP", faiss


def read(bench: Bench) -> Iterator[Row]:
    """A text vector file, cold and from the cache, beside gensim."""
    path, folder = bench.files["source"], bench.fresh()
    peer = _call("gensim", path, folder)
    yield "read, cold", _call("load_embeddings", path, folder), "gensim", peer
    yield "read, cached", _call("load_embeddings", path, folder), "gensim", peer


def _whole(case: str, name: str) -> Callable[[Bench], Iterator[Row]]:
    def run(bench: Bench) -> Iterator[Row]:
        ours, score = _align(bench.files, bench.fresh(), "aligner=procrustes", f"retrieval={case}")
        yield f"files to {case} scores (P@1 {score:.2f})", ours, name, bench.peer(case, bench.files)

    run.__doc__ = f"Text files to {case} scores, tracked, cold cache, beside {name}."
    return run


def _sweep_settings(files: dict[str, Path]) -> list[str]:
    return [
        *("embedding=files", "lexicon=file", "test=file", "retrieval=nn"),
        *(f"embedding.{side}={files[side]}" for side in ("source", "target")),
        *(f"lexicon.path={files['train']}", f"test.path={files['test']}"),
        f"translator.path={files['dictionary']}",
    ]


def sweep(bench: Bench) -> Iterator[Row]:
    """nn=0,1,5,10 by three word-list filters, beside the twelve jobs run one by one."""
    words = bench.files["words"].read_text().split()
    lists = [bench.scratch / f"words-{step}.txt" for step in (1, 2, 3)]
    for step, path in enumerate(lists, 1):
        path.write_text("\n".join(words[::step]))
    base = ["-m", "xalign.run", *_sweep_settings(bench.files), "filter=word_list"]
    grid = ["-m", "nn=0,1,5,10", f"filter.path={','.join(map(str, lists))}"]
    ours = measure(python(*base, *grid), bench.fresh())
    jobs = [python(*base, f"nn={nn}", f"filter.path={p}") for nn in (0, 1, 5, 10) for p in lists]
    yield "sweep of 12", ours, "12 runs, one cache", measure(" && ".join(jobs), bench.fresh())
    apart = " && ".join(f"rm -rf cache && {job}" for job in jobs)
    yield "sweep of 12", ours, "12 runs, each cold", measure(apart, bench.fresh())


def _training(aligner: str) -> Callable[[Bench], Iterator[Row]]:
    def run(bench: Bench) -> Iterator[Row]:
        # The peers read plain text only, and RCSLS needs spaces in its dictionaries.
        files = {role: bench.scratch / f"{role}.txt" for role in bench.real}
        for role, path in bench.real.items():
            files[role].write_text(read_text(path, "utf-8").replace("\t", " "), "utf-8")
        folder = bench.fresh()
        settings = [f"aligner={aligner}", f"languagepair={bench.pair}", *bench.overrides]
        whole, score = _align(files, folder, *settings)
        peer, label = bench.peer(aligner, files), f"{aligner} on {bench.pair} (P@1 {score:.2f})"
        yield f"{label}, whole process", whole, "the original", peer
        fit = json.loads(whole.output.splitlines()[-1])["metrics"]["seconds_fit"]
        yield f"{label}, training", Measured(fit, whole.gigabytes, ""), "the original", peer

    run.__doc__ = f"aligner={aligner} on --data, beside the original."
    return run


def gan(bench: Bench) -> Iterator[Row]:
    """A GAN epoch beside plain float32 torch, on the sample and on any data folder's pair."""
    inputs: dict[str, list[Path]] = {"the sample": []}
    if bench.data:
        inputs[bench.pair] = [bench.real[role] for role in ("source", "target", "train")]
    for name, files in inputs.items():
        whole = measure(python("-m", "benchmarks.gan_epoch", *files), bench.fresh())
        found = json.loads(whole.output[whole.output.index("{") :])
        ours, *peers = (
            (f"{n} (dev P@1 {found[f'{n}_dev_p_at_1']:.1f})", found[f"{n}_seconds"])
            for n in ("xalign", "plain", "plain_sub_batch")
        )
        for peer, seconds in peers:
            times = [Measured(value, whole.gigabytes, "") for value in (ours[1], seconds)]
            yield f"GAN epoch on {name}, {ours[0]}", times[0], peer, times[1]


def commands(bench: Bench) -> Iterator[Row]:
    """The README's sweep on the sample, then the commands that use its runs."""
    folder = bench.fresh()
    swept = measure(
        python("-m", "xalign.run", "-m", "aligner=procrustes,gan", "nn=0,1,5,10"), folder
    )
    yield "the README's sweep", swept, "", None
    run, other = re.findall(r"\b[0-9a-f]{32}\b", swept.output)[:2]
    for line in (
        "--help",
        f"translate {run} water",
        f"show {run}",
        f"induce {run} --out induced.tsv",
        f"vectors {run} --out aligned.vec",
        f"export {run} --out run.zip",
        f"compare {run} {other}",
        "table",
        "plot --out plot.png",
        "report --out report.html",
        f"reproduce {run}",
    ):
        command = python("-m", "xalign", *line.split())
        repeats = 3 if line.startswith(("--help", "translate")) else 1
        label = re.sub("[0-9a-f]{32}", "RUN", line)
        yield label, best([measure(command, folder) for _ in range(repeats)]), "", None


def large(bench: Bench) -> Iterator[Row]:
    """Lim and Liew's sizes with nn=10 and their retrieval; needs 13 GB of disk."""
    sizes = (3_000_000, 1_300_000), (400, 256)
    files = synthetic.write_pair(bench.scratch / "synthetic-large", *sizes, ".bin")
    command = python("-m", "xalign.run", *_sweep_settings(files), "nn=10")
    yield "3M x 400 against 1.3M x 256, nn=10", measure(command, bench.fresh()), "", None


CASES: dict[str, Callable[[Bench], Iterator[Row]]] = {
    "search": search,
    "read": read,
    "csls": _whole("csls", "VecMap"),
    "nn": _whole("nn", "MUSE"),
    "sweep": sweep,
    **{aligner: _training(aligner) for aligner in ("vecmap_semi", "rcsls", "contrastive")},
    "gan": gan,
    "commands": commands,
    "large": large,
}
