"""The error that a user's mistake raises, and the phrases that such messages share."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches


class InputError(ValueError):
    """Something that the user can put right. Shown as one line, without a traceback."""

    file: str | None = None

    def about(self, file: object) -> "InputError":
        """Mark it as naming its file already."""
        self.file = str(file)
        return self


@contextmanager
def naming(file: object) -> Iterator[None]:
    """Put a file's name before any mistake that does not name one yet."""
    try:
        yield
    except InputError as error:
        raise (error if error.file else InputError(f"{file}: {error}").about(file)) from None


def first_few(items: Iterable[object], shown: int = 5) -> str:
    """``14, 90, 212``, cut short where there are many."""
    names = [str(item) for item in items]
    return ", ".join(names[:shown]) + (", …" if len(names) > shown else "")


def counted(number: int, noun: str) -> str:
    """``1 row``, ``3,194 rows``."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def did_you_mean(name: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or nothing if none is near."""
    by_lower_case = {option.lower(): option for option in known}
    nearest = get_close_matches(name.lower(), by_lower_case, n=1)
    return f' Did you mean "{by_lower_case[nearest[0]]}"?' if nearest else ""


def require_positive(*, or_zero: bool = False, **parameters: float) -> None:
    for name, value in parameters.items():
        if not (0 < value < float("inf") or (or_zero and value == 0)):
            raise InputError(f"{name} must be above 0{', or 0' * or_zero}, not {value}.")
