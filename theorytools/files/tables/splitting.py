"""Many lines without quotes cut into cells at once."""

from collections import defaultdict
from itertools import chain

import numpy as np

BLOCK_CHARACTERS = 1 << 16
_WORD = 8
_MASKS = np.array([(1 << 8 * size) - 1 for size in range(_WORD + 1)], np.uint64)


class Splitter:
    """Gives each cell the number that ``position`` has, or makes, for its text.

    A short cell is packed into a 64-bit word, and found in a hash table without a Python call.
    """

    def __init__(self, delimiter: str, position: defaultdict[str, int]) -> None:
        self.delimiter, self.position = delimiter, position
        # A free slot has the word and the number of the empty cell.
        self.words = np.zeros(1 << 16, np.uint64)
        self.numbers = np.zeros(1 << 16, np.int32)

    def split(self, lines: list[str]) -> tuple[np.ndarray, np.ndarray]:
        """The numbers of all cells in order, and how many cells each line has."""
        step = max(1, BLOCK_CHARACTERS // (1 + len(lines[-1])))
        short = max(map(len, self._cells(lines[-1])), default=0) <= _WORD
        flat, lengths = [], []
        for start in range(0, len(lines), step):
            block = lines[start : start + step]
            numbers, counts = (short and self._short_cells(block)) or self._any_cells(block)
            flat.append(numbers.astype(np.min_scalar_type(len(self.position))))
            lengths.append(counts)
        return np.concatenate(flat), np.concatenate(lengths)

    def _cells(self, line: str) -> list[str]:
        return line.split(None if self.delimiter == " " else self.delimiter)

    def _any_cells(self, lines: list[str]) -> tuple[np.ndarray, np.ndarray]:
        rows = list(map(self._cells, lines))
        numbers = map(self.position.__getitem__, chain.from_iterable(rows))
        return np.fromiter(numbers, np.int32), np.array(list(map(len, rows)))

    def _short_cells(self, lines: list[str]) -> tuple[np.ndarray, np.ndarray] | None:
        text = "\n".join(lines) + "\n"
        if not (text.isascii() and self.delimiter.isascii()):
            return None
        padded = text.encode() + bytes(_WORD)
        data = np.frombuffer(padded, np.uint8, len(text))
        newline = data == ord("\n")
        if self.delimiter == " ":
            edges = np.flatnonzero(np.diff(data <= ord(" "), prepend=True))
            starts, ends = edges[::2], edges[1::2]
        else:
            ends = np.flatnonzero(newline | (data == ord(self.delimiter)))
            starts = np.concatenate(([0], ends[:-1] + 1))
        sizes = ends - starts
        if sizes.max(initial=0) > _WORD:
            return None
        from_each_byte = np.ndarray(len(text), "<u8", padded, strides=(1,))
        words = from_each_byte[starts] & _MASKS.take(sizes)
        before = np.searchsorted(ends, np.flatnonzero(newline), side="right")
        return self._numbered(words), np.diff(before, prepend=0)

    def _numbered(self, words: np.ndarray) -> np.ndarray:
        slots = ((words * np.uint64(0x9E3779B97F4A7C15)) >> np.uint64(48)).view(np.int64)
        numbers = self.numbers.take(slots)
        missed = np.flatnonzero(self.words.take(slots) != words)
        if len(missed):
            new, which = np.unique(words[missed], return_inverse=True)
            texts = new.astype("<u8").view("S8").tolist()
            numbers[missed] = np.array([self.position[text.decode()] for text in texts])[which]
            # Of the words that share a slot one stays, and its number goes with it.
            self.words[slots[missed]] = words[missed]
            kept = missed[self.words[slots[missed]] == words[missed]]
            self.numbers[slots[kept]] = numbers[kept]
        return numbers
