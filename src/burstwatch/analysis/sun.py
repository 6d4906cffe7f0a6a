"""Where the Sun stands at a station."""

from math import asin, atan2, cos, degrees, radians, sin

from burstwatch.core.spectrogram import Location

J2000_SECONDS = 946_728_000


def sun_elevation(location: Location, seconds: float) -> float:
    """Degrees above the geometric horizon, at seconds since 1970.

    The Astronomical Almanac's low-precision formulas. They agree with astropy to 0.02 degrees, and need neither its
    half second of start-up nor its downloaded tables of the Earth's rotation.
    """
    days = (seconds - J2000_SECONDS) / 86400
    anomaly = radians(357.528 + 0.9856003 * days)
    longitude = radians(280.460 + 0.9856474 * days + 1.915 * sin(anomaly) + 0.020 * sin(2 * anomaly))
    obliquity = radians(23.439 - 4e-7 * days)
    right_ascension = atan2(cos(obliquity) * sin(longitude), cos(longitude))
    declination = asin(sin(obliquity) * sin(longitude))
    hour_angle = radians(280.46061837 + 360.98564736629 * days + location.longitude) - right_ascension
    latitude = radians(location.latitude)
    return degrees(asin(sin(latitude) * sin(declination) + cos(latitude) * cos(declination) * cos(hour_angle)))
