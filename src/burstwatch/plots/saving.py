"""Writes figures."""

from pathlib import Path

from matplotlib.backend_bases import FigureCanvasBase
from matplotlib.figure import Figure

from burstwatch.core.errors import FileError
from burstwatch.io.atomic import atomic_path


def save_figure(figure: Figure, path: Path) -> None:
    if path.suffix.lower().lstrip(".") not in FigureCanvasBase.get_supported_filetypes():
        raise FileError(path, "unknown picture format; end the name in .png, .pdf or .svg")
    with atomic_path(path) as scratch:
        figure.savefig(scratch)
