"""A technician's work, in Chromium at 1024 x 768. The folder ALBEDO_SCREENS gets a picture of each screen."""

import csv
import json
import os
import re
from pathlib import Path

import pytest
from emulators.lines import Cable
from emulators.neospectra import NeoSpectra
from emulators.scene import Scene
from playwright.sync_api import expect, sync_playwright
from served import HEAD, launch_chromium

PATIENCE_MS = 15_000
expect.set_options(timeout=PATIENCE_MS)
MARKUP = "<img src=x onerror=alert(1)>"
NAMES = {"amber": "Gold & co", "olive": MARKUP, "russet": "Röd"}


class Technician:
    def __init__(self, context):
        self.context, self.errors = context, []
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", lambda message: message.type in ("error", "warning") and self.errors.append(message.text))
        context.on("weberror", lambda error: self.errors.append(str(error.error)))
        context.on("dialog", lambda dialog: self.errors.append(dialog.message))

    def open(self, url):
        self.page = self.context.new_page()
        self.page.goto(url)

    def go(self, screen):
        self.page.get_by_role("navigation").get_by_role("link", name=screen).click()

    def press(self, name):
        self.page.get_by_role("button", name=name, exact=isinstance(name, str)).click()

    def fill(self, label, text):
        self.page.get_by_label(label, exact=True).fill(text)

    def choose(self, label, text):
        self.page.get_by_label(label, exact=True).select_option(label=text)

    def sees(self, text):
        expect(self.page.get_by_text(text).locator("visible=true").first).to_be_visible()

    def seeds(self, name=None):
        return self.page.get_by_role("listbox", name="Seeds").get_by_role("option", name=name)

    def reads(self, link):
        """The text of the page that the link opens."""
        with self.context.expect_page() as opened:
            self.page.get_by_role("link", name=link).first.click()
        text = opened.value.locator("body").inner_text()
        opened.value.close()
        return text

    def saves(self, link):
        with self.page.expect_download() as download:
            self.page.get_by_role("link", name=link, exact=True).click()
        download.value.save_as(download.value.suggested_filename)
        return Path(download.value.suggested_filename)

    def checks_screen(self, name):
        sideways = "[document.documentElement, ...document.querySelectorAll('aside, .stage')]"
        assert self.page.evaluate(f"{sideways}.every(each => each.scrollWidth <= each.clientWidth)")
        if folder := os.environ.get("ALBEDO_SCREENS"):
            self.page.wait_for_timeout(500)
            self.page.screenshot(path=f"{folder}/{name}.png")

    def connects(self, address):
        self.fill("Address", address)
        self.press("Connect")
        self.sees("Not calibrated")

    def labels(self, seeds):
        """Clicks on each, with the class that it is to have."""
        for true, name in NAMES.items():
            self.page.get_by_role("radio", name=name).check()
            for seed in seeds:
                if seed["label"] == true:
                    self.seeds(seed["id"]).click()
            expect(self.seeds(name)).to_have_count(sum(seed["label"] == true for seed in seeds))

    def adds_classes(self):
        for name in NAMES.values():
            self.fill("New class", name)
            self.press("Add")
            expect(self.page.get_by_role("radio", name=name)).to_be_checked()

    def trains(self, kind):
        self.press("3. Train")
        self.fill("Name of the model", "first try")
        self.sees("Labelled seeds")
        self.checks_screen(f"{kind}-train")
        self.press("Train")
        self.sees("right on seeds that it had not seen")
        matrix = self.page.get_by_role("img", name="held-out seeds")
        assert matrix.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
        self.checks_screen(f"{kind}-model")


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield launch_chromium(playwright)


@pytest.fixture
def user(browser, serve):
    with browser.new_context(viewport={"width": 1024, "height": 768}) as context:
        technician = Technician(context)
        yield technician
    assert technician.errors == []


