"""The other ways in to the dimensions: small calls, witnesses, certificates, threads, graphs."""

from functools import cache, partial

import theorytools as tt
from tests.benchmarks.harness import Case, repeated
from tests.support.cases import SHARED

# isort: split
import baseline
import tables

table = cache(lambda name, *arguments: getattr(tables, name)(*arguments))

# A plain search in C++, as a multiple of the baseline's time on bernoulli(500, 40, 0.5).
CPP = {
    "ca-HepPh.edgelist": 0.87,
    "facebook_combined.txt": 0.117,
    "gnutella31-d.txt": 0.082,
    "BIOGRID-MV-Physical-3.5.169.edgelist": 0.011,
    "oregon2_010331.txt": 0.007,
    "z-alue7065.txt": 0.005,
    "p2p-Gnutella09.edgelist": 0.002,
}


def small_calls():
    binary, valued = tables.bernoulli(16, 5, 0.5, 1), tables.uniform(16, 5, 3, 1)
    for name, rows, *rest in [
        ("littlestone_dimension", binary),
        ("vc_dimension", binary),
        ("sequential_fat_shattering_dimension", valued, 2),
        ("zero_cover_number", binary, 3),
    ]:
        ours = partial(getattr(tt, name), tt.FunctionClass(rows), *rest)
        theirs = partial(getattr(baseline, name), rows, *rest)
        yield Case("small call", f"2000 x {name}", repeated(ours, 2000), repeated(theirs, 2000))


def witnessed(quantity, *arguments):
    result = quantity.solve(*arguments)
    assert result.verify() == {"lower"}
    return result.value


def certified(quantity, *arguments):
    result = quantity.solve(*arguments, certify=True)
    assert result.verify() == {"lower", "upper"}
    return result.value


def value_and_witness(quantity, F):
    result = quantity.solve(F)
    return result.value, result.witness


def with_threads(threads, call):
    before, tt.settings.threads = tt.settings.threads, threads
    try:
        return call()
    finally:
        tt.settings.threads = before


def ours(how, name, source, *rest):
    return how(getattr(tt, name), tt.FunctionClass(table(*source)), *rest)


def theirs(name, source, *rest):
    return getattr(baseline, name)(table(*source), *rest)


def cases():
    yield from small_calls()
    for call in [
        ("littlestone_dimension", ("interval_unions", 22, 2)),
        ("littlestone_dimension", ("bernoulli", 10000, 50, 0.3)),
        ("sequential_fat_shattering_dimension", ("uniform", 2000, 20, 7), 3),
        ("sequential_fat_shattering_dimension", ("lipschitz", 9, 6), 2),
        ("vc_dimension", ("bernoulli", 1000, 30, 0.5)),
    ]:
        title = " ".join(map(str, call))
        yield Case(
            "solve and verify", title, partial(ours, witnessed, *call), partial(theirs, *call)
        )
        yield Case(
            "certify and verify", title, partial(ours, certified, *call), partial(theirs, *call)
        )
    for call in [
        ("littlestone_dimension", ("bernoulli", 100000, 120, 0.2)),
        ("vc_dimension", ("bernoulli", 2000, 60, 0.5)),
    ]:
        solve = partial(ours, value_and_witness, *call)
        title = " ".join(map(str, call))
        yield Case(
            "two threads against one", title, *(partial(with_threads, n, solve) for n in (2, 1))
        )
    yardstick = partial(theirs, "vc_dimension", ("bernoulli", 500, 40, 0.5))
    for name, share in CPP.items():
        path = SHARED / "data" / "graphs" / name
        yield Case(
            "graph file to VC, against C++",
            name,
            lambda path=path: tt.vc_dimension(tt.load(path, format="edgelist")),
            yardstick,
            compare=False,
            share=share,
        )
