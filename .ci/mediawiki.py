"""Takes a category of Debian's MediaWiki into SQLite with no selector typed, and mends the recipes after a redesign."""

import contextlib
import os
import pathlib
import sqlite3
import subprocess
import tempfile
from xml.sax.saxutils import escape

from node_apps import free_port, serving

MEDIAWIKI = "/usr/share/mediawiki"
WEIR = pathlib.Path("weir").resolve()
STARTS = ["Al", "Bre", "Cor", "Dun", "El", "Fen", "Gar"]
ENDINGS = ["bury", "by", "caster", "dale", "ford", "gate", "ham"]
TOWNS = {
    name: (["Wessex", "Mercia", "Kent"][n % 3], 1200 + 371 * n, f"{ENDINGS[n % 7].title()} Water" if n % 4 else None)
    for n, name in enumerate(start + end for start in STARTS for end in ENDINGS)
}
TABLE = """{| class="infobox"
|+ {{PAGENAME}}
|-
! County
| [[{{{county}}}]]
|-
! River
| {{{river|}}}
|-
! Population
| {{formatnum:{{{people}}}}}
|}"""
CARD = """<div class="place-card">
<div class="fact"><span class="fact-label">Inhabitants</span> <span class="fact-value">{{formatnum:{{{people}}}}}</span></div>
<div class="fact"><span class="fact-label">Lies in</span> <span class="fact-value">{{{county}}}</span></div>
<div class="fact"><span class="fact-label">On the river</span> <span class="fact-value">{{{river|}}}</span></div>
</div>"""


class Wiki:
    def __init__(self, folder, port):
        self.folder = folder
        self.url = f"http://127.0.0.1:{port}"
        self.settings = folder / "LocalSettings.php"
        self.maintain(
            "install",
            *("--dbtype", "sqlite", "--dbpath", folder, "--confpath", folder, "--server", self.url),
            *("--scriptpath", "", "--pass", "a long password", "--skins", "Vector,MinervaNeue", "Towns", "Admin"),
        )
        self.set("$wgJobRunRate = 0; $wgParserCacheType = CACHE_NONE; $wgCachePages = false;")
        self.set(f"$wgCacheDirectory = '{folder}/cache'; $wgDefaultSkin = 'vector'; $wgCategoryPagingLimit = 20;")

    def maintain(self, script, *arguments, text=None):
        command = ["php", f"{MEDIAWIKI}/maintenance/{script}.php", *arguments]
        subprocess.run(command, input=text, text=True, check=True, stdout=subprocess.DEVNULL)

    def set(self, line):
        with self.settings.open("a") as settings:
            print(line, file=settings)

    def fill(self):
        pages = {"Template:Town": TABLE, "Category:Towns": "The towns of the realm."}
        pages |= {f"Category:{county} towns": "[[Category:Towns]]" for county in ("Wessex", "Mercia", "Kent")}
        for name, (county, people, river) in TOWNS.items():
            box = f"{{{{Town|county={county}|people={people}|river={river or ''}}}}}"
            pages[name] = f"{box}\n'''{name}''' is a town with a market.\n\n[[Category:Towns]]"
        revisions = "".join(
            f"<page><title>{title}</title><revision><text>{escape(text)}</text></revision></page>"
            for title, text in pages.items()
        )
        self.maintain("importDump", text=f'<mediawiki version="0.11">{revisions}</mediawiki>')

    def page(self, title):
        return f"{self.url}/index.php?title={title}"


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


with tempfile.TemporaryDirectory() as scratch:
    work = pathlib.Path(scratch)
    port = free_port()
    os.environ["MW_CONFIG_FILE"] = str(work / "LocalSettings.php")
    wiki = Wiki(work, port)
    wiki.fill()
    server = ["php", "-d", "opcache.enable_cli=1", "-d", "opcache.revalidate_freq=0", "-q", "-S", f"127.0.0.1:{port}"]
    environment = ["env", f"MW_CONFIG_FILE={wiki.settings}"]
    with serving([*environment, *server], port, MEDIAWIKI):
        check(work, wiki)
