"""`report --html`: the file, and the page in headless Chromium."""

import base64
import contextlib
import io
import json
import os
import resource
import select
import shutil
import subprocess
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import run
from PIL import Image
from rig import FRAMEGLASS, SHARED, started

PAGE = Path("page.html")
HOSTILE = ["</script><b id=in>", "<!--<script>", "<img src=x id=in>", "@@ &amp; \\u003c"]
FLAGS = """--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking --disable-sync
    --disable-component-update --disable-extensions --remote-debugging-pipe""".split()


class Browser:
    """One tab, driven through the DevTools pipe."""

    def __init__(self, process):
        self.process, self.unread, self.events, self.asked, self.session = process, b"", [], 0, {}
        target = self.ask("Target.createTarget", url="about:blank")
        self.session = self.ask("Target.attachToTarget", **target, flatten=True)
        for domain in "Page", "Runtime", "Log", "Network":
            self.ask(f"{domain}.enable")
        self.ask("Emulation.setFocusEmulationEnabled", enabled=True)

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], 120)[0], "Chromium does not answer"
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        if "method" in message:
            self.events.append(message)
        return message

    def ask(self, method, **params):
        self.asked += 1
        question = {"id": self.asked, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(question).encode() + b"\0")
        self.process.stdin.flush()
        while (answer := self.receive()).get("id") != self.asked:
            pass
        assert "result" in answer, answer
        return answer["result"]

    def open(self, path=PAGE, width=1280, height=900, scheme="light"):
        self.ask("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        self.ask("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.events.clear()
        self.url = path.resolve().as_uri()
        self.ask("Page.navigate", url=self.url)
        while not self.told("Page.loadEventFired"):
            self.receive()
        self.assert_quiet()

    def told(self, *methods):
        return [event["params"] for event in self.events if event["method"] in methods]

    def assert_quiet(self):
        assert not self.told("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")
        assert {one["request"]["url"] for one in self.told("Network.requestWillBeSent")} <= {self.url, "data:,"}

    def value(self, expression):
        answer = self.ask("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def settle(self):
        self.value("new Promise(requestAnimationFrame)")
        self.assert_quiet()

    def text(self, selector):
        return self.value(f"document.querySelector({selector!r}).innerText").replace("\xa0", " ")

    def press(self, *keys):
        for key in keys:
            self.ask("Input.dispatchKeyEvent", type="keyDown", key=key, text="\r" if key == "Enter" else "")
        self.settle()

    def focus(self, selector):
        self.value(f"document.querySelector({selector!r}).focus()")

    def mouse(self, kind, x, y, **more):
        self.ask("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **more)
        self.settle()

    def spot(self, time_s, value, plot="timeline.frames"):
        """Where that is in the window."""
        return self.value(
            f"""(({{graph, canvas}}, box = canvas.getBoundingClientRect()) =>
            [box.x + graph.toDomXCoord({time_s}), box.y + graph.toDomYCoord({value})])({plot})"""
        )

    def picture(self, **options):
        png = base64.b64decode(self.ask("Page.captureScreenshot", **options)["data"])
        return Image.open(io.BytesIO(png)).convert("RGB")


@contextlib.contextmanager
def chromium(profile):
    program = shutil.which("chromium") or shutil.which("chromium-browser") or pytest.skip("no Chromium on PATH")
    flags = [*FLAGS, f"--user-data-dir={profile}", *["--no-sandbox"] * (os.geteuid() == 0)]
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >&2', "sh", program, *flags]
    with started(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        yield Browser(process)


@pytest.fixture
def browser(tmp_path):
    with chromium(tmp_path / "profile") as one:
        yield one


def write_log(name, frame_ms, lost=(), **columns):
    """Each column is a list, or a dictionary by frame. Returns when each frame ends."""
    ends = np.cumsum(frame_ms) / 1000
    cells = [column if isinstance(column, dict) else dict(enumerate(column)) for column in columns.values()]
    with open(name, "w", errors="surrogateescape") as file:
        file.write(",".join(["frame,time_s,frame_ms", *columns]) + "\n0,0," + "," * len(columns) + "\n")
        for i, (end, ms) in enumerate(zip(ends.tolist(), np.asarray(frame_ms, float).tolist())):
            if i not in lost:
                file.write(f"{i + 1},{end:.6f},{ms:.6f}" + "".join([f",{one.get(i, '')}" for one in cells]) + "\n")
    return ends


def report(*logs, page=PAGE, **details):
    return run(FRAMEGLASS, "report", "--html", page, *logs, **details)


def is_inked(picture, x, y):
    """Whether the first run's blue is within a pixel of there."""
    around = [picture.getpixel((int(x) + dx, int(y))) for dx in (-1, 0, 1)]
    return any(blue - red > 60 for red, _, blue in around)


def test_replaces_only_its_own_pages():
    write_log("a.csv", [10] * 30)
    Path("other.html").write_text("<!doctype html>\n<p>mine")
    Path("link.html").symlink_to("a.csv")
    Path("loose.html").symlink_to("nowhere")
    Path("empty").touch()
    before = {path: path.read_bytes() for path in Path().iterdir() if path.is_file()}
    for name in "a.csv", "other.html", "link.html", "loose.html", "empty", ".":
        assert "is not a page" in report("a.csv", page=name, status=1).stderr
    assert "No such file" in report("a.csv", page="nowhere/page.html", status=1).stderr
    assert {path: path.read_bytes() for path in Path().iterdir() if path.is_file()} == before

    report("a.csv")
    PAGE.chmod(0o640)
    Path("latest.html").symlink_to(PAGE)
    write_log("second.csv", [10] * 30)
    report("second.csv", page="latest.html")
    assert "second.csv" in PAGE.read_text() and PAGE.stat().st_mode & 0o777 == 0o640


def test_a_failed_write_changes_nothing():
    write_log("a.csv", [10] * 30)
    report("a.csv")
    before = PAGE.read_bytes()
    for name in PAGE, "new.html":
        limit = {"preexec_fn": lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000))}
        assert "File too large" in report("a.csv", page=name, status=1, **limit).stderr
    assert PAGE.read_bytes() == before and sorted(os.listdir()) == ["a.csv", "page.html"]


def test_the_file_is_compact_and_carries_its_licence_and_policy():
    write_log("a.csv", [10])
    report("a.csv")
    least = PAGE.stat().st_size
    write_log("a.csv", np.random.default_rng(1).normal(7, 1, 20_000), marker=dict(enumerate(HOSTILE)))
    report("a.csv")
    page = PAGE.read_text()
    assert len(page) - least < 3 * 20_000
    assert "Dan Vanderkam" in page and "Permission is hereby granted" in page
    assert "default-src 'none'" in page and "sourceMappingURL" not in page
    assert not any(text in page for text in HOSTILE)


def test_the_page_works_and_keeps_text_as_text(browser):
    frame_ms = np.full(2000, 10.0)
    frame_ms[700] = 80
    hitch = {"cause": "preempted", "culprit": HOSTILE[0], "running_ms": 9, "waiting_ms": 70, "blocked_ms": 1}
    columns = {name: {700: value} for name, value in hitch.items()}
    markers = {100 * (i + 1): text for i, text in enumerate([*HOSTILE, "bad \udcff byte"])}
    name = "<img src=x id=in>\udcff.csv"
    ends = write_log(name, frame_ms, marker=markers, **columns)
    Path(f"{name}.frameglass.ini").write_text(f"[log]\nformat=1\n[game]\nprogram={HOSTILE[1]}\ncommand={HOSTILE[2]}\n")
    report(name, errors="replace")
    browser.open()

    assert browser.text("h1") == HOSTILE[1] and HOSTILE[2] in browser.text("#machine")
    assert all(text in browser.text("#sections") for text in [*HOSTILE, "byte"])
    assert "99.7 FPS" in browser.text("#summary") and "slowest 0.1 % of frames" in browser.text("#figures")
    browser.mouse("Moved", *browser.spot(ends[700] - 0.04, 80))
    for words in "80.00 ms", "Frame 701", f"waited for a CPU: {HOSTILE[0]}", "70.0 ms waiting":
        assert words in browser.text("#tip")
    assert browser.value("document.getElementById('in')") is None


@pytest.mark.full
@pytest.mark.parametrize("count", [1_000_000, 10_000_000])
def test_no_spike_is_lost_among_millions(browser, count):
    frame_ms = np.random.default_rng(2).uniform(3, 5, count)
    lone, first, second = count // 3 + 7, count // 2, count // 2 + 30
    frame_ms[[lone, first, second]] = 19, 40, 25  # the first is no hitch, and so has no dot
    ends = write_log("a.csv", frame_ms, cause={first: "shader", second: "gpu"}, present_ms={lone - 1: 2, lone: 7})
    report("a.csv")
    os.unlink("a.csv")
    begun = time.monotonic()
    browser.open()
    loaded_s = time.monotonic() - begun

    picture = browser.picture()
    x, top = browser.spot(ends[lone], 19)
    assert is_inked(picture, x, top + 1) and not is_inked(picture, x, top - 2) and not is_inked(picture, x + 4, top + 1)
    for frame, colour in (first, (0xFF, 0xE9, 0x56)), (second, (0xEE, 0x6C, 0x9F)):
        assert picture.getpixel(tuple(map(int, browser.spot(ends[frame], frame_ms[frame])))) == colour
    assert np.abs(browser.value("[...runs[0].frames.ends.subarray(-1000)]") - ends[-1000:]).max() < 1e-4

    draw_ms = browser.value(
        """(() => { const begun = performance.now();
        for (let i = 0; i < 20; i++) { view.zoom(0.7); timeline.draw(); }
        view.show();
        return (performance.now() - begun) / 20; })()"""
    )
    print(f"{count} frames: {PAGE.stat().st_size / 1e6:.1f} MB, load {loaded_s:.2f} s, zoom {draw_ms:.1f} ms")

    browser.value("timeline.showMetric('present_ms')")
    assert browser.value(f"runs[0].track('present_ms').spreadIn({ends[lone] - 0.01}, {ends[lone] - 0.009})[2]") == 7
    assert ("the highest of each 5 frames" in browser.text("#metrics")) == (count == 10_000_000)

    browser.focus("#frames .plot")
    browser.press("n", *"+" * 30)
    assert "1 frame ·" in browser.text("#range") and "slowest 40.00 ms" in browser.text("#range")
    browser.press(".")
    assert f"{frame_ms[first + 1]:.2f} ms Frame {first + 2:,}" in browser.text("#tip")
    PAGE.unlink()


@pytest.mark.full
def test_spreads_and_percentiles_agree_with_numpy(browser):
    random = np.random.default_rng(3)
    frame_ms = np.round(random.lognormal(2, 1.5, 20_011) + 0.001, 3)
    write_log("a.csv", frame_ms)
    report("a.csv")
    browser.open()
    stretches = np.sort([random.choice(limit, 2, replace=False) for limit in [40, 600, 20_012] * 100]).tolist()
    spreads = browser.value(f"{stretches}.map(([first, end]) => runs[0].frames.spreadOf(first, end))")
    assert np.allclose(spreads, [[f(frame_ms[a:b]) for f in (np.min, np.mean, np.max)] for a, b in stretches])
    nines = [0, np.log10(2), 1, 2, 3, 4, 4.4]
    wanted = np.quantile(frame_ms, 1 - 10.0 ** -np.array(nines), method="inverted_cdf")
    assert np.allclose(browser.value(f"{json.dumps(nines)}.map((n) => percentiles.timeAt(runs[0], n))"), wanted)


@pytest.mark.full
def test_what_is_missing_is_a_gap(browser):
    load = [50] * 400 + [""] * 200 + [50] * 400
    write_log("a.csv", [10] * 1000, lost=range(700, 800), cpu_load_pct=load, fan_rpm=[900] * 1000)
    report("a.csv")
    browser.open(height=1200)
    picture = browser.picture()
    load_plot = "timeline.plots.get('cpu_load_pct')"
    assert [is_inked(picture, *browser.spot(at, 50, load_plot)) for at in (3, 5, 9)] == [True, False, True]
    assert [is_inked(picture, *browser.spot(at, 10)) for at in (5, 7.5, 9)] == [True, False, True]

    browser.focus("#add-metric")
    browser.ask("Input.dispatchKeyEvent", type="char", text="F")
    assert "Fan RPM" in browser.text("#metrics")
    (left, y), (right, _) = browser.spot(2, 20, load_plot), browser.spot(4, 20, load_plot)
    browser.mouse("Pressed", left, y, button="left", clickCount=1)
    browser.mouse("Moved", right, y, button="left")
    browser.mouse("Released", right, y, button="left", clickCount=1)
    shown = browser.value("[timeline.frames, ...timeline.plots.values()].map(({graph}) => graph.xAxisRange())")
    assert np.allclose(shown, [[2, 4]] * 3, atol=0.02)


@pytest.mark.full
def test_runs_are_overlaid(browser):
    for name, slowest, cpu in ("old", 90, "Ryzen"), ("new", 60, "Core"):
        Path(name).mkdir()
        write_log(f"{name}/a.csv", [10] * 500 + [slowest] + [10] * 500, cause={500: "io"})
        Path(f"{name}/a.csv.frameglass.ini").write_text(f"[log]\nformat=1\n[machine]\ncpu={cpu}\nkernel=6.1\n")
    report("old/a.csv", "new/a.csv")
    browser.open(width=360, height=740, scheme="dark")
    assert browser.value("document.documentElement.scrollWidth") <= 360
    assert browser.value("[...document.querySelectorAll('.differs')].map((cell) => cell.innerText)") == [
        "Ryzen",
        "Core",
    ]
    assert "−33.3%" in browser.text("#summary") and browser.text("#worst tbody th") == "90.00 ms"
    assert browser.text("#worst tbody td").startswith("5.09")  # its end, as in the log and the text

    browser.value("document.querySelector('#runs input').click()")
    assert browser.text("#worst tbody th") == "60.00 ms"
    assert browser.value("timeline.frames.graph.yAxisRange()[1]") < 90
    browser.focus("#worst button")
    browser.press("Enter")
    browser.settle()
    assert browser.value("view.span") < 1 and "new/a.csv" in browser.text("#tip") and "storage" in browser.text("#tip")
    browser.value("document.querySelectorAll('#runs input')[1].click()")
    assert browser.ask("Page.printToPDF")["data"]
    browser.settle()


@pytest.mark.full
def test_fingers_and_the_log_scale(browser):
    write_log("a.csv", [10] * 500 + [0, 2000] + [10] * 300)
    report("a.csv")
    browser.open(width=400)
    browser.value("document.getElementById('log-scale').click()")
    browser.settle()
    (_, low), (x, middle), (_, high) = (browser.spot(5, ms) for ms in (10, 100, 1000))
    assert low - middle == pytest.approx(middle - high)
    for kind, apart in ("Start", [-20, 20]), ("Move", [-50, 50]), ("Move", [-80, 80]), ("End", []):
        fingers = [{"x": x + dx, "y": middle, "id": i} for i, dx in enumerate(apart)]
        browser.ask("Input.dispatchTouchEvent", type=f"touch{kind}", touchPoints=fingers)
        browser.settle()
    assert browser.value("[view.from, view.to]") == pytest.approx([3.75, 6.25], abs=0.05)


@pytest.mark.full
def test_a_crowd_of_hitches_and_markers(browser):
    frame_ms = np.tile([5.0] * 9 + [0], 30_000)
    frame_ms[9::10] = np.random.default_rng(4).uniform(20, 200, 30_000)
    crowd = range(9, len(frame_ms), 10)
    write_log("a.csv", frame_ms, cause=dict.fromkeys(crowd, "io"), marker={i: f"m{i}" for i in crowd[::10]})
    report("a.csv")
    browser.open()
    assert "storage 30,000" in browser.text(".legend") and "The first 500 of 3,001" in browser.text("#sections")
    assert browser.text("#worst tbody th") == f"{frame_ms.max():.2f} ms"


@pytest.mark.full
def test_one_frame_and_none(browser):
    write_log("one.csv", [16])
    run(FRAMEGLASS, "record", "--interval", "100ms", "--duration", "500ms", "--output", "none.csv")
    for logs in ["one.csv"], ["none.csv"], ["none.csv", "one.csv"]:
        report(*logs)
        browser.open()
        browser.focus(".plot")
        browser.press(*"+n.,p-0", "End")
        assert ("62.5 FPS" in browser.text("main")) == ("one.csv" in logs)
        assert ("RAM used" in browser.text("#metrics")) == ("none.csv" in logs)
        assert not any(word in browser.text("body") for word in ("NaN", "undefined", "null", "∞"))


@pytest.mark.full
def test_other_tools_logs(browser):
    logs = [log for log in sorted(SHARED.glob("data/logs/*.csv")) if "summary" not in log.name]
    for log in logs or pytest.skip(f"no logs in {SHARED}"):
        report(log)
        figures = json.loads(run(FRAMEGLASS, "report", "--json", log).stdout)[0]
        browser.open()
        assert f"{figures['avg_fps']:,.1f} FPS" in browser.text("#summary"), log
        assert browser.value("document.getElementById('percentiles').hidden") == (figures["p99_frame_ms"] is None)
