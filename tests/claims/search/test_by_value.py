"""A user's code reaches a worker with its state, and a checkpoint notices any change to either."""

import importlib
import os
import pickle
import subprocess
import sys
import textwrap
from concurrent.futures import Executor, Future

import pytest

import theorytools as tt
from theorytools.claims.search import by_value

classes = tt.spaces.classes

# Each defines ``claim``, which holds on 2 points until the change is made.
MODULES = {
    "series": (
        "import pandas as pd\nS = pd.Series([9] * 100)\ndef claim(F): return len(F) <= S[44]",
        "mine.S[44] = 3",
    ),
    "long array": (
        "import numpy as np\nA = np.full(5000, 9, object)\ndef claim(F): return len(F) <= A[2500]",
        "mine.A[2500] = 3",
    ),
    "global named as an attribute": (
        "points = 9\ndef claim(F): return len(F) <= points + 0 * len(F.points)",
        "mine.points = 3",
    ),
    "dataclass": (
        """
        from dataclasses import dataclass, field
        from functools import cached_property
        @dataclass
        class Limit:
            most: int = field(default=9, repr=False)
            @cached_property
            def name(self): return "limit"
        LIMIT = Limit()
        def claim(F): return isinstance(LIMIT, Limit) and len(F) <= LIMIT.most
        """,
        "mine.LIMIT.most = 3",
    ),
    "class attribute": (
        """
        class Claim:
            most = 9
            def __call__(self, F): return len(F) <= self.most
        claim = Claim()
        """,
        "mine.Claim.most = 3",
    ),
    "enum and set": (
        """
        import enum
        class Word(enum.Enum):
            FOUR = "4"
        BANNED, MARK = {"five", "six", "seven"}, object()
        def claim(F): return MARK is not None and str(len(F)) not in BANNED and bool(Word.FOUR)
        """,
        "mine.BANNED.add('4')",
    ),
    "other module": ("import other\ndef claim(F): return len(F) <= other.most()", "other.K = 3"),
    "other module, set by the claim": (
        "import other\nK = 9\ndef claim(F):\n old, other.K = other.K, K\n"
        " most = other.most()\n other.K = old\n return len(F) <= most",
        "mine.K = 3",
    ),
    "cached function": (
        "import functools\nK = 9\n@functools.lru_cache(0)\ndef most(): return K\n"
        "def claim(F): return len(F) <= most()",
        "mine.K = 3",
    ),
    "quantity": (
        """
        import theorytools as tt
        K = 9
        @tt.quantity
        def room(F, again=True): return room(F, False) if again else K - len(F)
        claim = "room >= 0"
        """,
        "mine.K = 3",
    ),
    "quantity named in text": (
        """
        import theorytools as tt
        K = 9
        @tt.quantity
        def room(F): return K - len(F)
        def claim(F): return tt.evaluate("room >= 0", F)
        """,
        "mine.K = 3",
    ),
}


@pytest.fixture
def install(tmp_path, monkeypatch):
    def write(code, folder=tmp_path):
        folder.mkdir(exist_ok=True)
        (folder / "other.py").write_text("import mine\nK = 9\ndef most(): return K\n")
        (folder / "mine.py").write_text(textwrap.dedent(code))
        monkeypatch.syspath_prepend(folder)
        return {name: importlib.import_module(name) for name in ("mine", "other")}

    yield write
    for name in ("mine", "other"):
        sys.modules.pop(name, None)


class Forgetful(Executor):
    """Runs a task as a new process would: from a pickle, and importing the user's files afresh."""

    def submit(self, task, *arguments):
        kept = {name: sys.modules.pop(name) for name in ("mine", "other")}
        future = Future()
        future.set_result(task(*pickle.loads(pickle.dumps(arguments))))
        sys.modules.update(kept)
        return future


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("kind", MODULES)
def test_a_change_of_state_reaches_workers_and_checkpoints(kind, install, tmp_path):
    code, change = MODULES[kind]
    if "pandas" in code:
        pytest.importorskip("pandas")
    names, path = install(code), tmp_path / "sweep.json"
    claim = names["mine"].claim
    for _ in range(2):
        assert tt.check(claim, classes(2), checkpoint=path).status == "holds"
    exec(change, names)
    with pytest.raises(ValueError, match="your code or data changed"):
        tt.check(claim, classes(2), checkpoint=path)
    assert len(tt.check(claim, classes(2), executor=Forgetful()).counterexample) == 4


