"""Electron density models of the corona, which tie a plasma frequency to a height."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

SOLAR_RADIUS_KM = 695_700.0
MHZ_PER_ROOT_DENSITY = 8.98e-3
_RADII = np.geomspace(256, 0.5, 4501)


@dataclass(frozen=True)
class DensityModel:
    """Newkirk (1961), Saito et al. (1977) or Leblanc et al. (1998), multiplied by `fold`."""

    name: Literal["newkirk", "saito", "leblanc"] = "newkirk"
    fold: float = 1.0

    def __str__(self) -> str:
        return f"{self.name.capitalize()} x {self.fold:g}"

    def density(self, radius: ArrayLike) -> np.ndarray:
        """Electrons per cm^3, at solar radii from the Sun's centre."""
        r = np.asarray(radius, float)
        match self.name:
            case "newkirk":
                return self.fold * 4.2e4 * 10 ** (4.32 / r)
            case "saito":
                return self.fold * (1.36e6 * r**-2.14 + 1.68e8 * r**-6.13)
            case "leblanc":
                return self.fold * (3.3e5 * r**-2 + 4.1e6 * r**-4 + 8.0e7 * r**-6)

    def frequency(self, radius: ArrayLike) -> np.ndarray:
        """The plasma frequency in MHz: 8.98e-3 sqrt(density)."""
        return MHZ_PER_ROOT_DENSITY * np.sqrt(self.density(radius))

    def radii(self, frequencies: ArrayLike, lowest: float = 1) -> np.ndarray:
        """Where the plasma frequency is this many MHz; NaN if that is under `lowest`, the photosphere, or nowhere."""
        radii = np.interp(np.asarray(frequencies, float), self.frequency(_RADII), _RADII, left=np.nan, right=np.nan)
        return np.where(radii >= lowest, radii, np.nan)

    def radius(self, frequency: float) -> float:
        return float(self.radii(frequency))
