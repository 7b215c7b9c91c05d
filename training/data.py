"""Turns labelled reports into what the network is given and what it should answer."""

import json
import random
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch

import plain

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target" / "reader"
HELD_OUT = set((ROOT / "training" / "held-out.txt").read_text().split())
STATE_WIDTH = 768
STATE_SCALE = 256.0
# In the order of Kind::ALL, and of the fields of reading::Scores.
KINDS = [
    "restart", "rollback", "scale", "raise_limit", "failover", "flush_cache", "free_disk", "disable", "block_traffic",
    "replace_node", "kill_work", "rotate_credentials", "restore", "config_change", "deploy_fix", "other",
]  # fmt: skip
ANSWERS = ["remedy", "fix", "failed", "harmful", "temporary", "symptom", "good_news", "bad_news"]
SETBACKS = {"failure", "harmful", "temporary"}
MARK = re.compile(r"\[\[([^|\[\]]+)\|(\w+)\|(\w+)\]\]")
SENTENCE_MARK = re.compile(r"\[\[([^|\[\]]+)\|(\w+)\]\]")
SYMPTOM = re.compile(r"<<(.+?)>>", re.DOTALL)

Label = dict[str, Any]


@dataclass
class Report:
    label: Label
    texts: list[str]
    states: torch.Tensor  # tokens x STATE_WIDTH, with a row of zeros after each line
    lengths: torch.Tensor  # of each line, with that row
    features: torch.Tensor
    answers: torch.Tensor  # lines x ANSWERS; -1 where it is not known
    kinds: torch.Tensor  # lines x KINDS, a distribution or zeros
    words: torch.Tensor  # tokens: 1 if it names a remedy, -1 where that is not known

    @property
    def organisation(self) -> str:
        return str(self.label["organisation"])

    @property
    def outcomes(self) -> torch.Tensor:
        """2 x KINDS: whether a remedy of that kind worked anywhere in it, and whether one was a setback."""
        told = {(one["kind"], one["outcome"]) for one in self.label["attempts"]}
        rows = [[any((kind, one) in told for one in group) for kind in KINDS] for group in ({"success"}, SETBACKS)]
        return torch.tensor(rows).float()


def letters(text: str) -> str:
    return "".join(c for c in text.lower() if c.isalnum())


def corpus_labels(corpus: Path) -> list[Label]:
    labels = [json.loads(row) for row in (corpus / "labels" / "remedies.jsonl").read_text().splitlines()]
    return [one | {"path": corpus / one["file"], "organisation": one["file"].split("/")[1]} for one in labels]


def unmarked(text: str) -> str:
    return MARK.sub(r"\1", text).replace("<<", "").replace(">>", "")


def story_labels(name: str, stories: str) -> list[Label]:
    """Writes each story of a file without its marks, and gives the marks as labels."""
    labels = []
    for number, story in enumerate(re.split(r"^=== ", stories, flags=re.MULTILINE)[1:]):
        first, _, text = story.partition("\n")
        path = WORK / "stories" / f"{name[:4]}{number}.md"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(unmarked(text))
        attempts = [
            {"words": mark[1], "kind": mark[2], "outcome": mark[3], "before": unmarked(text[: mark.start()])}
            for mark in MARK.finditer(text)
            if mark[2] in KINDS
        ]
        symptoms = [unmarked(found) for found in SYMPTOM.findall(text)]
        labels.append({"path": path, "organisation": "", "first": first, "attempts": attempts, "symptoms": symptoms})
    return labels


def sentence_labels(file: Path) -> list[Label]:
    """Sentences that stand alone teach a remedy's words and kind, and nothing else."""
    rows = [SENTENCE_MARK.sub(r"[[\1|\2|unknown]]", row) for row in file.read_text().splitlines() if row.strip()]
    random.Random(0).shuffle(rows)
    groups = ("\n\n".join(rows[start : start + 25]) for start in range(0, len(rows), 25))
    stories = "".join(f"=== \n# Outage of 2 May 2025\n\n## Timeline\n\n{group}\n" for group in groups)
    return [label | {"is_list": True} for label in story_labels(file.stem, stories)]


def lines_of(sentence: str, lines: list[str]) -> list[int]:
    """Where a labelled sentence is. The labeller split sentences in its own way, and dropped links."""
    own = letters(sentence)
    plain = [letters(line) for line in lines]
    found = [at for at, line in enumerate(plain) if own and own in line or len(line) >= 20 and line in own]
    if found:
        return found
    words = set(re.findall(r"\w+", sentence.lower()))
    others = [set(re.findall(r"\w+", line.lower())) for line in lines]
    return [at for at, other in enumerate(others) if len(words & other) > 0.6 * len(words | other)]


def byte_span(line: str, words: str) -> tuple[int, int] | None:
    places = [at for at, c in enumerate(line) if c.isalnum()]
    start = "".join(line[at].lower()[0] for at in places).find(letters(words))
    if start < 0 or not letters(words):
        return None
    end = places[min(start + len(letters(words)), len(places)) - 1] + 1
    return len(line[: places[start]].encode()), len(line[:end].encode())


