"""Errors that are the input's fault, and are shown to users without a traceback."""

from os import PathLike

from pydantic import ValidationError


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


def describe(error: ValidationError) -> str:
    """The first fault, on one line."""
    fault = error.errors()[0]
    place = ".".join(map(str, fault["loc"]))
    value = f" (got {fault['input']!r})" if isinstance(fault["input"], str | int | float) and place else ""
    return f"{place}{': ' * bool(place)}{fault['msg'].removeprefix('Value error, ')}{value}"
