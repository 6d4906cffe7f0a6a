"""Small text files, with their faults turned into errors that name them."""

from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ValidationError

from burstwatch.core.errors import FileError, describe
from burstwatch.io.atomic import atomic_path

Document = TypeVar("Document", bound=BaseModel)


def read_text(path: Path) -> str:
    try:
        return path.read_text("utf-8-sig")
    except OSError as error:
        raise FileError(path, f"cannot be read: {error.strerror}") from error
    except UnicodeDecodeError as error:
        raise FileError(path, "not UTF-8 text; save it as UTF-8") from error


def read_lines(path: Path) -> list[str]:
    """Stripped, and without the empty ones."""
    return [line.strip() for line in read_text(path).splitlines() if line.strip()]


def read_json(path: Path, model: type[Document]) -> Document:
    try:
        return model.model_validate_json(read_text(path))
    except ValidationError as error:
        raise FileError(path, describe(error)) from error


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as scratch:
        scratch.write_text(text, "utf-8", newline="")
