"""Reading tables beside numpy.loadtxt, and starting the command."""

import atexit
import shutil
import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

import numpy as np

import theorytools as tt
from tests.benchmarks.harness import Case

# Rows, columns, the cells to draw from, and the delimiter.
TABLES = {
    "10^7 bits, commas": (10**5, 100, ["0", "1"], ","),
    "10^7 bits, spaces": (10**5, 100, ["0", "1"], " "),
    "10^7 signs": (10**4, 1000, ["-1", "1"], ","),
    "10^7 integers, spaces": (10**5, 100, list(map(str, range(1000))), " "),
    "10^7 decimals": (10**5, 100, [f"{n / 100:.2f}" for n in range(101)], ","),
    "10^7 digits, narrow": (10**6, 10, list("0123456789"), ","),
    "10^8 bits, commas": (10**6, 100, ["0", "1"], ","),
}


@cache
def folder():
    path = Path(tempfile.mkdtemp())
    atexit.register(shutil.rmtree, path)
    return path


@cache
def table(name):
    rows, columns, cells, delimiter = TABLES[name]
    path, rng = folder() / f"{list(TABLES).index(name)}.txt", np.random.default_rng(0)
    with path.open("w") as file:
        for _ in range(rows // 1000):
            block = rng.choice(np.array(cells, object), (1000, columns)).tolist()
            file.writelines(delimiter.join(row) + "\n" for row in block)
    return path


def ours(name):
    return len(tt.load(table(name)))


def loadtxt(name):
    return len(np.loadtxt(table(name), delimiter=TABLES[name][3].strip() or None))


def command(*words):
    return subprocess.check_output([sys.executable, "-m", "theorytools", *words], text=True)[
        :5
    ].strip()


def cases():
    for name in TABLES:
        yield Case("load table", name, partial(ours, name), partial(loadtxt, name), compare=False)
    for words in (["--help"], ["compute", "ldim", "thresholds(7)"]):
        yield Case("command", " ".join(words), partial(command, *words))
