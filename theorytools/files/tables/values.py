"""The labels that the cells of a table stand for. What one cell means may depend on the others."""

import re
from collections.abc import Callable
from typing import NoReturn

from ...core.labels import STAR, Label, dash_is_missing, label_set
from ..options import Options
from . import cells
from .cells import Kind

Refuse = Callable[[list[str], str], NoReturn]
"""Raises an error about the first cell with one of these texts. The complaint may have the
placeholders ``{line}`` and ``{column}``."""

DIGITS_OR_NUMBER = (
    "which may be one number or a value per digit; give format='table' or format='bits'"
)
_SEVERAL_NUMBERS = re.compile(r"\W*\d[\d.]*(?:[^\w.]+\d[\d.]*)+\W*")


def given_label(label: Label) -> Label:
    """A label that came as an option, where text is read as in a cell."""
    return cells.value(cells.tidy(label)) if isinstance(label, str) else label


def read_values(texts: list[str], options: Options, delimiter: str, refuse: Refuse) -> list[Label]:
    """The label or ``STAR`` for each of the distinct texts of a table."""
    declared = list(map(given_label, options.labels or ()))
    of_kind: dict[Kind, list[str]] = {kind: [] for kind in Kind}
    for text in texts:
        of_kind[Kind.WORD if text in declared else cells.kind(text)].append(text)
    numerals = of_kind[Kind.VALUE]
    gaps = of_kind[Kind.BLANK] + of_kind[Kind.MISSING]
    if dash_is_missing(texts, declared):
        gaps.append("-")
    if of_kind[Kind.BROKEN]:
        refuse(of_kind[Kind.BROKEN], "which is not a value; write a finite number, or *")
    if options.labels is None:
        unmarked = [word for word in of_kind[Kind.WORD] if not word.startswith("'")]
        _check_words(unmarked, [text for text in numerals if text not in ("*", *gaps)], refuse)
    if gaps and options.missing is None:
        refuse(
            gaps,
            "so a value is missing; say what it stands for, as in missing='*' (undefined) or "
            "missing=0; for an empty corner above names, give header=True and row_names=True",
        )
    check_numerals(numerals, options, delimiter, refuse)
    values = []
    for text in texts:
        try:
            values.append(given_label(options.missing) if text in gaps else cells.value(text))
        except ValueError as error:
            refuse([text], f"which is not a number: {error}".replace("{", "{{").replace("}", "}}"))
    if options.labels is not None:
        allowed = {*label_set(declared), STAR}
        if strays := [text for text, y in zip(texts, values) if y not in allowed]:
            refuse(strays, "which is not a declared label; add it to labels=")
    return values


def _check_words(words: list[str], numerals: list[str], refuse: Refuse) -> None:
    """Refuse words that are more likely slips, or badly cut lines, than labels."""
    if packed := list(filter(_SEVERAL_NUMBERS.fullmatch, words)):
        refuse(packed, "which looks like several values; say what parts them with delimiter=")
    if unbalanced := list(filter(_has_lone_bracket, words)):
        refuse(
            unbalanced,
            "with half a pair of brackets; give a matrix in brackets alone, with skip_lines= for "
            "a title; for sets give format='sets'; or list every label with labels=",
        )
    if words and any(not text.isalpha() for text in numerals):
        refuse(
            words,
            "among numbers; correct it, or list every label with labels=; for a column of "
            "notes give drop_columns={column}; for names, header=True or row_names=True; for "
            "a title, skip_lines={line}",
        )
    if words and numerals:
        refuse(words, "among truth values; correct it, or list every label with labels=")
    spellings: dict[str, str] = {}
    for word in words:
        if spellings.setdefault(word.casefold(), word) != word:
            refuse(
                [word, spellings[word.casefold()]],
                "which is also written in another case; correct it, or list both with labels=",
            )


def _has_lone_bracket(word: str) -> bool:
    # An interval such as "[0, 1)" is a whole label, so the kinds of bracket are not told apart.
    unbalanced = sum(map(word.count, "([{")) != sum(map(word.count, ")]}"))
    return unbalanced and any(map(str.isalnum, word))


def check_numerals(numerals: list[str], options: Options, delimiter: str, refuse: Refuse) -> None:
    """Refuse numbers that have two readings: ``012``, ``1,000``, or both decimal marks."""
    padded = list(filter(cells.LEADING_ZERO.fullmatch, numerals))
    if padded and options.format in (None, "xlsx"):
        refuse(padded, DIGITS_OR_NUMBER)
    marked = {mark: [text for text in numerals if mark in text] for mark in ".,"}
    for mark, other in (".,", ",."):
        if not marked[mark] or options.decimal == mark:
            continue
        if options.decimal is not None or len(marked[mark]) <= len(marked[other]):
            refuse(
                marked[mark],
                f"but the decimal mark is '{other}'; use one mark, and do not group digits",
            )
        # Semicolons come from the locales where a point parts thousands.
        doubtful = mark == "," or delimiter == ";"
        if doubtful and all(map(cells.GROUPED.fullmatch, marked[mark])):
            refuse(
                marked[mark],
                f"where '{mark}' may part thousands; remove it, or give decimal='{mark}'",
            )