@pytest.mark.filterwarnings("error")
def test_a_predicate_from_an_installed_package_is_sent_too(install, tmp_path):
    code = "K = 9\ndef claim(F): return len(F) <= K"
    mine = install(code, tmp_path / "site-packages")["mine"]
    mine.K = 3
    assert tt.check(mine.claim, classes(2), executor=Forgetful()).status == "refuted"


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("import other; return len(F) <= other.K", "imports other"),
        ("from other import K; return len(F) <= K", "imports other"),
        ("return len(F) <= globals().get('K', 9)", "looks names up"),
        ("import sys; return len(F) <= sys.modules['other'].K", "looks names up"),
        ("import os; return len(F) <= int(os.environ.get('NO_SUCH_K', 3))", "environment"),
        ("import os; return len(F) <= int(os.getenv('NO_SUCH_K', 3))", "environment"),
        ("return len(F) <= K and STREAM is not None", "generator"),
    ],
)
def test_what_cannot_be_sent_stays_here_and_has_no_checkpoint(body, reason, install, tmp_path):
    names = install(f"STREAM = (i for i in ())\ndef claim(F): {body}")
    names["mine"].K = names["other"].K = 3
    claim = names["mine"].claim
    with pytest.warns(UserWarning, match=f"goes on in this process.*{reason}"):
        assert tt.check(claim, classes(2), executor=Forgetful()).status == "refuted"
    with pytest.raises(ValueError, match=reason):
        tt.check(claim, classes(2), checkpoint=tmp_path / "sweep.json")


@pytest.mark.filterwarnings("error")
def test_a_verdict_holds_the_callers_own_objects_and_errors(install):
    mine = install(
        """
        from dataclasses import dataclass
        K = 1
        @dataclass(frozen=True)
        class Limit:
            most: int
            def value(self): return self.most * K
        def claim(F, limit): return len(F) <= limit.value()
        """
    )["mine"]
    verdict = tt.check(mine.claim, classes(2), limit=[mine.Limit(3)], executor=Forgetful())
    assert (verdict.parameters, verdict.verify()) == ({"limit": mine.Limit(3)}, {"example"})
    mine.K = 2
    assert mine.Limit(3).value() == 6
    with pytest.raises(AttributeError, match="value"):
        tt.check(mine.claim, classes(2), limit=3, executor=Forgetful())


def test_a_compiled_function_is_sent_unless_it_reads_a_module(install):
    code = "import numba, other\nK = 9\nplain = numba.njit(lambda: K)\n"
    mine = install(code + "reading = numba.njit(lambda: other.K)")["mine"]
    before = by_value.digest(mine.plain)
    mine.K = 3
    assert by_value.digest(mine.plain) != before
    assert by_value.unpack(by_value.pack(mine.plain).data)[0].py_func() == 3
    with pytest.raises(pickle.PicklingError, match="reads a module"):
        by_value.pack(mine.reading)


def test_a_digest_is_the_same_in_another_process_folder_and_line(tmp_path):
    kinds = ("dataclass", "class attribute", "enum and set", "cached function")
    script = "".join(
        f"{textwrap.dedent(MODULES[kind][0])}\nclaims.append(claim)\n" for kind in kinds
    )
    script = f"claims = []\n{script}from theorytools.claims.search import by_value\n"
    digests = set()
    for seed in (1, 2):
        path = tmp_path / f"script{seed}.py"
        path.write_text("\n" * seed + script + "print(by_value.digest(claims))")
        environment = os.environ | {"PYTHONHASHSEED": str(seed)}
        digests.add(subprocess.check_output([sys.executable, path], env=environment, timeout=200))
    assert len(digests) == 1
