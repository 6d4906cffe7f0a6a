"""The page in a real Chromium."""

import os
import re
import shutil
from pathlib import Path

import httpx
import numpy as np
import pytest
from builders import run, station_files
from playwright.sync_api import expect, sync_playwright

from burstwatch.analysis.corona import DensityModel
from burstwatch.datasets.simulate.shock import Shock

QUIET = "--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    if not (program := os.environ.get("BURSTWATCH_CHROMIUM") or shutil.which("chromium")):
        pytest.skip("chromium is not on the PATH, and BURSTWATCH_CHROMIUM is not set")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture
def page(browser):
    with browser.new_context(viewport={"width": 1366, "height": 768}) as context:
        page, faults = context.new_page(), []
        page.on("pageerror", lambda error: faults.append(error))
        page.on(
            "request",
            lambda sent: "//127.0.0.1:" in sent.url or sent.url.startswith("data:") or faults.append(sent.url),
        )
        yield page
        assert faults == []


def open_type(page, kind):
    page.locator("#events tbody tr", has=page.get_by_text(kind, exact=True)).first.click()
    expect(page.locator("#title .type")).to_have_text(kind)
    expect(page.locator(".panel").first).to_have_attribute("data-loaded", "")


def place(page, time, mhz):
    """Where a time and a frequency are on the first panel."""
    script = """(node, [time, mhz]) => {
        const { x, y } = node.getBoundingClientRect();
        return [x + node.panel.toX(time), y + node.panel.toY(mhz)];
    }"""
    return page.locator(".panel").first.evaluate(script, [time, mhz])


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)
    page.mouse.up()


def export(page, label):
    with page.expect_download() as download:
        page.get_by_label("Export").select_option(label=label)
    return Path(download.value.path()).read_text()


def test_from_upload_through_review_to_export(page, serve, hour, hour_files, tmp_path):
    page.goto(serve(tmp_path / "new.db"))
    expect(page.locator("#empty")).to_be_visible()
    page.locator("#file-input").set_input_files(hour_files)
    expect(page.locator("#summary")).to_have_text("5 bursts")
    rows, said = page.locator("#events tbody tr"), page.locator("#messages")
    expect(rows).to_have_count(5)

    open_type(page, "IV")
    page.keyboard.press("r")
    expect(page.locator("#title .type")).to_have_text("II")
    expect(page.locator("#shock-text")).to_contain_text("km/s")
    page.keyboard.press("r")
    expect(rows.nth(1)).to_have_attribute("data-verdict", "rejected")
    page.keyboard.press("u")
    expect(rows.nth(1)).to_have_attribute("data-verdict", "")
    expect(page.locator("#title .type")).to_have_text("II")
    page.keyboard.press("a")
    open_type(page, "III")
    page.keyboard.press("5")
    expect(page.locator("#verdict")).to_have_text("accepted")

    open_type(page, "IV")
    page.keyboard.press("d")
    page.get_by_label("Type to draw").select_option("I")
    at = hour.spectrogram.seconds[0] + 2430
    drag(page, place(page, at, 150), place(page, at + 360, 100))
    expect(said).to_contain_text("Type I drawn")
    expect(rows).to_have_count(6)

    lines = [line.split("\t")[1:3] for line in export(page, "Monthly list").splitlines() if line.startswith("2025")]
    assert (lines[0], lines[-1]) == (["10:03-10:03", "V"], ["10:40-10:46", "I"])
    assert [kind for _, kind in lines[3:]] == ["II", "I"]


def test_readout_zoom_box_and_lane(page, serve, catalog, hour):
    page.goto(url := serve(catalog))
    open_type(page, "II")
    expect(page.locator("#shock-text")).to_contain_text("km/s")
    expect(page.locator(".panel", has_text="LATE")).to_contain_text(re.compile(r"clock 1[45]\d s fast"))
    onset = hour.spectrogram.seconds[0] + 1400 + page.locator(".panel").first.evaluate("node => node.panel.offset_s")
    page.mouse.move(*place(page, onset + 105, 100))
    expect(page.locator("#readout")).to_contain_text(re.compile(r"10:25:0\d UTC · (99|10[01])\.\d MHz"))
    before = place(page, onset, 100)
    page.keyboard.press("+")
    assert place(page, onset, 100)[0] < before[0]
    page.keyboard.press("0")

    page.keyboard.press("l")
    times = np.array([60, 200, 350, 500])
    for time, mhz in zip(onset + times, Shock(1200, 75, 720, DensityModel("newkirk", 2)).lane(times), strict=True):
        page.mouse.click(*place(page, time, 2 * mhz))
    page.get_by_label("Lane", exact=True).select_option("harmonic")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("#shock-text")).to_contain_text("traced by a reviewer")
    assert httpx.get(f"{url}api/events?type=II").json()[0]["speed_km_s"] == pytest.approx(1200, rel=0.04)

    def boxes():
        return page.locator(".panel").first.evaluate("node => node.panel.boxes.filter((box) => box.type === 'II')")

    (box,) = boxes()
    drag(page, place(page, box["start"], 80), place(page, box["start"] + 100, 80))
    expect(page.locator("#messages")).to_contain_text("Box changed")
    page.reload()
    expect(page.locator("#shock-text")).to_contain_text("traced by a reviewer")
    assert boxes()[0]["start"] == pytest.approx(box["start"] + 100, abs=3)


def test_live_updates_filters_and_names_as_text(page, serve, catalog, hour, tmp_path):
    name = "<img src=x onerror=alert(1)>"
    page.goto(serve(catalog))
    expect(page.locator("#events tbody tr")).to_have_count(5)
    expect(page.locator("#events tbody tr").first).to_have_attribute("aria-selected", "true")
    run("scan", *station_files(hour, tmp_path / "more", name, (47, 8), 86400), "--catalog", catalog)
    expect(page.locator("#events tbody tr")).to_have_count(10)
    page.get_by_label("Station", exact=True).hover()
    page.get_by_label("Station", exact=True).select_option(name)
    page.get_by_role("group", name="Types").get_by_text("II", exact=True).click()
    expect(page.locator("#events tbody tr")).to_have_count(1)
    expect(page.locator(".panel h2")).to_contain_text(name)
    for day, shown in ("2030-01-01", "#empty"), ("", "#viewer"):
        page.get_by_label("From").fill(day)
        expect(page.locator(shown)).to_be_visible()
    page.get_by_role("link", name="Stations").click()
    expect(page.locator("#health tbody tr")).to_have_count(4)
    expect(page.locator("#health")).to_contain_text(name)
    assert page.locator("main img").count() == 0


def test_a_dropped_file_that_is_no_fits_is_named(page, serve, catalog):
    page.goto(serve(catalog, "--token", "a-token-of-some-length"))
    page.get_by_label("token").fill("a-token-of-some-length")
    page.keyboard.press("Enter")
    expect(page.locator("#events tbody tr")).to_have_count(5)
    files = page.evaluate_handle("const d = new DataTransfer(); d.items.add(new File(['hello'], 'notes.txt')); d")
    page.dispatch_event("body", "drop", {"dataTransfer": files})
    expect(page.locator("#messages .error")).to_have_text("notes.txt: not a FITS file")
