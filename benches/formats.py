"""Whether a report reads the same in every format: benches/formats.py BINARY [FOLDER]

Converts the corpus's held-out Markdown reports with pandoc and LibreOffice, imports each format,
and compares it with the Markdown. FOLDER keeps the converted files.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

WRITERS = {
    "docx": "docx",
    "html": "html",
    "rst": "rst",
    "adoc": "asciidoc",
    "wiki": "mediawiki",
    "org": "org",
    "jira": "jira",
}
Reading = tuple[str, frozenset[tuple[str, str]]]


def reports() -> list[Path]:
    corpus = Path(os.environ["FAILDNA_CORPUS"])
    held_out = (Path(__file__).parent.parent / "training/held-out.txt").read_text().split()
    found = [path for name in held_out for path in corpus.glob(f"*/{name}/**/*.md")]
    # No other format has front matter.
    starts = {path: path.read_text("utf-8-sig").lstrip()[:3] for path in found}
    return sorted(path for path in found if starts[path] not in ("---", "+++"))


def convert(sources: list[Path], work: Path) -> None:
    for extension in ["md", "pdf", *WRITERS]:
        (work / extension).mkdir(parents=True)
    for source in sources:
        name = f"{source.parent.name}_{source.stem}"
        # Images become links, because pandoc would fetch them.
        markdown = work / "md" / f"{name}.md"
        markdown.write_text(re.sub(r"!+\[", "[", source.read_text()))
        for extension, writer in WRITERS.items():
            target = work / extension / f"{name}.{extension}"
            pandoc = ["pandoc", "--quiet", "-f", "gfm", "-t", writer, "-o", str(target)]
            subprocess.run([*pandoc, str(markdown)], check=True)
    documents = map(str, (work / "docx").iterdir())
    office = ["soffice", "--headless", "--convert-to", "pdf", "--outdir", str(work / "pdf")]
    subprocess.run([*office, *documents], check=True, capture_output=True)


def read(binary: str, folder: Path) -> dict[str, Reading]:
    with tempfile.TemporaryDirectory() as data:
        config = Path(data, "config.toml")
        config.touch()
        env = {**os.environ, "FAILDNA_DATA_DIR": data, "FAILDNA_CONFIG": str(config)}
        ingest = [binary, "ingest", "--no-embed", "--extract", "rules", str(folder)]
        subprocess.run(ingest, env=env, capture_output=True, check=False)
        export = subprocess.run([binary, "export"], env=env, capture_output=True, check=False)
    return {
        Path(incident["source"]).stem: (
            (incident["started_at"] or "")[:10],
            frozenset((one["kind"], one["outcome"]) for one in incident["attempts"]),
        )
        for incident in map(json.loads, export.stdout.splitlines())
    }


def compare(binary: str, work: Path) -> None:
    if not (work / "md").exists():
        convert(reports(), work)
    expected = read(binary, work / "md")
    print(f"Of {len(expected)} reports: imported, the same day, the same attempts")
    for extension in ["pdf", *WRITERS]:
        got = read(binary, work / extension)
        pairs = [(one, got[name]) for name, one in expected.items() if name in got]
        same = [sum(one[part] == other[part] for one, other in pairs) for part in (0, 1)]
        print(f"{extension:6}{len(pairs):4}{same[0]:4}{same[1]:4}")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        compare(sys.argv[1], Path(sys.argv[2] if len(sys.argv) > 2 else scratch))