def test_a_new_user_takes_a_head_from_no_calibration_to_a_lot_report(console, user, albedo):
    user.open(console.url)
    user.sees("No instrument yet")
    user.checks_screen("instruments-none")
    user.connects(f"{HEAD}&mistake=white:dots")
    user.checks_screen("instruments")
    user.go("Measure")
    user.sees("Calibrate it first")

    user.go("Calibrate")
    certificate = {"name": "W-17.csv", "mimeType": "text/csv", "buffer": b"nm,R\n400,1\n600,1\n700,1\n900,1\n"}
    user.page.get_by_label("File for: White plate").set_input_files(certificate)
    expect(user.page.get_by_label("White plate's reflectance", exact=True)).to_have_value("W-17.csv")
    user.checks_screen("head-calibrate")
    user.press("Begin calibration")
    user.sees("of the range")
    user.press("Measure it")
    user.sees("This is the dotted plate")
    user.page.reload()
    user.sees("Put the white plate in its place")
    user.sees(re.compile(r"\d\.\d\d, best"))
    user.checks_screen("head-wrong-plate")
    user.press("Try again")
    user.sees("VH-0001 is calibrated")
    user.sees("Calibration valid")
    user.checks_screen("head-calibrated")
    assert "certified" in user.reads("Open the certificate")

    user.press("Teach it your seeds")
    user.fill("Name of this set", "known seeds")
    user.checks_screen("head-capture")
    user.press("Start")
    user.adds_classes()
    for number in range(1, 5):
        user.press(f"Capture tray {number}")
        user.sees(f"{number} tray{'s' * (number > 1)} saved")
        user.sees(f"Tray {number} of {number}")
        user.labels(console("GET", f"runs/known%20seeds/captures/{number}")["seeds"])
    user.press("Stop")
    user.press("Tidy: drop the classes without seeds")
    user.page.reload()
    expect(user.seeds(MARKUP).first).to_be_visible()
    user.checks_screen("head-label")
    user.trains("head")
    assert albedo("info", user.saves("Download"))["classes"] == sorted(NAMES.values())
    assert MARKUP in user.reads("Open its report")

    user.press("Use this model")
    user.fill("Lot name", "lot 42")
    user.choose("Declared class", "Gold & co")
    user.fill("Least purity, in %", "98")
    user.page.reload()
    user.checks_screen("head-new-lot")
    user.press("Start")
    user.press("Capture tray 1")
    user.sees("1 tray saved")
    user.page.close()
    user.open(f"{console.url}#measure")
    user.press("Capture tray 2")
    user.sees("2 trays saved")
    user.sees("Tray 2 of 2")
    truth = console("GET", "runs/lot%2042/captures/2")["seeds"]
    assert sum(seed["predicted"] == NAMES[seed["label"]] for seed in truth) > 0.7 * len(truth)
    expect(user.seeds("Röd")).to_have_count(sum(seed["predicted"] == "Röd" for seed in truth))
    user.seeds().first.click()
    user.sees("Seed c0002-s001")
    expect(user.page.get_by_role("img", name="The reflectance at 7 points")).to_be_visible()
    user.checks_screen("head-measure")

    picture = user.page.locator("svg image")
    in_colour = picture.get_attribute("href")
    user.choose("Band", "850 nm")
    expect(picture).not_to_have_attribute("href", in_colour)
    user.page.mouse.move(200, 300)
    user.page.mouse.down()
    user.page.mouse.move(300, 380)
    user.page.mouse.up()
    user.sees(re.compile(r"Mean of \d+ . \d+ pixels"))
    user.press("Stop")
    user.sees("Finished")
    user.checks_screen("head-finished")
    report = user.reads("Open the lot report")
    assert all(words in report for words in ("Purity is below 98%", "lot 42", MARKUP))

    user.go("Runs")
    user.sees("known seeds")
    user.checks_screen("runs")
    user.page.get_by_role("link", name="lot 42").click()
    user.sees("Purity is below 98%")
    user.press("First")
    user.sees("Tray 1 of 2")
    user.seeds().last.click()
    user.checks_screen("head-run")
    user.press("About")
    user.checks_screen("head-about")
    user.press("Export")
    user.checks_screen("head-export")
    with user.saves("CSV").open(encoding="utf-8-sig") as file:
        assert len(list(csv.DictReader(file))) == console("GET", "runs/lot%2042")["seeds"]
    assert user.page.locator("img[src=x]").count() == 0


def test_a_new_user_takes_a_spectrometer_from_no_calibration_to_a_lot_report(console, user):
    user.open(console.url)
    user.connects("virtual:ftnir?mistake=white:none")
    user.press("Calibrate")
    user.fill("White plate's reflectance", "100 %")
    user.press("Begin calibration")
    expect(user.page.get_by_role("img", name="The counts at")).to_be_visible()
    user.checks_screen("ftnir-live")
    user.press("Measure it")
    expect(user.page.get_by_role("alert")).to_contain_text("white")
    user.checks_screen("ftnir-wrong-plate")
    user.press("Try again")
    user.press("Teach it your kernels")

    user.fill("Name of this set", "known kernels")
    user.fill("How many", "36")
    user.press("Start")
    user.sees("Kernels 1 to 36 of 36")
    user.adds_classes()
    user.labels(console("GET", "runs/known%20kernels/seeds")["seeds"])
    user.checks_screen("ftnir-label")
    user.trains("ftnir")

    user.press("Use this model")
    user.fill("Lot name", "lot 43")
    user.choose("Declared class", "Röd")
    user.press("Start")
    user.sees("Finished")
    user.sees("Kernels 1 to 60 of 60")
    kernels = console("GET", "runs/lot%2043/seeds")["seeds"]
    assert sum(each["predicted"] == NAMES[each["label"]] for each in kernels) > 45
    count = sum(each["predicted"] == "Röd" for each in kernels)
    expect(user.page.get_by_role("row", name="Röd").get_by_role("cell").nth(1)).to_have_text(str(count))
    user.sees("Corrected purity: Röd")
    expect(user.page.get_by_role("img", name="The absorbance at 1557 points")).to_be_visible()
    user.checks_screen("ftnir-measure")
    assert re.search(rf"Röd\s+{count}\s", user.reads("Open the lot report"))

    user.go("Calibrate")
    user.choose("Procedure", "Qualification, to test its performance")
    user.page.get_by_text("Standards", exact=True).click()
    user.checks_screen("ftnir-qualify")
    user.press("Begin qualification")
    user.press("Measure it")
    user.sees("has passed its qualification")
    user.checks_screen("ftnir-qualified")