def tellings(attempt: Label, lines: list[str]) -> list[int]:
    words = letters(attempt["words"])
    holding = [at for at, line in enumerate(lines) if words in letters(line)]
    if "before" in attempt:
        lead = letters(attempt["before"])[-12:]
        return [at for at in holding if lead + words in letters("".join(lines[max(at - 1, 0) : at + 1]))] or holding[:1]
    groups = [lines_of(sentence, lines) for sentence in attempt["sentences"]]
    return [at for group in groups for at in ([at for at in group if at in holding] or group)]


def symptom_targets(label: Label, row: Label, lines: list[str], means: torch.Tensor) -> torch.Tensor:
    """Where no symptoms are marked, they are the lines most like what was first typed."""
    targets = torch.zeros(len(lines))
    if "symptoms" in label:
        targets[[at for sentence in label["symptoms"] for at in lines_of(sentence, lines)]] = 1
        return targets
    stems = [{word[:5] for word in re.findall(r"\w{3,}", text.lower())} for text in [label["first"], *lines]]
    weight = {stem: 1 / (1 + sum(stem in line for line in stems[1:])) ** 0.5 for stem in stems[0]}
    shared = torch.tensor([sum(weight[stem] for stem in stems[0] & line) for line in stems[1:]])
    cosines = torch.nn.functional.normalize(means, dim=1) @ torch.tensor(row["first"])
    likeness = cosines + shared / sum(weight.values())
    return ((likeness / likeness.max() - 0.65) / 0.25).clamp(0, 1)


def report(label: Label, row: Label, states: torch.Tensor) -> Report:
    lines = [line["text"] for line in row["lines"]]
    pieces = states.split([len(line["spans"]) for line in row["lines"]])
    answers, kinds = torch.zeros(len(lines), len(ANSWERS)), torch.zeros(len(lines), len(KINDS))
    words = [torch.zeros(len(piece) + 1) for piece in pieces]
    for attempt in label["attempts"]:
        outcome = attempt["outcome"]
        for at in tellings(attempt, lines):
            said = [True, outcome == "success", outcome in SETBACKS, outcome == "harmful", outcome == "temporary"]
            answers[at, :5] = answers[at, :5].maximum(torch.tensor(said).float())
            kinds[at, KINDS.index(attempt["kind"])] = 1
            if span := byte_span(lines[at], attempt["words"]):
                spans = row["lines"][at]["spans"]
                words[at][[n for n, (start, end) in enumerate(spans) if start < span[1] and end > span[0]]] = 1
        for sentence in attempt.get("evidence", []):
            answers[lines_of(sentence, lines), 6 if outcome == "success" else 7] = float(outcome != "unknown")
    for at, own in enumerate(words):
        if answers[at, 0] and not own.any():
            own.fill_(-1)
        own[-1] = -1
    means = torch.stack([piece[:, STATE_WIDTH // 2 :].float().sum(0) for piece in pieces])
    answers[:, 5] = symptom_targets(label, row, lines, means)
    if "symptoms" in label:
        answers[:, 0 if "is_list" in label else 6 :] = -1
    gap = states.new_zeros(1, STATE_WIDTH)
    return Report(
        label=label,
        texts=lines,
        states=torch.cat([part for piece in pieces for part in (piece, gap)]),
        lengths=torch.tensor([len(own) for own in words]),
        features=torch.tensor([line["features"] for line in row["lines"]]),
        answers=answers,
        kinds=kinds / kinds.sum(1, keepdim=True).clamp(min=1),
        words=torch.cat(words),
    )


def load(name: str, labels: list[Label], reuse: bool) -> list[Report]:
    """The binary's own code splits the reports and runs the embedding model, so that training sees what it will."""
    listing = WORK / f"{name}.txt"
    if not (reuse and listing.with_suffix(".jsonl").exists()):
        listing.write_text("".join(f"{label['path']}\t{label['first']}\n" for label in labels))
        command = ["cargo", "bench", "-q", "--profile", "dev", "--bench", "extraction", "--", "inputs", str(listing)]
        subprocess.run(command, cwd=ROOT, check=True)
    by_path = {str(label["path"]): label for label in labels}
    numbers = np.memmap(listing.with_suffix(".states"), dtype="<i2", mode="r").reshape(-1, STATE_WIDTH)
    reports, start = [], 0
    for text in listing.with_suffix(".jsonl").read_text().split("\n")[:-1]:
        row = json.loads(text)
        end = start + sum(len(line["spans"]) for line in row["lines"])
        if end > start:
            states = torch.from_numpy(numbers[start:end] / np.float32(STATE_SCALE))
            reports.append(report(by_path[row["file"]], row, states))
        start = end
    return reports


def everything(corpus: Path, reuse: bool) -> list[Report]:
    WORK.mkdir(parents=True, exist_ok=True)
    reports = load("corpus", corpus_labels(corpus), reuse)
    for file in sorted((ROOT / "training" / "stories").glob("*.txt")):
        reports += load(file.stem, story_labels(file.stem, file.read_text()), reuse)
    for file in sorted((ROOT / "training" / "sentences").glob("*.txt")):
        reports += load(file.stem, sentence_labels(file), reuse)
    reports += load("plain", story_labels("plain", plain.stories()), reuse)
    return reports
