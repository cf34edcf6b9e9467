"""Takes a category of Debian's MediaWiki into SQLite with no selector typed, and mends the recipes after a redesign."""

import contextlib
import pathlib
import sqlite3
import subprocess

from wiki import TOWNS, running

WEIR = pathlib.Path("weir").resolve()
CARD = """<div class="place-card">
<div class="fact"><span class="fact-label">Inhabitants</span> <span class="fact-value">{{formatnum:{{{people}}}}}</span></div>
<div class="fact"><span class="fact-label">Lies in</span> <span class="fact-value">{{{county}}}</span></div>
<div class="fact"><span class="fact-label">On the river</span> <span class="fact-value">{{{river|}}}</span></div>
</div>"""


def weir(folder, *arguments, code=0):
    done = subprocess.run([WEIR, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    print("$ weir", *arguments, "\n" + done.stdout + done.stderr)
    if "-o" in arguments:
        print((folder / arguments[arguments.index("-o") + 1]).read_text())
    assert done.returncode == code, f"the exit code is {done.returncode}"


def scrape(folder, wiki, name):
    weir(folder, "run", wiki.page("Category:Towns"), "--recipe", "list.yaml", "--output", f"{name}.csv", "--delay", "0")
    options = ("--url", "{link}", "--recipe", "town.yaml", "--output", f"{name}.db", "--delay", "0")
    weir(folder, "run", f"{name}.csv", *options)
    with contextlib.closing(sqlite3.connect(folder / f"{name}.db")) as database:
        rows = database.execute("select town, county, people, nullif(river, '') from results").fetchall()
    assert len(rows) == len(TOWNS) and {town: tuple(facts) for town, *facts in rows} == TOWNS, rows[:5]


def check(folder, wiki):
    town = "Alby"
    county, people, river = TOWNS[town]
    examples = [f"--example={pair}" for pair in (f"town={town}", f"county={county}", f"people={people}", f"river={river}")]
    cache = ("--cache", "pages", "--cache-key", "key")
    weir(folder, "learn", wiki.page("Category:Towns"), "-o", "list.yaml", *cache)
    weir(folder, "learn", wiki.page(town), *examples, "-o", "town.yaml", *cache)
    scrape(folder, wiki, "before")

    wiki.maintain("edit", "Template:Town", text=CARD)
    wiki.set("$wgDefaultSkin = 'minerva';")
    recipe = folder / "town.yaml"
    recipe.write_text("# The towns, for the atlas.\n" + recipe.read_text())
    weir(folder, "repair", "list.yaml", wiki.page("Category:Towns"), "--before", "before.csv", "-o", "list.yaml")
    weir(folder, "try", wiki.page(town), "--recipe", "town.yaml", *cache)
    weir(folder, "repair", "town.yaml", wiki.page(town), "-o", "town.yaml", *cache)
    assert recipe.read_text().startswith("# The towns, for the atlas.\n")
    scrape(folder, wiki, "after")


with running() as served:
    check(served.folder, served)
