"""Debian's MediaWiki with a category of towns. Run by itself, it prints its URL and serves until its input ends."""

import contextlib
import os
import pathlib
import subprocess
import sys
import tempfile
from xml.sax.saxutils import escape

from node_apps import free_port, serving

MEDIAWIKI = "/usr/share/mediawiki"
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


@contextlib.contextmanager
def running():
    with tempfile.TemporaryDirectory() as scratch:
        folder = pathlib.Path(scratch)
        port = free_port()
        os.environ["MW_CONFIG_FILE"] = str(folder / "LocalSettings.php")
        wiki = Wiki(folder, port)
        wiki.fill()
        server = ["php", "-d", "opcache.enable_cli=1", "-d", "opcache.revalidate_freq=0", "-q", "-S", f"127.0.0.1:{port}"]
        with serving(["env", f"MW_CONFIG_FILE={wiki.settings}", *server], port, MEDIAWIKI):
            yield wiki


if __name__ == "__main__":
    with running() as served:
        print(served.url, flush=True)
        sys.stdin.read()
