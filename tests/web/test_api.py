import json
import socket

import httpx
import numpy as np
from builders import dump, run

from burstwatch.web.guard import MAX_UPLOAD_BYTES

TOKEN = "a-token-of-some-length"


def listed(api, **parameters):
    return api.get("events", params=parameters).raise_for_status().json()


def test_filters_and_orders(api):
    assert [event["type"] for event in listed(api, type=["II", "IV"], station="LATE")] == ["IV", "II"]
    assert [event["type"] for event in listed(api, order="oldest", **{"from": "2025-06-21T10:20"})] == ["II", "IV"]
    assert listed(api, station="x' OR '1'='1") == listed(api, to="2025-06-20") == []
    first, *rest = listed(api, order="uncertain", min_score=0)
    assert all(first["score"] <= event["score"] for event in rest)
    api.post(f"events/{first['id']}/verdict", json={"verdict": "rejected"})
    assert listed(api, order="uncertain") == rest
    for wrong in {"from": "soon"}, {"type": "VIII"}, {"limit": 10**6}:
        assert isinstance(api.get("events", params=wrong).json()["detail"], str)
    assert "/api/events/{name}/verdict" in api.get("openapi.json").json()["paths"]


def test_the_spectrogram_is_brightest_at_the_bursts_peak(api):
    (event,) = listed(api, type="II")
    burst = api.get(f"events/{event['id']}").json()["bursts"][0]
    span = {name: burst[name] for name in ("station", "receiver", "start", "end")}
    response = api.get("spectrogram", params=span)
    axes = json.loads(response.headers["X-Raster"])
    db = (np.frombuffer(response.content, np.uint8).reshape(axes["rows"], axes["columns"]) - 1) / 6 - 2
    assert burst["peak_db"] - 1 < db.max() < 40
    assert api.get("spectrogram", params=span | {"station": "../../etc/passwd"}).status_code == 404
    assert api.get("spectrogram", params=span | {"end": "2030-01-01T00:00"}).status_code == 422


def test_a_box_outside_the_data_is_refused(api):
    box = {"station": "ALPS", "receiver": "01", "type": "III", "start": "2025-06-21T10:55", "end": "2025-06-21T10:56"}
    assert api.post("boxes", json={"now": box | {"freq_low_mhz": 400, "freq_high_mhz": 500}}).status_code == 422
    assert api.post("boxes", json={"was": box | {"freq_low_mhz": 40, "freq_high_mhz": 50}}).status_code == 404


def test_notes_stay_text_in_spreadsheets(api):
    api.post(f"events/{listed(api)[0]['id']}/verdict", json={"note": "=1+1"})
    assert ",'=1+1," in api.get("export/events.csv").text


def test_other_sites_cannot_write_or_read(api, catalog):
    before, address = dump(catalog), f"events/{listed(api)[0]['id']}/verdict"
    for origin in "https://other.example", "null", "http://127.0.0.1:1":
        assert api.post(address, json={"verdict": "rejected"}, headers={"Origin": origin}).status_code == 403
    assert api.get("events", headers={"Host": "other.example"}).status_code == 403
    assert "frame-ancestors 'none'" in api.get("events").headers["Content-Security-Policy"]
    assert dump(catalog) == before


def test_no_file_outside_is_served_or_written(api, catalog, hour_files):
    for address in "../..%2fapp.py", "../%2e%2e/app.py", "export/..%2fc.db", "../c.db":
        assert api.get(address).status_code in (404, 422)
    api.post("files", params={"name": "../../out.fit.gz"}, content=hour_files[0].read_bytes()).raise_for_status()
    assert [path.parent.parent.name for path in catalog.parent.rglob("out.fit.gz")] == ["c-uploads"]


def test_bad_uploads_are_named_and_not_kept(api, catalog):
    response = api.post("files", params={"name": "notes.fit"}, content=b"hello")
    assert (response.status_code, response.json()["detail"]) == (422, "notes.fit: not a FITS file")
    assert list(catalog.parent.glob("c-uploads/*")) == []
    assert api.post("files", params={"name": "a.fit"}, content=iter([b"x"])).status_code == 411
    with socket.create_connection((api.base_url.host, api.base_url.port)) as connection:
        connection.sendall(
            b"POST /api/files?name=a HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n" % (MAX_UPLOAD_BYTES + 1)
        )
        assert connection.recv(100).startswith(b"HTTP/1.1 413")


def test_any_other_address_needs_a_token(serve, catalog):
    refused = run("serve", "--catalog", catalog, "--host", "0.0.0.0")
    assert (refused.returncode, "token" in refused.stderr) == (2, True)
    url = serve(catalog, "--token", TOKEN) + "api/events"
    headers = [{}, {"Authorization": "Bearer wrong"}, {"Authorization": f"Bearer {TOKEN}"}]
    assert [httpx.get(url, headers=one, timeout=60).status_code for one in headers] == [401, 401, 200]
