"""Serves BERT-shaped embedding models on loopback, as OpenAI's API does, on one thread.

    pip install torch safetensors tokenizers huggingface_hub
    python benches/matching/serve.py PORT

A request names a model on Hugging Face, such as intfloat/e5-small-v2.
"""

import functools
import json
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file
from tokenizers import Tokenizer
from torch.nn import functional

MOST_TOKENS = 128


class Model:
    def __init__(self, name: str) -> None:
        self.config = json.loads(Path(hf_hub_download(name, "config.json")).read_text())
        self.weights = load_file(hf_hub_download(name, "model.safetensors"))
        tokenizer = Tokenizer.from_file(hf_hub_download(name, "tokenizer.json"))
        tokenizer.padding = tokenizer.truncation = None
        self.tokenizer = tokenizer.compile()

    def linear(self, x: torch.Tensor, name: str) -> torch.Tensor:
        return functional.linear(x, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])

    def norm(self, x: torch.Tensor, name: str) -> torch.Tensor:
        weight, bias = (self.weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(x, weight.shape, weight, bias, self.config["layer_norm_eps"])

    def layer(self, x: torch.Tensor, name: str) -> torch.Tensor:
        shape = (len(x), self.config["num_attention_heads"], -1)
        query, key, value = (
            self.linear(x, f"{name}.attention.self.{part}").view(shape).transpose(0, 1)
            for part in ("query", "key", "value")
        )
        seen = functional.scaled_dot_product_attention(query, key, value).transpose(0, 1)
        seen = self.linear(seen.flatten(1), f"{name}.attention.output.dense")
        x = self.norm(x + seen, f"{name}.attention.output")
        inner = functional.gelu(self.linear(x, f"{name}.intermediate.dense"))
        return self.norm(x + self.linear(inner, f"{name}.output.dense"), f"{name}.output")

    def embed(self, text: str) -> list[float]:
        *ids, end = self.tokenizer.encode(text).ids
        ids = [*ids[: MOST_TOKENS - 1], end]
        word, position, kind = (
            self.weights[f"embeddings.{part}_embeddings.weight"]
            for part in ("word", "position", "token_type")
        )
        x = self.norm(word[ids] + position[: len(ids)] + kind[0], "embeddings")
        for layer in range(self.config["num_hidden_layers"]):
            x = self.layer(x, f"encoder.layer.{layer}")
        values: list[float] = x.mean(0).tolist()
        return values


load = functools.cache(Model)


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["content-length"])))
        vectors = map(load(request["model"]).embed, request["input"])
        data = [{"index": at, "embedding": vector} for at, vector in enumerate(vectors)]
        body = json.dumps({"data": data}).encode()
        self.send_response(200)
        self.send_header("content-length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


if __name__ == "__main__":
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    HTTPServer(("127.0.0.1", int(sys.argv[1])), Handler).serve_forever()
