"""Every reader on damaged files: it raises only its documented errors, and never hangs.

``THEORYTOOLS_FUZZ_SECONDS=600 pytest tests/files/test_fuzz.py`` goes on for ten minutes of CPU.
"""

import gzip
import os
import random
import signal
import traceback
from contextlib import contextmanager, suppress
from itertools import count, takewhile
from time import process_time

import pytest
from numba.core.compiler_lock import global_compiler_lock

import theorytools as tt
from tests.support.cases import seeds
from tests.support.damage import OPTIONS, damaged, damaged_bytes, sound_files
from theorytools.cli import main
from theorytools.cli.output import Status
from theorytools.files.loading import FORMATS

SECONDS = float(os.environ.get("THEORYTOOLS_FUZZ_SECONDS", "0"))
SHARES = dict.fromkeys(FORMATS, 1) | {None: 3, "xlsx": 3, "saved": 20}
HANG_SECONDS = 5


class Hang(BaseException):
    """A reader that catches every ``Exception`` cannot hide this."""


@contextmanager
def hang_detector():
    """It counts CPU time, so a loaded machine does not set it off. Windows has no such timer."""

    def ring(*_):
        if not global_compiler_lock.is_locked():
            raise Hang

    if not hasattr(signal, "setitimer"):
        yield
        return
    before = signal.signal(signal.SIGPROF, ring)
    signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS, HANG_SECONDS)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)


def generators(format):
    if not SECONDS:
        return seeds(300 if format == "saved" else 60)
    end = process_time() + SECONDS * SHARES[format] / sum(SHARES.values())
    return map(random.Random, takewhile(lambda _: process_time() < end, count()))


def read(path, format, options):
    """Whether the file loads. Any error that is not documented escapes."""
    try:
        found = tt.load(path, format, **options)
    except ValueError as error:
        assert str(error).startswith(f"{path}: ")
        return False
    except tt.TooLarge:
        return False
    if isinstance(found, tt.FunctionClass) and len(found) * len(found.points) < 10_000:
        assert found == tt.FunctionClass(list(found), found.points, labels=found.labels)
    elif hasattr(found, "verify"):
        with suppress(tt.CertificateError, tt.TooLarge, tt.Unfinished):
            assert found.verify(timeout=0.2) <= {"lower", "upper", "example", "exhaustion"}
            assert main(["verify", str(path), "--timeout", "0.2"]) != Status.BUG
    return True


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", SHARES)
def test_a_damaged_file_is_read_or_refused_by_name(format, tmp_path):
    tt.settings.memory = 200 << 20
    files, loaded, faults = sound_files(format), [], {}
    reader = "json" if format == "saved" else format
    takes = sorted(FORMATS[reader or "table"].options)
    for data in files:  # this imports and compiles what the reader needs, outside the detector
        (tmp_path / "sound").write_bytes(data)
        with suppress(ValueError):
            getattr(tt.load(tmp_path / "sound", reader), "verify", set)()
    for number, rng in enumerate(generators(format)):
        path, data = tmp_path / "input", damaged(rng.choice(files), format, rng)
        if rng.random() < 0.05:
            path, data = tmp_path / "input.gz", gzip.compress(data, mtime=0)
            data = damaged_bytes(data, rng) if rng.random() < 0.5 else data
        path.unlink(missing_ok=True)  # overwriting a file can wait for the disk
        path.write_bytes(data)
        options = {name: rng.choice(OPTIONS[name]) for name in takes if rng.random() < 0.1}
        try:
            with hang_detector():
                loaded.append(read(path, reader, options))
        except (Exception, Hang) as error:
            frames = traceback.extract_tb(error.__traceback__)
            place = [f"{f.filename}:{f.lineno}" for f in frames if f.name != "ring"][-1]
            if (kind := (type(error).__name__, place)) not in faults:
                kept = path.rename(tmp_path / f"{number}-{path.name}")
                faults[kind] = f"{kept} {options}: {kind[0]} at {place}: {str(error)[:200]}"
    assert not faults, "\n".join(faults.values())
    assert set(loaded) == {True, False}
