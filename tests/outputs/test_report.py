import os
import re
import subprocess
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

from tests.support.servers import HOST, require
from tests.support.site import sale

QUIET = "--disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-component-update"
MARKUP = "<img src=/leak onerror=alert(1)>"


@contextmanager
def serving(folder):
    """The address of a folder on loopback, and the paths that are asked of it."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer((HOST, 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://{HOST}:{server.server_port}", asked
        server.shutdown()


def rendered(url, profile):
    command = [require("chromium"), "--headless", *QUIET.split(), "--disable-sync", f"--user-data-dir={profile}"]
    command += ["--no-sandbox"] * (os.geteuid() == 0)
    return subprocess.run([*command, "--dump-dom", url], check=True, capture_output=True, text=True, timeout=200).stdout


def labels(page, kind):
    """The texts of the picture's groups of one kind."""
    groups = re.findall(rf'<g class="{kind}\b.*?</g>', page, re.DOTALL)
    return dict(re.findall(r"<text[^>]*>(.*?)</text>", group) for group in groups)


def test_the_report_accounts_for_every_row_and_stays_light(new_site, tmp_path):
    site = new_site().adopt()
    site.ingest("report", "--to", "empty.html")
    assert "No delivery is in force" in (site.folder / "empty.html").read_text()

    site.write("north.csv", [sale(1), sale(2), sale("x", customer=MARKUP), sale(1), sale(3, cost="")])
    site.write("<b>many.csv", [sale(4), *(sale(5, customer=f"X{number}") for number in range(100_000))])
    site.ingest("run", "<b>many.csv", "north.csv")
    site.write("north.csv", [sale(1), sale(6)])
    summary = site.ingest("run", "north.csv", "absent.csv", "--json", "--report", status=3).json
    assert summary["written"] == ["report.html"]
    report = site.folder / "report.html"
    assert report.stat().st_size < 100_000

    # Even markup that got past the escaping could fetch nothing.
    (site.folder / "tampered.html").write_text(report.read_text().replace("<header>", "<img src=/leak><header>"))
    with serving(site.folder) as (address, asked):
        page = rendered(f"{address}/report.html", tmp_path / "profile")
        assert "<img src" in rendered(f"{address}/tampered.html", tmp_path / "profile")
    assert asked == ["/report.html", "/tampered.html"]

    assert not re.search("<img|<script|<b>many", page)
    assert "&lt;img src=/leak" in page
    assert labels(page, "file")["&lt;b&gt;many.csv"] == "100,001"
    stopped = {check: count for check, count in labels(page, "check").items() if count != "0"}
    assert stopped == {"Complete": "1", "Numbers": "1", "Known ids": "100,000", "No repeat": "1"}
    assert labels(page, "end") == {"Loaded": "3", "Held": "2"}
    for expected in ("settle 3 --replace", "absent.csv can't be read", "And 99,901 more", "needs a person"):
        assert expected in page


def test_a_data_file_is_not_mistaken_for_the_report(new_site):
    site = new_site()
    before = (site.folder / site.write("north.csv", [sale(1)])).read_bytes()
    assert "ends in .html" in site.ingest("run", "--report", "north.csv", status=2).stderr
    assert (site.folder / "north.csv").read_bytes() == before
