"""The reader's network: one part looks at a sentence's tokens, the other along the report's sentences."""

import warnings
from pathlib import Path

import torch
from torch import nn
from torch.nn import functional

from data import ANSWERS, KINDS, STATE_WIDTH

TOKEN_WIDTH = 96
SENTENCE_WIDTH = 96
CONTEXT_WIDTH = 48
POOLED_WIDTH = 3 * TOKEN_WIDTH


class Reader(nn.Module):
    def __init__(self, features: int, dropout: float = 0.4) -> None:
        super().__init__()
        self.project = nn.Linear(STATE_WIDTH, TOKEN_WIDTH)
        self.neighbours = nn.ModuleList(nn.Linear(3 * TOKEN_WIDTH, TOKEN_WIDTH) for _ in range(2))
        self.word = nn.Linear(TOKEN_WIDTH, 1)
        self.sentence = nn.Linear(POOLED_WIDTH + features, SENTENCE_WIDTH)
        self.kind = nn.Linear(POOLED_WIDTH + features, len(KINDS))
        self.context = nn.LSTM(SENTENCE_WIDTH, CONTEXT_WIDTH, bidirectional=True)
        self.alone = nn.Linear(SENTENCE_WIDTH, len(ANSWERS))
        self.in_context = nn.Linear(2 * CONTEXT_WIDTH, len(ANSWERS))
        self.dropout = dropout

    def drop(self, values: torch.Tensor) -> torch.Tensor:
        return functional.dropout(values, self.dropout, self.training)

    def tokens(self, states: torch.Tensor, is_word: torch.Tensor | None = None) -> torch.Tensor:
        """`is_word` keeps the rows between sentences at zero, so that a whole report can go through at once."""
        hidden = functional.relu(self.project(states))
        for layer in self.neighbours:
            hidden = hidden if is_word is None else hidden * is_word
            padded = functional.pad(hidden, (0, 0, 1, 1))
            hidden = hidden + functional.relu(layer(torch.cat([padded[:-2], hidden, padded[2:]], 1)))
        return hidden if is_word is None else hidden * is_word

    def lines(self, pooled: torch.Tensor, features: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """The logits of each line's answers, of the same without its context, and of its kind."""
        given = torch.cat([self.drop(pooled), features], 1)
        sentences = self.drop(functional.relu(self.sentence(given)))
        context = self.drop(self.context(sentences[:, None])[0][:, 0])
        alone = self.alone(sentences)
        return alone + self.in_context(context), alone, self.kind(given)

    def forward(self, states: torch.Tensor, lengths: torch.Tensor, features: torch.Tensor) -> tuple[torch.Tensor, ...]:
        """A whole report at once. It equals `pool` on each sentence, and then `lines`."""
        line = torch.repeat_interleave(lengths)
        is_word = torch.ones(len(states), 1)
        is_word[lengths.cumsum(0) - 1] = 0
        hidden = self.tokens(states, is_word)
        words = self.word(hidden)
        weights = words.sigmoid() * is_word
        sums = torch.zeros(len(lengths), 2 * TOKEN_WIDTH + 1)
        sums = sums.index_add(0, line, torch.cat([hidden, hidden * weights, weights], 1))
        total, named, weight = sums.split([TOKEN_WIDTH, TOKEN_WIDTH, 1], 1)
        largest = torch.segment_reduce(hidden, "max", lengths=lengths)
        pooled = torch.cat([largest, total / (lengths[:, None] - 1).clamp(min=1), named / (weight + 0.1)], 1)
        return *self.lines(pooled, features), words[:, 0]

    def pool(self, states: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """One sentence as a vector, and how likely each token is to name a remedy."""
        hidden = self.tokens(states)
        weights = self.word(hidden).sigmoid()
        named = (hidden * weights).sum(0) / (weights.sum() + 0.1)
        return torch.cat([hidden.amax(0), hidden.mean(0), named]), weights[:, 0]


class Ensemble(nn.Module):
    """What ships: the mean of several networks. The binary asks for the first two outputs, or the last two."""

    def __init__(self, members: list[Reader]) -> None:
        super().__init__()
        self.members = members
        self.registered = nn.ModuleList(members)

    def forward(self, states: torch.Tensor, vectors: torch.Tensor, features: torch.Tensor) -> tuple[torch.Tensor, ...]:
        own_vectors, words = zip(*(member.pool(states) for member in self.members), strict=True)
        pairs = zip(self.members, vectors.split(POOLED_WIDTH, 1), strict=True)
        answers, _, kinds = zip(*(member.lines(own, features) for member, own in pairs), strict=True)
        return (
            torch.cat(own_vectors),
            torch.stack(words).mean(0),
            torch.stack(answers).sigmoid().mean(0)[:, : ANSWERS.index("symptom") + 1],
            torch.stack(kinds).softmax(2).mean(0),
        )


def export(members: list[Reader], file: Path) -> None:
    features = members[0].sentence.in_features - POOLED_WIDTH
    example = (torch.zeros(5, STATE_WIDTH), torch.zeros(7, len(members) * POOLED_WIDTH), torch.zeros(7, features))
    # They are about batches, of which there are none.
    warnings.filterwarnings("ignore", module="torch.onnx")
    torch.onnx.export(
        Ensemble(members).eval(),
        example,
        file,
        input_names=["states", "vectors", "features"],
        output_names=["vector", "words", "answers", "kinds"],
        dynamic_axes={"states": {0: "tokens"}, "vectors": {0: "lines"}, "features": {0: "lines"}},
        dynamo=False,
    )
