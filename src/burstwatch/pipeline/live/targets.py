"""Where alerts go. An address may hold a secret, so nothing made from it but its scheme is shown or stored."""

import hashlib
import logging
from abc import ABC, abstractmethod
from pathlib import Path
from tempfile import TemporaryDirectory

import apprise
import httpx

from burstwatch.catalog.outbox import Alert
from burstwatch.core.errors import BurstwatchError

TIMEOUT_S = 10

# Both libraries write addresses into their logs.
for name in "apprise", "httpx", "httpcore", "urllib3":
    logging.getLogger(name).propagate = False
    logging.getLogger(name).addHandler(logging.NullHandler())


class Undelivered(Exception):
    """The message is free of the address."""


class Target(ABC):
    """`id` stands for the address in the catalog. It is a slow hash, so that a password in it cannot be guessed."""

    def __init__(self, url: str, label: str) -> None:
        self.id, self.label = hashlib.scrypt(url.encode(), salt=b"burstwatch", n=2**14, r=8, p=1).hex()[:24], label

    @abstractmethod
    def send(self, alert: Alert) -> None:
        """Raises `Undelivered`."""


class Webhook(Target):
    def __init__(self, url: str, label: str) -> None:
        super().__init__(url, label)
        self._url = httpx.URL(url)
        if not self._url.host:
            raise httpx.InvalidURL("no host")

    def send(self, alert: Alert) -> None:
        try:
            headers = {"Idempotency-Key": alert.id, "User-Agent": "burstwatch"}
            with httpx.stream("POST", self._url, json=alert.message, headers=headers, timeout=TIMEOUT_S) as response:
                if not response.is_success:
                    raise Undelivered(f"HTTP {response.status_code}")
        except httpx.HTTPError as error:
            raise Undelivered(type(error).__name__) from None


class AppriseTarget(Target):
    def __init__(self, url: str, label: str) -> None:
        super().__init__(url, label)
        self._service = apprise.Apprise()
        if not self._service.add([url]):
            raise ValueError("unknown service")

    def send(self, alert: Alert) -> None:
        with TemporaryDirectory() as folder:
            plots = [Path(folder, f"{alert.id}.png")] if alert.plot else []
            for plot in plots:
                plot.write_bytes(alert.plot or b"")
            title, text, form = alert.message["title"], alert.message["text"], apprise.NotifyFormat.TEXT
            if not self._service.notify(text, title, body_format=form, attach=list(map(str, plots)) or None):
                raise Undelivered("the service did not take it")


def open_target(url: str, number: int) -> Target:
    """`number` is its place among the addresses, by which messages name it."""
    scheme = url.partition("://")[0].lower() if "://" in url else "no scheme"
    label = f"address {number} ({scheme[:12]})"
    try:
        return (Webhook if scheme in ("http", "https") else AppriseTarget)(url, label)
    except (ValueError, httpx.InvalidURL):
        raise BurstwatchError(f"--notify {label} is neither a webhook nor an address that Apprise knows") from None
