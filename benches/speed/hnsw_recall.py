"""Print the nearest incidents in plain pgvector with HNSW: URL SYMPTOMS."""

import json
import sys

import psycopg

from minilm import Model

SHOWN = 5


def main(url: str, symptoms: str) -> None:
    vector = json.dumps([float(value) for value in Model().embed([symptoms])[0]])
    with psycopg.connect(url) as connection:
        rows = connection.execute(
            "SELECT id, text FROM incidents ORDER BY embedding <=> %s::vector LIMIT %s",
            (vector, SHOWN),
        ).fetchall()
    print(json.dumps([{"id": name, "text": text} for name, text in rows]))


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2])
