"""A compression scheme, by local search with weights on the samples.

A *key* is a compression set. A step takes a sample that no key serves, and changes the function of
one of its keys so as to serve it: to a function of the class, or only on the sample. It makes the
change that serves the most weight. If even that gains nothing, the sample's weight rises, as in
Morris's breakout method. Once all the listed samples are served, the smallest others that are not
join the list. The search can find a scheme, and never shows that there is none.

A function, a sample and a key are each one word, with a bit for each pair of a column and a code.
"""

from collections.abc import Iterable
from random import Random
from typing import NamedTuple

import numpy as np

from ...core.config import require_memory
from ...encodings.bitsets import members
from ...runtime.bitset import ZERO
from ...runtime.jit import hot, inlined
from ...runtime.rng import random_below
from ...solvers.turns import Turns, idle
from .samples import RealisableSamples, Reconstruction

STEP, WORK, RANDOM = range(3)  # the fields of ``state``; the work is in words read

NEW_SAMPLES = 1000
"""For each round. More make a step slower, and fewer make more rounds, which list all failures."""

TRIED_ROWS = 8
"""The most functions of the class that a step tries for each key."""

TABU_STEPS = 3
"""For so many steps after it changes, a key is the last resort."""

TURN = 4000  # microseconds
WORDS_PER_MICROSECOND = 1000


class SchemeSearch(NamedTuple):
    """Each key heads a circular list of the samples that it alone serves.

    Node k is the head for key k. Then comes that for the unserved samples, and then the samples.
    """

    rows: np.ndarray
    keys: np.ndarray  # [key]: its examples, or if unlabelled all the bits of its columns
    functions: np.ndarray  # [key]
    changed: np.ndarray  # [key]: the step at which its function last did
    examples: np.ndarray  # [sample]
    columns: np.ndarray  # [sample]: all the bits of its columns
    offered: np.ndarray  # [sample]: the bits that its keys may have
    weights: np.ndarray  # [sample]
    servers: np.ndarray  # [sample]: how many keys serve it
    server_sum: np.ndarray  # [sample]: the sum of those, which names the key if there is just one
    after: np.ndarray  # [node]
    before: np.ndarray  # [node]
    candidates: np.ndarray  # scratch space for functions
    state: np.ndarray


@inlined
def _count_server(search: SchemeSearch, sample: int, key: int, sign: int) -> None:
    """Add or remove a key that serves the sample, and move the sample to the right list."""
    after, before, node = search.after, search.before, len(search.keys) + 1 + sample
    search.servers[sample] += sign
    search.server_sum[sample] += sign * key
    after[before[node]], before[after[node]] = after[node], before[node]
    after[node] = before[node] = node
    if search.servers[sample] <= 1:
        head = search.server_sum[sample] if search.servers[sample] else len(search.keys)
        after[node], before[node] = after[head], head
        before[after[head]] = node
        after[head] = node


@inlined
def _served_weight(search: SchemeSearch, head: int, key: int, function: np.uint64) -> int:
    """The weight of the samples in this list that the key would serve with this function."""
    weight, node, kept, read = 0, search.after[head], search.keys[key], 1
    while node != head:
        sample = node - len(search.keys) - 1
        wrong = (search.examples[sample] & ~function) | (kept & ~search.offered[sample])
        weight += search.weights[sample] * (wrong == ZERO)
        node, read = search.after[node], read + 1
    search.state[WORK] += 2 * read
    return weight


@hot
def _change(search: SchemeSearch, key: int, function: np.uint64) -> None:
    old, kept = search.functions[key], search.keys[key]
    search.functions[key], search.changed[key] = function, search.state[STEP]
    for sample in range(len(search.examples)):
        if not kept & ~search.offered[sample]:
            now = (search.examples[sample] & ~function) == ZERO
            if now != ((search.examples[sample] & ~old) == ZERO):
                _count_server(search, sample, key, 1 if now else -1)
    search.state[WORK] += len(search.examples)


@hot
def _random_unserved(search: SchemeSearch) -> int:
    """One of the unserved samples, or -1."""
    head = len(search.keys)
    node, count, sample = search.after[head], 0, -1
    while node != head:
        count += 1
        if random_below(search.state, RANDOM, count) == 0:
            sample = node - head - 1
        node = search.after[node]
    return sample


