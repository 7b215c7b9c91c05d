"""Trains the reader. Run it through `training/retrain`; docs/reading.md says on what."""

import argparse
import json
import random
from collections import Counter
from pathlib import Path

import torch
from torch.nn import functional

import data
from data import ANSWERS, KINDS, STATE_WIDTH, Report
from network import Reader, export

MEMBERS = 4
FOLDS = 3
EPOCHS = 10
# Each epoch takes every real report, and this share of the model-written ones.
WRITTEN_SHARE = 0.5
# They are plainer than real ones, so each also counts for less.
WRITTEN_WEIGHT = 0.4
REPORTS_A_STEP = 4
LEARNING_RATE = 2e-3
# Columns of reading::features.
SECTIONS = slice(4, 17)
FROM_RULES = slice(32, None)
# As in reading::learned.
TELLINGS = 5
FIX_AND_FAILED = [ANSWERS.index("fix"), ANSWERS.index("failed")]


def known_loss(logits: torch.Tensor, targets: torch.Tensor) -> torch.Tensor:
    losses = functional.binary_cross_entropy_with_logits(logits, targets.clamp(min=0), reduction="none")
    return (losses * (targets >= 0)).sum()


def outcome_loss(answers: torch.Tensor, kinds: torch.Tensor, report: Report) -> torch.Tensor:
    """On what is stored in the end: which kinds worked and which failed, whichever lines tell of it."""
    chances = answers[:, FIX_AND_FAILED].sigmoid()[:, :, None] * kinds.softmax(1)[:, None]
    anywhere = 1 - (1 - chances.topk(min(TELLINGS, len(chances)), 0).values).prod(0)
    return functional.binary_cross_entropy(anywhere.clamp(1e-5, 1 - 1e-5), report.outcomes, reduction="sum")


def loss_on(network: Reader, report: Report) -> torch.Tensor:
    states = report.states * ((torch.rand(STATE_WIDTH) > 0.2) / 0.8)
    states[torch.rand(len(states)) < 0.08] = 0
    features = report.features.clone()
    # Another team's headings and verbs may be unknown to the rules, and release 0.1 stored no headings.
    if random.random() < 0.15:
        features[:, SECTIONS] = 0
        features[:, SECTIONS.start] = 1
    if random.random() < 0.15:
        features[:, FROM_RULES] = 0
    answers, alone, kinds, words = network(states, report.lengths, features)
    loss = known_loss(answers, report.answers) + 0.3 * known_loss(alone, report.answers)
    # Labellers often disagree on the kind.
    likely_kinds = 0.9 * report.kinds + 0.1 * report.kinds.mean(1, keepdim=True)
    loss = loss + 0.2 * known_loss(words, report.words) - (kinds.log_softmax(1) * likely_kinds).sum()
    # Only a report's best few lines are shown, so they also compete with each other.
    for column in FIX_AND_FAILED:
        if (right := report.answers[:, column] > 0).any():
            loss = loss + answers[:, column].logsumexp(0) - answers[right, column].logsumexp(0)
    if "is_list" not in report.label:
        loss = loss + 3 * outcome_loss(answers, kinds, report)
    return loss / 100 * (1 if report.organisation else WRITTEN_WEIGHT)


def train(reports: list[Report], seed: int) -> Reader:
    torch.manual_seed(seed)
    random.seed(seed)
    network = Reader(reports[0].features.shape[1])
    with torch.no_grad():
        # Few lines tell of a remedy, and the kinds that the lexicon names are a good first guess.
        network.alone.bias.fill_(-2.5)
        network.word.bias.fill_(-3)
        network.kind.weight[:, -len(KINDS) :] += 1.5 * torch.eye(len(KINDS))
    order = [one for _ in range(EPOCHS) for one in random.sample(reports, len(reports))]
    order = [one for one in order if one.organisation or random.random() < WRITTEN_SHARE]
    steps = range(0, len(order), REPORTS_A_STEP)
    optimiser = torch.optim.AdamW(network.parameters(), LEARNING_RATE, weight_decay=0.05, fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimiser, LEARNING_RATE, total_steps=len(steps), pct_start=0.1, anneal_strategy="linear"
    )
    for start in steps:
        for report in order[start : start + REPORTS_A_STEP]:
            loss_on(network, report).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 2.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
    return network.eval()


def folds(reports: list[Report]) -> list[set[str]]:
    """The tuning organisations, in groups with about as many reports each."""
    sizes = Counter(one.organisation for one in reports if one.organisation not in data.HELD_OUT | {""})
    groups: list[set[str]] = [set() for _ in range(FOLDS)]
    for name in sorted(sizes, key=lambda name: (-sizes[name], name)):
        min(groups, key=lambda group: sum(sizes[own] for own in group)).add(name)
    return groups


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--reuse", action="store_true", help="keep the token states of the last run")
    parser.add_argument("--only", choices=["tuning", "held-out", "shipped"], help="train only these weights")
    arguments = parser.parse_args()
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    reports = data.everything(arguments.corpus.resolve(), arguments.reuse)

    def make(file: Path, left_out: set[str]) -> None:
        print(f"training {file.name}", flush=True)
        kept = [one for one in reports if one.organisation not in left_out]
        export([train(kept, seed) for seed in range(MEMBERS)], file)

    unseen = dict.fromkeys(data.HELD_OUT, "held-out.onnx")
    for number, group in enumerate(folds(reports)):
        unseen |= dict.fromkeys(group, f"tuning-{number}.onnx")
        if arguments.only in (None, "tuning"):
            make(data.WORK / f"tuning-{number}.onnx", group | data.HELD_OUT)
    (data.WORK / "unseen.json").write_text(json.dumps(unseen))
    if arguments.only in (None, "held-out"):
        make(data.WORK / "held-out.onnx", data.HELD_OUT)
    if arguments.only in (None, "shipped"):
        make(data.ROOT / "crates/core/src/embed/reader.onnx", set())


if __name__ == "__main__":
    main()
