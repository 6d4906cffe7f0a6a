"""Errors that are the input's fault, and are shown to users without a traceback."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from os import PathLike
from typing import Any, Protocol


class BurstwatchError(Exception):
    """A request that cannot be carried out. The message says why."""


class FileError(BurstwatchError):
    """A file that cannot be used."""

    def __init__(self, path: str | PathLike[str], cause: str) -> None:
        super().__init__(path, cause)
        self.path = path
        self.cause = cause

    def __str__(self) -> str:
        return f"{self.path}: {self.cause}"


class Invalid(Protocol):
    """As pydantic reports it."""

    def errors(self) -> Sequence[Any]: ...


def describe(error: Invalid) -> str:
    """The first fault, on one line."""
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"]))
    value = f" (got {fault['input']!r})" if isinstance(fault["input"], str | int | float) and place else ""
    return f"{place}{': ' * bool(place)}{fault['msg'].removeprefix('Value error, ')}{value}"


@contextmanager
def extra(name: str) -> Iterator[None]:
    """Round the imports of what only an optional part of the install brings."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BurstwatchError(f'this needs {error.name}: run pip install ".[{name}]" in the checkout') from error
