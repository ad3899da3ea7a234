"""Marks a class at the desk by keyboard, and counts the keys. python -m benchmarks.desk [--scale]"""

import random
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

from benchmarks.desk_driver import Keyboard, chromium, running_desk
from benchmarks.hand_ins import HAND_INS

SHARE_MARKED_DOWN = 0.15  # of the answers and derivations, and of the sheets of plots
TIME_TO_NEXT = """async () => {
    const queue = document.getElementById("queue"), started = performance.now();
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "1", code: "Digit1", bubbles: true}));
    while (queue.ariaBusy === "true") await new Promise(done => setTimeout(done));
    await Promise.all([...document.images].map(image => image.decode()));
    return performance.now() - started;
}"""


def grade_class(work: Path, size: int) -> Path:
    """The corpus's hand-ins in turn, as a Brightspace download. About half have planted defects."""
    folders = sorted(path for path in HAND_INS.iterdir() if path.is_dir())
    roster = ["Username,Last Name,First Name,Lab 6 Points Grade <Numeric MaxPoints:150>"]
    with zipfile.ZipFile(work / "download.zip", "w") as download:
        for number in range(size):
            roster.append(f"#s{number},N{number},Sample,")
            for file in folders[number % len(folders)].iterdir():
                download.write(file, f"{number + 100}-1 - Sample N{number} - Nov 12, 2026 905 AM/{file.name}")
    (work / "roster.csv").write_text("\n".join(roster))
    command = ["batch", "download.zip", "--out", "out", "--roster", "roster.csv"]
    subprocess.run([sys.executable, "-m", "grader", *command], cwd=work, check=True, capture_output=True)
    return work / "out"


def mark_everything(page: Page, link: str) -> int:
    """From the desk's first page to the import file. Returns the number of keys."""
    keys, rng = Keyboard(page), random.Random(0)
    page.goto(link)
    keys.follow()
    while page.locator("#queue").count():
        is_marked_down = rng.random() < SHARE_MARKED_DOWN
        if page.locator("#queue[data-accepts-rest]").count():
            keys.press(*(["ArrowRight", "Digit2"] if is_marked_down and "plot" in page.url else ["Enter"]))
        else:
            keys.press("Digit2" if is_marked_down else "Digit1")
    keys.follow()
    page.wait_for_selector("#written")
    return keys.count


def count_keys(work: Path, page: Page, size: int = 60) -> None:
    out = grade_class(work, size)
    with running_desk(out) as desk:
        count = mark_everything(page, desk.link)
    imported = len((out / "brightspace-import.csv").read_text().splitlines()) - 1
    print(f"{imported} of {size} grades imported after {count} keys: {count / size:.1f} for each student")


def time_desk(work: Path, page: Page, size: int = 2000) -> None:
    out = grade_class(work, size)
    started = time.perf_counter()
    with running_desk(out) as desk:
        page.goto(desk.link)
        print(f"{size} students: the first page shows after {time.perf_counter() - started:.1f} s")
        page.goto(f"{desk.link}queue?name=pdf.D13.answer1")
        Keyboard(page).settle()
        times = []
        for _ in range(100):
            time.sleep(0.3)  # far less than reading an answer takes
            times.append(page.evaluate(TIME_TO_NEXT))
    print(
        f"from a key to the next answer, drawn: median {statistics.median(times):.0f} ms, most "
        f"{max(times):.0f} ms"
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())
        page = browser.new_page(viewport={"width": 1920, "height": 1000})
        (time_desk if "--scale" in sys.argv else count_keys)(Path(folder), page)


if __name__ == "__main__":
    main()