@hot
def _serve(search: SchemeSearch, sample: int, proper: bool) -> None:
    state, examples, unserved = search.state, search.examples[sample], len(search.keys)
    start, count = random_below(state, RANDOM, len(search.rows)), 0
    for offset in range(len(search.rows)):
        row = search.rows[(start + offset) % len(search.rows)]
        if count < TRIED_ROWS and not examples & ~row:
            search.candidates[count] = row
            count += 1
    # There is a change to make: a row has the sample, and the empty key is within it.
    best, best_key, best_function = (-1, 0, 0), 0, ZERO
    for key in range(len(search.keys)):
        if search.keys[key] & ~search.offered[sample]:
            continue
        own = search.functions[key]
        held = _served_weight(search, key, key, own)
        free = 1 if state[STEP] - search.changed[key] >= TABU_STEPS else 0
        search.candidates[count] = (own & ~search.columns[sample]) | examples
        for function in search.candidates[: count + (not proper)]:
            gain = _served_weight(search, unserved, key, function) - held
            gain += _served_weight(search, key, key, function)
            if (free, gain, -search.changed[key]) > best:
                best, best_key, best_function = (free, gain, -search.changed[key]), key, function
    search.weights[sample] += best[1] <= 0
    state[WORK] += len(search.keys) + 4 * len(search.rows)
    _change(search, best_key, best_function)
    state[STEP] += 1


@hot
def _advance(search: SchemeSearch, proper: bool, work: int) -> bool:
    """Go on for about so much work. Says if all the listed samples are now served."""
    until = search.state[WORK] + work
    while search.state[WORK] < until:
        sample = _random_unserved(search)
        if sample < 0:
            return True
        _serve(search, sample, proper)
    return False


def _with_unserved(
    search: SchemeSearch, examples: np.ndarray, columns: np.ndarray, labelled: bool
) -> SchemeSearch:
    """The search with more samples, which are now the only unserved ones."""
    head, count = len(search.keys), len(examples)
    require_memory(128 * (len(search.after) + count), "the samples for a scheme")
    ring = np.append(head, len(search.after) + np.arange(count))
    after, before = np.append(search.after, ring[1:]), np.append(search.before, ring[1:])
    after[ring], before[ring] = np.roll(ring, -1), np.roll(ring, 1)
    return search._replace(
        examples=np.append(search.examples, examples),
        columns=np.append(search.columns, columns),
        offered=np.append(search.offered, examples if labelled else columns),
        weights=np.append(search.weights, np.ones(count, np.int64)),
        servers=np.append(search.servers, np.zeros(count, np.int64)),
        server_sum=np.append(search.server_sum, np.zeros(count, np.int64)),
        after=after,
        before=before,
    )


def local_search(samples: RealisableSamples, size: int) -> Turns[Reconstruction]:
    """A scheme with keys of this size. It gives up at once if a function needs more than a word."""
    span, labelled = int(samples.codes.max(initial=0)) + 1, samples.labelled
    if span * samples.points > 64:
        yield from idle()

    def packed(lists: Iterable[Iterable[tuple[int, int]]]) -> np.ndarray:
        return np.array([sum(1 << (x * span + y) for x, y in pairs) for pairs in lists], np.uint64)

    def masks(lists: Iterable[Iterable[int]]) -> np.ndarray:
        return packed(((x, 0) for x in columns) for columns in lists) * np.uint64((1 << span) - 1)

    rebuilt = samples.guess(size, Random(0).choice)
    words, numbers = np.empty(0, np.uint64), np.empty(0, np.int64)
    search = SchemeSearch(
        packed(map(enumerate, samples.rows)),
        packed(rebuilt) if labelled else masks(rebuilt),
        packed(map(enumerate, rebuilt.values())),
        np.full(len(rebuilt), -TABU_STEPS),
        *(words, words, words, numbers, numbers, numbers),
        after=np.arange(len(rebuilt) + 1),
        before=np.arange(len(rebuilt) + 1),
        candidates=np.empty(TRIED_ROWS + 1, np.uint64),
        state=np.zeros(RANDOM + 1, np.int64),
    )
    while failed := samples.unserved(rebuilt, NEW_SAMPLES):
        yield samples.work(rebuilt)
        columns = masks((x for x, _ in sample) for sample in failed)
        search = _with_unserved(search, packed(failed), columns, labelled)
        while not _advance(search, samples.proper, TURN * WORDS_PER_MICROSECOND):
            yield TURN
        for key, function in zip(rebuilt, search.functions.tolist()):
            rebuilt[key] = [example % span for example in members(function)]
    return rebuilt
