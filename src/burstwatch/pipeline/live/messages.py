"""What an alert says."""

import hashlib
import io
import re

from burstwatch.catalog.database import Catalog
from burstwatch.catalog.events import members_of
from burstwatch.catalog.outbox import Alert
from burstwatch.core.bursts import Burst
from burstwatch.core.clock import iso, to_datetime
from burstwatch.core.events import Event
from burstwatch.pipeline.shock import Shock, representative, strip_around
from burstwatch.pipeline.stored import brightest_first, shocks_of, strips_of
from burstwatch.plots.spectrogram import draw_strips

FORMAT = {"format_version": 1}
SPEEDS = "speed_km_s", "speed_low_km_s", "speed_high_km_s", "density_model"
PLOT_DPI = 110


def event_alert(catalog: Catalog, event: Event, with_plot: bool) -> Alert:
    members = members_of(catalog, event)
    shock = representative(shocks_of(catalog, members)) if event.type == "II" and members else None
    band = f"{event.freq_low_mhz:.0f}-{event.freq_high_mhz:.0f} MHz"
    lines = [
        f"Type {event.type} from {event.start:%F %T} to {event.end:%T} UTC, {band}, score {event.score:.2f}",
        f"Seen by {', '.join(map(_plain, event.stations))}",
        *([f"Shock: {shock.caption}"] if shock else []),
        f"Alert {event.id}",
    ]
    message = {
        **FORMAT,
        "id": event.id,
        "kind": "event",
        "type": event.type,
        "start": iso(event.start),
        "end": iso(event.end),
        "freq_low_mhz": event.freq_low_mhz,
        "freq_high_mhz": event.freq_high_mhz,
        "stations": event.stations,
        "score": event.score,
        **{name: shock and shock.summary()[name] for name in SPEEDS},
        "title": f"Solar radio burst: Type {event.type} at {event.start:%F %R} UTC",
        "text": "\n".join(lines),
    }
    return Alert(message, _plot(catalog, brightest_first(members)[0], shock) if with_plot and members else None)


def silence_alert(station: str, last: float) -> Alert:
    moment = to_datetime(last)
    name = f"{moment:%Y%m%dT%H%M%S}-silent-{hashlib.sha256(station.encode()).hexdigest()[:8]}"
    title = f"Station {_plain(station)} has fallen silent"
    text = f"No data from {_plain(station)} since {moment:%F %R} UTC, when it should be recording.\nAlert {name}"
    details = {"id": name, "kind": "silence", "stations": [station], "last_data": iso(moment)}
    return Alert({**FORMAT, **details, "title": title, "text": text})


def _plot(catalog: Catalog, brightest: Burst, shock: Shock | None) -> bytes | None:
    burst = shock.burst if shock and shock.fit else brightest
    if not (strip := strip_around(burst, strips_of(catalog, burst))):
        return None
    figure = shock.draw(strip) if shock and shock.fit else draw_strips([strip], [burst])
    figure.savefig(picture := io.BytesIO(), format="png", dpi=PLOT_DPI)
    return picture.getvalue()


def _plain(name: str) -> str:
    """A header's text must not become markup, a link or a mention in a chat."""
    return re.sub(r"[^\w +-]", "?", name)
