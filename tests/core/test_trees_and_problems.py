import pickle
from fractions import Fraction
from functools import partial
from itertools import product

import numpy as np
import pytest

import theorytools as tt
from tests.support.cases import random_levels, seeds
from theorytools import LearningProblem, MistakeTree, Tree
from theorytools.core.mistake_tree import deferred_tree
from theorytools.core.tree import listed_tree


def test_a_tree_is_its_levels():
    for rng in seeds(30):
        levels = random_levels(rng, 3, rng.randint(0, 4))
        z = Tree(levels)
        assert [list(level) for level in z.levels] == levels
        assert Tree.from_function(z.depth, z.__getitem__) is z
        for t, level in enumerate(levels):
            assert [z[signs] for signs in product((-1, 1), repeat=t)] == level
        assert (3 - z * z / 2).levels == tuple(
            tuple(3 - Fraction(v * v, 2) for v in level) for level in levels
        )


def test_deep_trees_stay_small():
    z = Tree.constant(range(3000))
    assert pickle.loads(pickle.dumps(z)) is z and (z + z).along([1] * 3000)[-1] == 5998
    assert len(z.image) == len(z.nodes()) == 3000
    with pytest.raises(tt.TooLarge, match="depth 40"):
        _ = Tree.constant(range(40)).levels


def test_equal_values_of_other_types_make_equal_trees():
    assert Tree([[1], [0, 2]]) == Tree([[True], [0.0, Fraction(2)]]) != Tree([[1], [2, 0]])
    assert Tree([[-1]]) != Tree([[-2]])  # these two have one hash


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (lambda: Tree([[0], [1, 2, 3]]), "level 1 of the tree has 3 values; give it 2"),
        (lambda: Tree([0, 1]), "Tree.constant"),
        (lambda: Tree([[0], [1, 2]])[(0,)], r"use -1 and \+1"),
        (lambda: Tree([[0]])[(1,)], "fewer than 1"),
        (lambda: Tree.join(0, Tree([]), Tree([[1]])), "depths 0 and 1"),
        (lambda: LearningProblem([]), "at least one"),
        (lambda: LearningProblem([["a"]]), "not a number"),
        (lambda: LearningProblem([[0]], comparators=[3]), "no hypothesis 3"),
    ],
)
def test_bad_input_names_the_cause(build, message):
    with pytest.raises((ValueError, TypeError), match=message):
        build()


def test_a_mistake_tree_may_be_deep_and_uneven():
    tree = MistakeTree()
    for x in range(2000):
        tree = MistakeTree(x, {"a": tree, "b": tree, "c": None})
    copy = pickle.loads(pickle.dumps(tree))
    assert (tree.depth, tree.min_depth, hash(tree)) == (2000, 1, hash(copy))
    assert copy == tree != tree.children["a"]


def test_a_problem_keeps_its_rows():
    P = LearningProblem([[0, 1], [0, 1], [0.5, 0]], hypotheses="abc", comparators="ba")
    assert (len(P.losses), P.comparators, list(P.loss_class)) == (3, ("a", "b"), [(0, 1)])
    assert pickle.loads(pickle.dumps(P)) == P and not P.is_proper
    assert P.integer_table()[0].tolist() == [[0, 2], [0, 2], [1, 0]]


def test_supervised_losses():
    F = tt.FunctionClass([[0, 3]])
    losses = [
        LearningProblem.supervised(F, loss).losses[0] for loss in ("zero-one", "squared", max)
    ]
    assert losses == [(0, 1, 1, 0), (0, 9, 9, 0), (0, 3, 3, 3)]


@pytest.mark.parametrize("depth", range(5))
def test_a_tree_held_as_an_array_is_like_any_other(depth):
    codes = np.random.default_rng(depth).integers(0, 2, 2**depth - 1)
    levels = [["ab"[c] for c in codes[2**t - 1 : 2 ** (t + 1) - 1]] for t in range(depth)]
    z, listed = Tree(levels), partial(listed_tree, codes, "ab".__getitem__)
    assert listed() == z and hash(listed()) == hash(z) and repr(listed()) == repr(z)
    assert pickle.loads(pickle.dumps(listed())) is z
    assert Tree.join("c", listed(), listed()) is Tree.join("c", z, z)
    assert not hasattr(listed(), "leaves")


def test_a_deferred_mistake_tree_is_built_once_and_then_is_that_tree():
    tree = tt.MistakeTree("x", {0: None, 1: tt.MistakeTree("y", {0: None, 2: None})})
    unbuilt = [tree]
    deferred = deferred_tree(unbuilt.pop)
    assert not hasattr(deferred, "root") and unbuilt
    assert (deferred, hash(deferred), repr(deferred)) == (tree, hash(tree), repr(tree))
    assert pickle.loads(pickle.dumps(deferred_tree(lambda: tree))) == tree
    assert tt.MistakeTree("z", {0: deferred_tree(lambda: tree)}).depth == 3
