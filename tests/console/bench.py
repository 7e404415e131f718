"""How soon a full-size tray shows in Chromium, and what a slow browser costs a run. See docs/console.md."""

import os
import statistics
import tempfile
import time

from playwright.sync_api import expect, sync_playwright
from served import Served, launch_chromium

# Notes when the frame after each tray's picture and outlines has been painted.
WATCH = """
window.shown = {};
new MutationObserver(async () => {
  const number = document.querySelector(".pager h2")?.textContent.match(/Tray (\\d+)/)?.[1];
  if (!number || number in shown) return;
  shown[number] = 0;
  await document.querySelector("svg image").decode();
  requestAnimationFrame(() => requestAnimationFrame(() => (shown[number] = Date.now() / 1000)));
}).observe(document.body, {subtree: true, childList: true, characterData: true});
"""


def delays_ms(console: Served, page, at: str, run: str, trigger: str, trays: int = 12) -> list[float]:
    page.goto("about:blank")
    page.goto(f"{console.url}#measure")
    page.evaluate(f"() => {{ {WATCH} }}")
    console("POST", f"{at}/measurement", {"run": run, "model": "model", "count": trays, "trigger": trigger})
    for number in range(1, trays + 1) if trigger == "manual" else ():
        page.get_by_role("button", name=f"Capture tray {number}").click()
        while console("GET", at)["measurement"]["captures"] < number:
            time.sleep(0.5)
    wait_for_end(console, at)
    expect(page.get_by_text(f"Tray {trays} of")).to_be_visible()
    time.sleep(1)
    shown = page.evaluate("() => shown")
    return [1000 * (when - console("GET", f"runs/{run}/captures/{number}")["time"]) for number, when in shown.items()]


def wait_for_end(console: Served, at: str) -> None:
    while console("GET", at)["measurement"]["state"] != "ended":
        time.sleep(0.5)


def seconds_per_tray(console: Served, at: str, run: str, trays: int = 10) -> float:
    console("POST", f"{at}/measurement", {"run": run, "model": "model", "count": trays})
    wait_for_end(console, at)
    first, last = (console("GET", f"runs/{run}/captures/{number}")["time"] for number in (1, trays))
    return (last - first) / (trays - 1)


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        os.environ["ALBEDO_HOME"] = f"{folder}/home"
        console = Served(folder=f"{folder}/lab")
        try:
            at = console.calibrated("virtual:head?frame_ms=25")
            console.measure(at, "taught", count=1)
            console.train("model", "taught")
            page = launch_chromium(playwright).new_page(viewport={"width": 1024, "height": 768})
            for trigger in ("manual", "free"):
                delays = delays_ms(console, page, at, trigger, trigger)
                print(
                    f"{trigger}: {len(delays)} trays showed after a median of {statistics.median(delays):.0f} ms, "
                    f"and {max(delays):.0f} ms at most"
                )
            print(f"with the page open: {seconds_per_tray(console, at, 'open'):.2f} s a tray")
            slow = {"offline": False, "latency": 1000, "downloadThroughput": 20_000, "uploadThroughput": 20_000}
            page.context.new_cdp_session(page).send("Network.emulateNetworkConditions", slow)
            print(f"with it on a line of 20 kB/s: {seconds_per_tray(console, at, 'slow'):.2f} s a tray")
            page.close()
            print(f"without a page: {seconds_per_tray(console, at, 'alone'):.2f} s a tray")
        finally:
            console.close()


if __name__ == "__main__":
    main()
