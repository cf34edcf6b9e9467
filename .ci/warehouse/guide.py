"""Follows docs/warehouse.md as a reader would: its own text is run, with only addresses and names put in."""

import dataclasses
import os
import pathlib
import re
import subprocess

from servers import ROOT


@dataclasses.dataclass(frozen=True)
class Reader:
    folder: pathlib.Path
    words: dict  # what to write in place of the guide's words
    env: dict

    def blocks(self, heading):
        """The code blocks between a heading and the next."""
        text = (ROOT / "docs/warehouse.md").read_text()
        section = re.search(rf"(?ms)^#+ {heading}\n(.*?)(^##|\Z)", text)[1]
        words = re.compile("|".join(map(re.escape, self.words)))
        return [words.sub(lambda word: self.words[word[0]], block) for block in re.findall(r"(?ms)^```\w+\n(.*?)^```", section)]

    def save(self, name, text):
        (self.folder / name).parent.mkdir(exist_ok=True)
        (self.folder / name).write_text(text)
        return self.folder / name

    def run(self, script, stdin="", code=0):
        env = {**os.environ, **self.env, "PATH": f"{ROOT}:{os.environ['PATH']}"}
        command = ["bash", "-eo", "pipefail", "-c", script]
        done = subprocess.run(command, input=stdin, cwd=self.folder, env=env, text=True, capture_output=True)
        assert done.returncode == code, f"{script}\nended with {done.returncode}:\n{done.stdout}{done.stderr}"
        return done.stdout

    def sql(self, statements):
        return self.run("psql -XAtq -v ON_ERROR_STOP=1", statements).strip()

    def start_sink(self, name, recipe, whole_rows):
        """Starts a connector for a recipe, into a new database. Gives a reader whose SQL goes there."""
        self.sql(f"CREATE DATABASE {name}")
        server = f"{self.env['PGHOST']}:{self.env['PGPORT']}"
        words = {"postgres:5432/shop": f"{server}/{name}", "connectors/products": f"connectors/{name}", "products": recipe}
        reader = Reader(self.folder, self.words | words, self.env | {"PGDATABASE": name})
        table, settings, start = reader.blocks("Kafka Connect and PostgreSQL")
        reader.save("sink.json", settings)
        if whole_rows:
            create, table, changes, start = reader.blocks("Send whole rows")
            reader.run(create)
            reader.save("whole-rows.json", changes)
        reader.sql(table)
        reader.run(start)
        return reader
