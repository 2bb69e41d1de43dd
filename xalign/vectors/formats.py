"""Readers of text and binary word2vec, GloVe and fastText `.vec` files, a block at a time.

Bytes of a word that its encoding cannot explain come back as lone surrogates.
"""

import codecs
import io
import re
from collections.abc import Generator, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from itertools import chain, takewhile
from pathlib import Path
from typing import IO, Any

import numpy as np

from xalign.embeddings import Matrix
from xalign.errors import InputError
from xalign.parallel import ahead
from xalign.streams import BUFFER_BYTES, ENCODING_ADVICE, codec_of, content_suffix, reading

Block = tuple[list[str], Matrix]
Blocks = Generator[Block, None, None]

MAX_DIMENSION = 16_384
MAX_LINE_BYTES = 1 << 20
BLOCK_BYTES = 16 << 20
FASTTEXT_MAGIC = (793712314).to_bytes(4, "little")
UNDECODED = re.compile("[\ud800-\udfff]")

_HEADER = re.compile(rb"\s*(\d{1,18})[ \t]+(\d{1,18})\s*")
_NUMBER = re.compile(rb"[-+]?((\d+([.,]\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf|infinity)", re.I)
_FLOAT32_MAX = float(np.finfo(np.float32).max)


def detect_format(path: Path) -> str:
    """The format that the file's first bytes show."""
    with reading(path) as stream:
        head = stream.read(1 << 16)
    if head.startswith(np.lib.format.MAGIC_PREFIX):
        return "npy"
    if head.startswith(FASTTEXT_MAGIC):
        return "fasttext"
    if re.match(rb"\x80[\x02-\x05]", head):
        raise InputError(
            path,
            "is a pickle, which can run code when it is read; "
            "if it is a gensim file that you trust, set the option `format=gensim`",
        )
    first, _, body = head.partition(b"\n")
    if not (header := _HEADER.fullmatch(first)):
        return "text"
    if _count_values(body.lstrip().partition(b"\n")[0]) >= int(header[2]):
        return "text"
    is_binary = content_suffix(path) == ".bin" or re.search(rb"[\x00-\x08\x0e-\x19]", body)
    return "binary" if is_binary else "text"


def check_dimension(path: Path, dimension: int) -> None:
    if not 0 < dimension <= MAX_DIMENSION:
        problem = f"has {dimension:,} dimensions, but the limits are 1 and {MAX_DIMENSION:,}"
        raise InputError(path, problem)


def _check_count(path: Path, stated: int, found: int, notes: list[str]) -> None:
    counts = f"the header says {stated:,} words, the file has {found:,}"
    if found < stated:
        raise InputError(
            path,
            f"the file is incomplete: {counts}; fetch it again, "
            "or correct the header if you shortened it",
        )
    if found > stated:
        notes.append(f"{counts}; all are read")


def _count_values(line: bytes) -> int:
    """How many numbers end the line, after its word."""
    fields = line.split(b"\t", 1)[1].split() if b"\t" in line.strip() else line.split()[1:]
    return sum(1 for _ in takewhile(_NUMBER.fullmatch, reversed(fields)))


def _parse_line(line: bytes, dimension: int) -> tuple[str, list[float]]:
    """One row, whose word may hold spaces. A `ValueError` says what is wrong with it."""
    fields = line.rsplit(None, dimension)
    if len(fields) == dimension and line[:1].isspace():
        fields.insert(0, b"")
    word, values = fields[0], fields[1:]
    found = len(values)
    # "apollo 11" is a word if a tab ends it, or if 11 is written unlike the values.
    if found == dimension and len(parts := word.split()) > 1 and _NUMBER.fullmatch(parts[-1]):
        ended = b"\t" not in word and line[len(word) :].startswith(b"\t")
        unlike = parts[-1].isdigit() and not any(value.isdigit() for value in values)
        if not (ended or unlike):
            found = _count_values(line)
    if found != dimension:
        raise ValueError(f"{dimension} values expected, {found} found")
    return word.strip().decode(errors="surrogateescape"), list(map(_parse_value, values))


def _parse_value(field: bytes) -> float:
    try:
        if abs(value := float(field)) <= _FLOAT32_MAX:
            return value
    except ValueError:
        pass
    advice = "; write decimals with a point" if b"," in field else ""
    raise ValueError(f"{field[:40].decode(errors='replace')!r} is not a finite number{advice}")


def _parse_regular(lines: list[bytes], dimension: int) -> tuple[list[str], Matrix, list[int]]:
    """A word and a row for each line, and the rows that need `_parse_line` instead."""
    import polars as pl

    separator = "\t" if lines[0].count(b"\t") >= dimension else " "
    values = {str(column): pl.Float32 for column in range(dimension)}
    schema = {"word": pl.String, **values, "surplus": pl.String}
    # A header fixes the table's width, and keeps polars from sniffing the first word's bytes.
    text = b"".join([separator.join(schema).encode(), b"\n", *lines])
    try:
        frame = pl.read_csv(
            text,
            schema=schema,
            separator=separator,
            quote_char=None,
            encoding="utf8-lossy",
            ignore_errors=True,
        )
    except pl.exceptions.PolarsError:
        matrix = np.zeros((len(lines), dimension), np.float32)
        return [""] * len(lines), matrix, list(range(len(lines)))
    matrix = frame.drop("word", "surplus").to_numpy(order="c", writable=True)
    odd = frame["word"].str.contains("\ufffd|^\\s|\\s$").fill_null(True)
    odd |= frame["surplus"].is_not_null()
    irregular = odd.to_numpy() | ~np.isfinite(matrix).all(axis=1)
    return frame["word"].to_list(), matrix, np.flatnonzero(irregular).tolist()