def test_seeds_are_labelled_by_keyboard_alone_and_by_tray_and_that_can_be_undone(console, user):
    at = console.calibrated()
    total = console.measure(at, "run", label="old")["seeds"]
    console.calibrated()
    user.open(console.url)
    keys = user.page.keyboard

    def tab_to(target):
        expect(target).to_be_visible()
        for _ in range(40):
            if target.evaluate("each => each === document.activeElement"):
                return
            keys.press("Tab")
        pytest.fail("the Tab key never gets there")

    def enter(role, name):
        tab_to(user.page.get_by_role(role, name=name))
        keys.press("Enter")

    def saved():
        return {each["name"]: each["count"] for each in console("GET", "runs/run/labels")["classes"]}

    enter("link", "Teach")
    enter("button", "2. Label")
    expect(user.seeds("old")).to_have_count(total)
    tab_to(user.page.get_by_label("New class"))
    keys.type("new 1\n")
    expect(user.page.get_by_role("radio", name="new 1")).to_be_checked()
    tab_to(user.page.get_by_role("listbox", name="Seeds"))
    for key in ("ArrowRight", "Enter", "ArrowDown", "Space"):
        keys.press(key)
    expect(user.seeds("new 1")).to_have_count(2)
    assert saved() == {"new 1": 2, "old": total - 2}
    for key in ("0", "Shift+ArrowDown", "Enter"):
        keys.press(key)
    expect(user.seeds("no class")).to_have_count(2)
    enter("button", "Undo")
    expect(user.seeds("no class")).to_have_count(0)
    keys.press("1")
    enter("button", "Label all")
    expect(user.seeds("new 1")).to_have_count(total)
    enter("button", "Undo")
    expect(user.seeds("new 1")).to_have_count(2)
    assert saved() == {"new 1": 2, "old": total - 2}

    enter("link", "Calibrate")
    expect(user.page.get_by_role("img", name="The white in each band")).to_be_visible()
    user.checks_screen("drift")


def test_an_unplugged_instrument_shows_as_such_and_recovers(console, user, albedo):
    with albedo.start("simulate", HEAD, "--listen", 0) as simulator:
        try:
            cable = Cable(int(json.loads(simulator.stdout.readline())["address"].rsplit(":", 1)[1]))
            console.calibrated(f"tcp://{cable.target}")
            user.open(console.url)
            user.sees("Connected")
            cable.unplug()
            user.sees("Unplugged")
            user.checks_screen("unplugged")
            cable.plug()
            user.sees("Connected")

            user.press("Measure")
            user.fill("Lot name", "lot")
            user.fill("How many", "2")
            user.press("Start")
            user.press("Capture tray 1")
            user.sees("1 of 2 trays saved")
            cable.unplug()
            user.press("Capture tray 2")
            user.sees("Check its cable")
            user.checks_screen("unplugged-run")
            cable.plug()
            user.sees("Finished")
            assert [gap["capture"] for gap in console("GET", "runs/lot")["gaps"]] == [2]
        finally:
            simulator.terminate()


def test_an_operator_is_asked_for_each_reference_and_each_kernel(console, user):
    scene = Scene()
    device = NeoSpectra(scene)
    at = console.connect("neospectra://127.0.0.1?scan_ms=10")
    console("POST", f"{at}/procedure", {"settle_s": 0})
    user.open(f"{console.url}#calibrate")
    user.sees("Put the white reference on the window.")
    expect(user.page.get_by_role("img", name="The counts at 257 points")).to_be_visible()
    user.press("Measure it")
    user.press("Measure a lot")
    scene.shown = "sample"
    user.fill("Lot name", "lot")
    user.press("Start")
    user.press("Capture kernel 1")
    user.press("Capture kernel 2")
    user.sees("Capture 2 looks like the one before it")
    user.press("Stop")
    user.sees("Finished")
    console.close()
    device.close()
    user.sees("The console does not answer")
    user.page.close()
    user.errors[:] = [text for text in user.errors if "net::ERR_" not in text]
