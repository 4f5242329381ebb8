"""Options that several commands share."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal, cast

from cyclopts import Group, Parameter

from fourfold.errors import StudyError

if TYPE_CHECKING:
    from fourfold.runs.options import Reading

Known = Annotated[
    tuple[str, ...],
    Parameter(help='Something you already know, such as "BMI raises Diabetes(yes)". May be repeated.'),
]
Out = Annotated[Path | None, Parameter(help="The folder to save in. By default, fourfold-NAME here.")]
OtherData = Annotated[Path | None, Parameter(help="A table to use in place of the study's.")]
Threads = Annotated[int | None, Parameter(help="How many cores to use. By default, all.")]
Scheduler = Annotated[str | None, Parameter(help="The address of a Dask scheduler to search on.")]


def _check_export(_: object, file: Path | None) -> None:
    from fourfold.runs.exports import check_free, writer_for

    if file:
        writer_for(file)
        check_free(file.expanduser())


ExportFile = Annotated[Path, Parameter(validator=_check_export)]
Export = Annotated[
    Path | None,
    Parameter(help="Write all the rules to a .csv, .xlsx, .json or .parquet file.", validator=_check_export),
]


@Parameter(name="*", group=Group("Reading the table", sort_key=1))
@dataclass(frozen=True, kw_only=True)
class ReadingOptions:
    na: Annotated[tuple[str, ...], Parameter(allow_leading_hyphen=True)] = ()
    """A value that stands for a gap, such as unknown or -99, or Age=99 for one column. May be repeated."""
    order: tuple[str, ...] = ()
    """A column's categories from low to high, as in "Size=small,medium,large". May be repeated."""
    kind: tuple[str, ...] = ()
    """How to read a column, as in "Zip=text": number, date, text or verbatim. May be repeated."""
    where: str | None = None
    """Use only the rows that meet this SQL condition, such as "Age >= 40"."""
    sheet: str | None = None
    """The name or number of a workbook's sheet."""
    separator: str | None = None
    """The character between cells."""
    encoding: str | None = None
    """The text's encoding, such as utf-8 or cp1250."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark."""
    header_row: int | None = None
    """The row that holds the columns' names, from 1, or 0 if there is none."""
    footer_rows: int | None = None
    """How many rows at the end are not data, such as a row of totals."""
    day_first: Annotated[bool | None, Parameter(negative="--month-first")] = None
    """Whether 01/02/2020 is in February or in January."""
    ragged: Literal["error", "pad", "skip"] | None = None
    """What to do with rows that have too few or too many cells."""
    duplicates: Literal["error", "number"] | None = None
    """What to do with columns of the same name."""

    def keywords(self) -> "Reading":
        given = {key: value for key, value in asdict(self).items() if value not in (None, ())}
        if orders := _by_column("--order", given.pop("order", ()), "Size=small,medium,large"):
            given["order"] = {
                name: [part.strip() for part in text.split(",")] for name, text in orders.items()
            }
        if kinds := _by_column("--kind", given.pop("kind", ()), "Zip=text"):
            given["kinds"] = kinds
        return cast("Reading", given)


AS_IT_IS = ReadingOptions()


def _by_column(option: str, settings: tuple[str, ...], example: str) -> dict[str, str]:
    for setting in settings:
        if "=" not in setting:
            raise StudyError(f'{option} takes a column, "=" and a value, as in "{example}", not {setting!r}.')
    return {name.strip(): value.strip() for name, value in (setting.split("=", 1) for setting in settings)}
