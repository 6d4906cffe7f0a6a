"""Find, type and measure solar radio bursts in e-CALLISTO spectrograms."""

from burstwatch.core.bursts import Burst, Bursts
from burstwatch.core.errors import BurstwatchError, FileError
from burstwatch.core.spectrogram import Location, Receiver, Spectrogram
from burstwatch.io.tables import write_table
from burstwatch.pipeline.api import detect, plot, read

__all__ = [
    "Burst",
    "Bursts",
    "BurstwatchError",
    "FileError",
    "Location",
    "Receiver",
    "Spectrogram",
    "detect",
    "plot",
    "read",
    "write_table",
]
