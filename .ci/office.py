"""Reads a workbook, CSV files and a PDF that LibreOffice has written."""

import json
import pathlib
import subprocess
import tempfile

DOCUMENT = """<?xml version="1.0" encoding="UTF-8"?>
<office:document office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.{kind}"
  xmlns:office="urn:oasis:names:tc:opendocument:xmlns:office:1.0"
  xmlns:table="urn:oasis:names:tc:opendocument:xmlns:table:1.0"
  xmlns:text="urn:oasis:names:tc:opendocument:xmlns:text:1.0"
  xmlns:of="urn:oasis:names:tc:opendocument:xmlns:of:1.2">
<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"""

# LibreOffice types these as it would for a person who enters them.
TYPED = """Prices of the year
,
Name,Price,Share,Day,Time,Sold,Twice,Founded
"Lampe, größer","$1,299.50",12.5%,2024-03-05,10:30:00,TRUE,=B4*2,1850-01-02
Desk,0.3,100%,2024-03-05T23:59:59,36:00:00,FALSE,=0.1+0.2,1900-03-01
"""
KEYS = ["Name", "Price", "Share", "Day", "Time", "Sold", "Twice", "Founded"]
ROWS = [
    ["Lampe, größer", 1299.5, 0.125, "2024-03-05", "10:30:00", True, 2599, "1850-01-02"],
    ["Desk", 0.3, 1, "2024-03-05T23:59:59", "36:00:00", False, 0.3, "1900-03-01"],
]
PROSE = [
    "A short heading",
    "The first office of the river board stood beside the weir, where the water falls a fathom or so. " * 4 + "It is gone.",
    "Größere Übungen für Ελληνικά και кириллица stand in one paragraph with an efficient ligature. " * 3 + "The end.",
    "One line.",
    "Another line.",
]


def convert(source, to, *options):
    profile = f"-env:UserInstallation={(source.parent / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", *options, "--convert-to", to, "--outdir", source.parent / "made", source]
    subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
    return source.parent / "made" / f"{source.stem}.{to.split(':')[0]}"


def read(file, query):
    event = json.dumps({"url": file.as_uri(), "extract": query})
    output = subprocess.check_output(["./weir", "run", "-"], input=event, text=True)
    results = [json.loads(line) for line in output.splitlines()]
    assert not any("problems" in result for result in results), results
    return [result["value"] for result in results]


def check_tables(folder):
    (folder / "prices.csv").write_text(TYPED)
    workbook = convert(folder / "prices.csv", "xlsx", "--infilter=CSV:44,34,76,1,,1033,false,true,false,false,false,0,true")
    rows = read(workbook, {"each": True})
    assert rows == [dict(zip(KEYS, row)) for row in ROWS], rows

    # A comma and UTF-8, a semicolon and Windows-1252, a tab and UTF-16.
    saved = [read(convert(workbook, f"csv:Text - txt - csv (StarCalc):{how}"), {"parse": "csv", "each": True}) for how in ("44,34,76", "59,34,1", "9,34,65535")]
    assert saved[0] == saved[1] == saved[2] and [row["Name"] for row in saved[0]] == ["Lampe, größer", "Desk"], saved


def check_pdf(folder):
    cells = "".join(f"<table:table-cell><text:p>{cell}</text:p></table:table-cell>" for cell in ("Lamp", "7"))
    table = f'<table:table><table:table-column table:number-columns-repeated="2"/>{f"<table:table-row>{cells}</table:table-row>" * 2}</table:table>'
    body = "".join(f"<text:p>{paragraph}</text:p>" for paragraph in PROSE) + table
    (folder / "report.fodt").write_text(DOCUMENT.format(kind="text", body=body))
    paragraphs = read(convert(folder / "report.fodt", "pdf"), {"css": "page > p", "each": True})
    assert paragraphs == [*PROSE, "Lamp 7", "Lamp 7"], paragraphs


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        check_tables(pathlib.Path(scratch))
        check_pdf(pathlib.Path(scratch))
