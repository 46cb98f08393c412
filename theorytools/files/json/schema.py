"""What the writer and the reader of the JSON format agree on. docs/formats.md describes it."""

NAME = "theorytools"
VERSION = 2

MAX_NESTING = 100
MEMORY_PER_CHARACTER = 8
MEMORY_PER_MEMBER = 1000
LARGEST_EXPONENT = 10**6
LARGEST_PLAIN_INTEGER = 2**53
"""Past this, other readers of JSON round."""

DIGITS = "0123456789*"
"""A row of a class with at most ten labels is a string of these. The last is code -1."""

OPERATORS = {
    *("Add", "Mul", "Pow", "Abs", "Max", "Min", "binomial", "ceiling", "exp", "floor", "log"),
    *("Piecewise", "ExprCondPair", "And", "Or", "Not", "Equality", "Unequality"),
    *("GreaterThan", "LessThan", "StrictGreaterThan", "StrictLessThan"),
}
CONSTANTS = {
    "BooleanFalse": "false",
    "BooleanTrue": "true",
    "Exp1": "E",
    "Infinity": "Infinity",
    "NegativeInfinity": "NegativeInfinity",
    "Pi": "Pi",
}
"""The parts of sympy that a symbolic value may use."""