class _Recoded(io.RawIOBase):
    """Text in any encoding, as UTF-8."""

    def __init__(self, stream: IO[bytes], codec: str) -> None:
        self.text = io.TextIOWrapper(stream, codec, newline="")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        # A character takes at most four bytes.
        data = self.text.read(len(buffer) // 4).encode()
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def _reading_utf8(path: Path, encoding: str) -> Iterator[IO[bytes]]:
    with reading(path) as stream:
        head = stream.read(4)
    codec = codec_of(head, encoding)
    with reading(path) as stream:
        if codec in ("utf-8", "utf-8-sig"):
            stream.read(3 * head.startswith(codecs.BOM_UTF8))
            yield stream
            return
        try:
            yield io.BufferedReader(_Recoded(stream, codec), BUFFER_BYTES)
        except UnicodeError:
            raise InputError(path, f"is not {codec} text; {ENCODING_ADVICE}") from None


def _filled_lines(path: Path, stream: IO[bytes]) -> Iterator[tuple[int, bytes]]:
    """The lines that are not blank, with their numbers."""
    for number, line in enumerate(iter(partial(stream.readline, MAX_LINE_BYTES + 1), b""), 1):
        if len(line) > MAX_LINE_BYTES:
            problem = f"not a vector file: the line is over the limit of {MAX_LINE_BYTES:,} bytes"
            raise InputError(path, problem, number)
        if not line.isspace():
            yield number, line


def _batches(lines: Iterator[tuple[int, bytes]], dimension: int) -> Iterator[dict[int, bytes]]:
    """Lines by number, few enough that neither their text nor their matrix is large."""
    batch, size = {}, 0
    for number, line in lines:
        batch[number] = line
        size += max(len(line), 4 * dimension + 100)
        if size >= BLOCK_BYTES:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


def _first_dimension(path: Path, number: int, line: bytes) -> int:
    """The dimension of a file without a header, from its first row."""
    found = _count_values(line)
    # Tabs show the width even if one of the values is faulty.
    dimension = max(found, line.strip().count(b"\t")) if found else 0
    if dimension < 2 or b"\r" in line.strip():
        problem = "not a vector file: a line should be a word and its values, but this is"
        raise InputError(path, f"{problem} {line[:40].decode(errors='replace')!r}", number)
    return dimension


def read_text(path: Path, encoding: str, notes: list[str]) -> Blocks:
    """Lines of a word and its values, with or without a header of count and dimension."""
    with _reading_utf8(path, encoding) as stream, ExitStack() as threads:
        filled = _filled_lines(path, stream)
        if not (first := next(filled, None)):
            return
        if header := _HEADER.fullmatch(first[1]):
            dimension = int(header[2])
        else:
            dimension, filled = _first_dimension(path, *first), chain([first], filled)
        check_dimension(path, dimension)
        found = 0
        batches = threads.enter_context(ahead(_batches(filled, dimension)))
        parsed = ((batch, *_parse_regular([*batch.values()], dimension)) for batch in batches)
        for batch, words, matrix, irregular in threads.enter_context(ahead(parsed)):
            lines = list(batch.values())
            for row in irregular:
                try:
                    words[row], matrix[row] = _parse_line(lines[row], dimension)
                except ValueError as error:
                    # The rows above a faulty line may be all that the caller wants.
                    yield words[:row], matrix[:row]
                    raise InputError(path, str(error), list(batch)[row]) from None
            found += len(words)
            yield words, matrix
    if header:
        _check_count(path, int(header[1]), found, notes)


def read_binary(path: Path, encoding: str, notes: list[str]) -> Blocks:
    """word2vec's binary format: a header, then each word, a space and its float32 values."""
    if " ".encode(codec := codec_of(b"", encoding)) != b" ":
        raise InputError(path, f"is binary, so its words cannot be {codec}; unset `encoding`")
    with reading(path) as stream:
        if not (header := _HEADER.fullmatch(stream.readline(100))):
            raise InputError(path, "not a vector file: word2vec's binary header is missing")
        dimension = int(header[2])
        check_dimension(path, dimension)
        width, found, data = 4 * dimension, 0, b""
        while more := stream.read(BLOCK_BYTES):
            data, start, words, rows = data + more, 0, [], []
            while 0 <= (space := data.find(b" ", start)) < len(data) - width:
                words.append(data[start:space].lstrip(b"\n").decode(codec, "surrogateescape"))
                start = space + 1 + width
                rows.append(data[space + 1 : start])
            found += len(words)
            yield words, np.frombuffer(b"".join(rows), "<f4").reshape(-1, dimension)
            if len(data := data[start:]) > MAX_LINE_BYTES:
                raise InputError(path, f"has a word over the limit of {MAX_LINE_BYTES:,} bytes")
    if data.strip() and found >= int(header[1]):
        raise InputError(path, f"is damaged: its rows are not {dimension} float32 values each")
    _check_count(path, int(header[1]), found, notes)
