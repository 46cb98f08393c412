"""Typeset arithmetic as a mathematician reads it, written out as fully bracketed text."""

import re

TOKEN = re.compile(r"\\(?:left|right)(?:\\[a-z]+|.)|\\[A-Za-z]+|\d+|\S")
FENCES = {
    r"\left(": "",
    "{": "",
    r"\left\lfloor": "floor",
    r"\left\lceil": "ceil",
    r"\left|": "abs",
}
ENDS = ("+", "-", "}", ",", r"\bmod", r"\right", "end")


def read(latex):
    tokens = ["end", *reversed(TOKEN.findall(latex))]

    def took(token):
        return tokens[-1] == token and tokens.pop()

    def total():
        text = "-" + product() if took("-") else product()
        while tokens[-1] in ("+", "-"):
            text += tokens.pop() + ("-" if took("-") else "") + product()
        return f"({text})"

    def product():
        text = factor()
        while not tokens[-1].startswith(ENDS):
            if text.isdigit() and tokens[-1] == r"\frac":
                text = f"({text} + {factor()})"  # a mixed number
            else:
                took(r"\cdot")
                text += "*" + factor()
        return f"(({text}) % {product()})" if took(r"\bmod") else f"({text})"

    def factor():
        text = atom()
        while tokens[-1] in ("^", "!"):
            text = f"factorial({text})" if tokens.pop() == "!" else f"({text}^{atom()})"
        return text

    def atom():
        token = tokens.pop()
        if token in FENCES:
            parts = [total()]
            while took(","):
                parts.append(total())
            assert tokens.pop().startswith(("}", r"\right"))
            return f"{FENCES[token]}({', '.join(parts)})"
        if token == r"\frac":
            return f"({atom()} / {atom()})"
        if token == r"\binom":
            return f"binomial({atom()}, {atom()})"
        if token in (r"\sqrt", r"\log", r"\max"):
            return token[1:] + atom()
        if token == r"\sum":
            _, _, variable, _ = (tokens.pop() for _ in range(4))
            first, _, _, last = total(), took("}"), took("^"), atom()
            return f"Sum({product()}, ({variable}, {first}, {last}))"
        assert token.isalnum(), f"{token} in {latex}"
        return token

    text = total()
    assert tokens == ["end"], latex
    return text
