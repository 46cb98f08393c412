"""What a reader can be told about a file."""

from collections.abc import Sequence
from dataclasses import dataclass

from ..core.errors import brief
from ..core.labels import Label
from ..core.numbers import whole_number


@dataclass(frozen=True)
class Options:
    """The keywords of ``load``. None means "as the file shows, or else ask"."""

    format: str | None = None
    header: bool | None = None
    row_names: bool | None = None
    drop_columns: Sequence[int | str] = ()
    skip_lines: int = 0
    delimiter: str | None = None
    decimal: str | None = None
    missing: Label = None
    labels: Sequence[Label] | None = None
    closed: bool = True
    sheet: str | None = None
    encoding: str = "utf-8-sig"
    comments: bool | None = None

    def __post_init__(self) -> None:
        whole_number(self.skip_lines, "skip_lines")
        for name in ("header", "row_names", "comments"):
            if not isinstance(value := getattr(self, name), bool | None):
                raise TypeError(f"{name} is {brief(value)}; give True or False")
        if self.decimal not in (None, ".", ","):
            raise ValueError(f"decimal is {brief(self.decimal)}; give '.' or ','")
        if self.delimiter is not None and (len(self.delimiter) != 1 or self.delimiter in '"\r\n'):
            raise ValueError(f"delimiter is {brief(self.delimiter)}; give one character, like ';'")
