"""Remake docs/report.png from the demo history: the top of the page in light, and what follows in dark.

Needs `chromium` on PATH, and `pip install '.[test]' pillow`. The page uses the Inter font where it is installed.
"""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import Browser, sync_playwright

PICTURE = Path(__file__).resolve().parents[1] / "docs" / "report.png"
WIDTH, HEIGHT, MARGIN, SCALE = 1000, 1220, 12, 1.25
LARGEST = 300_000
QUIET = ["--disable-gpu", "--disable-background-networking", "--disable-component-update", "--disable-sync"]


def main() -> None:
    program = shutil.which("chromium") or sys.exit("there is no chromium on PATH")
    with tempfile.TemporaryDirectory() as home, sync_playwright() as driver:
        page = Path(home, "report.html")
        variables = {"PATH": os.environ["PATH"], "HOME": home, "SAYONCE_HOME": str(Path(home, "state"))}
        subprocess.run([sys.executable, "-m", "sayonce", "report", "--demo", "--out", page], env=variables, check=True)
        browser = driver.chromium.launch(executable_path=program, args=QUIET)
        left, right = (
            _capture(browser, page, "header", dark=False),
            _capture(browser, page, "[data-kind=stale]", dark=True),
        )
    picture = Image.new("RGB", (left.width + right.width, left.height))
    picture.paste(left, (0, 0))
    picture.paste(right, (left.width, 0))
    picture.quantize(256, Image.Quantize.MAXCOVERAGE, kmeans=1, dither=Image.Dither.NONE).save(PICTURE, optimize=True)
    size = PICTURE.stat().st_size
    print(f"Wrote {PICTURE} ({size:,} bytes)")
    if size > LARGEST:
        sys.exit("That is too large to commit: lower SCALE.")


def _capture(browser: Browser, file: Path, start: str, *, dark: bool) -> Image.Image:
    page = browser.new_page(
        viewport={"width": WIDTH, "height": HEIGHT}, device_scale_factor=SCALE, color_scheme="dark" if dark else "light"
    )
    page.goto(file.as_uri())
    page.locator(start).evaluate(f"node => scrollTo(0, node.offsetTop - {MARGIN})")
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


if __name__ == "__main__":
    main()
