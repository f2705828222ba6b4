"""Builds a benchmark's Keras model from PyTorch's own modules, with the same weights.

Images and sequences keep their channels last in memory.
"""

import io
import json
import re
import zipfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

import h5py
import torch
from torch import Tensor, nn
from torch.nn import functional

type Config = dict[str, Any]
type Weights = Callable[[str], list[Tensor]]
"""The arrays of a layer, or of the one at this path inside it."""

ACTIVATIONS: dict[str, Callable[[Tensor], Tensor]] = {
    "linear": lambda x: x,
    "relu": functional.relu,
    "tanh": torch.tanh,
    "gelu": functional.gelu,
}


class Apply(nn.Module):  # type: ignore[misc]
    """Calls `function` with the modules and then the inputs."""

    def __init__(self, function: Callable[..., Tensor], *parts: nn.Module) -> None:
        super().__init__()
        self.function, self.parts = function, nn.ModuleList(parts)

    def forward(self, *inputs: Tensor) -> Tensor:
        return self.function(*self.parts, *inputs)


def holding(module: nn.Module, **values: Tensor) -> nn.Module:
    with torch.no_grad():
        for name, value in values.items():
            getattr(module, name).copy_(value)
    return module


def channels_first(module: nn.Module, activation: str = "linear") -> nn.Module:
    finish = ACTIVATIONS[activation]
    return Apply(lambda part, x: finish(part(x.movedim(-1, 1))).movedim(1, -1), module)


def linear(kernel: Tensor, bias: Tensor) -> nn.Module:
    kernel = kernel.reshape(-1, bias.numel())
    return holding(nn.Linear(*kernel.shape), weight=kernel.T, bias=bias.flatten())


def dense(config: Config, weights: Weights) -> nn.Module:
    finish = ACTIVATIONS[config["activation"]]
    return Apply(lambda part, x: finish(part(x)), linear(*weights("")))


def convolution(config: Config, weights: Weights) -> nn.Module:
    kernel, *bias = weights("")
    kind = nn.Conv2d if kernel.ndim == 4 else nn.Conv1d
    padding = [size // 2 * (config["padding"] == "same") for size in config["kernel_size"]]
    module = kind(*kernel.shape[-2:], config["kernel_size"], config["strides"], padding, bias=bool(bias))
    holding(module, weight=kernel.movedim((-1, -2), (0, 1)), **({"bias": bias[0]} if bias else {}))
    return channels_first(module.to(memory_format=torch.channels_last), config["activation"])


def batch_normalization(config: Config, weights: Weights) -> nn.Module:
    gamma, beta, mean, variance = weights("")
    module = nn.BatchNorm2d(len(gamma), config["epsilon"], 1 - config["momentum"])
    return channels_first(holding(module, weight=gamma, bias=beta, running_mean=mean, running_var=variance))


def layer_normalization(config: Config, weights: Weights) -> nn.Module:
    gamma, beta = weights("")
    return holding(nn.LayerNorm(len(gamma), config["epsilon"]), weight=gamma, bias=beta)


def attention(config: Config, weights: Weights) -> nn.Module:
    def attend(query: nn.Module, key: nn.Module, value: nn.Module, out: nn.Module, x: Tensor, y: Tensor) -> Tensor:
        heads = (h.unflatten(-1, (config["num_heads"], -1)).transpose(1, 2) for h in (query(x), key(y), value(y)))
        return out(functional.scaled_dot_product_attention(*heads).transpose(1, 2).flatten(2))

    return Apply(attend, *(linear(*weights(f"{name}_dense/")) for name in ("query", "key", "value", "output")))


def recurrent(config: Config, weights: Weights, cells: tuple[str, ...] = ("",)) -> nn.Module:
    """Two cells make it bidirectional."""
    units, is_gru = config["units"], "reset_after" in config
    module = (nn.GRU if is_gru else nn.LSTM)(
        len(weights(f"{cells[0]}cell/")[0]), units, batch_first=True, bidirectional=len(cells) == 2
    )
    order = torch.arange((3 if is_gru else 4) * units).reshape(-1, units)
    order = (order[[1, 0, 2]] if is_gru else order).flatten()
    for cell, suffix in zip(cells, ("l0", "l0_reverse"), strict=False):
        kernel, recurrent_kernel, bias = (weight[..., order] for weight in weights(f"{cell}cell/"))
        biases = bias if is_gru else (bias, torch.zeros_like(bias))
        values = zip(
            ("weight_ih", "weight_hh", "bias_ih", "bias_hh"), (kernel.T, recurrent_kernel.T, *biases), strict=True
        )
        holding(module, **{f"{name}_{suffix}": value for name, value in values})
        getattr(module, f"bias_hh_{suffix}").requires_grad_(is_gru)

    def run(part: nn.Module, x: Tensor) -> Tensor:
        sequences, state = part(x)
        return sequences if config["return_sequences"] else torch.cat(list(state if is_gru else state[0]), -1)

    return Apply(run, module)


def pooling(kind: Callable[..., nn.Module]) -> Callable[[Config, Weights], nn.Module]:
    return lambda config, _: channels_first(kind(config["pool_size"], config["strides"]))


MAKERS: dict[str, Callable[[Config, Weights], nn.Module]] = {
    "Dense": dense,
    "Conv1D": convolution,
    "Conv2D": convolution,
    "BatchNormalization": batch_normalization,
    "LayerNormalization": layer_normalization,
    "MultiHeadAttention": attention,
    "LSTM": recurrent,
    "GRU": recurrent,
    "Bidirectional": lambda config, w: recurrent(config["layer"]["config"], w, ("forward_layer/", "backward_layer/")),
    "Embedding": lambda _, weights: nn.Embedding.from_pretrained(weights("")[0], freeze=False),
    "MaxPooling1D": pooling(nn.MaxPool1d),
    "MaxPooling2D": pooling(nn.MaxPool2d),
    "AveragePooling2D": pooling(nn.AvgPool2d),
    "GlobalAveragePooling1D": lambda *_: Apply(lambda x: x.mean(1)),
    "GlobalAveragePooling2D": lambda *_: Apply(lambda x: x.mean((1, 2))),
    "GlobalMaxPooling1D": lambda *_: Apply(lambda x: x.amax(1)),
    "Flatten": lambda *_: nn.Flatten(),
    "ReLU": lambda *_: nn.ReLU(),
    "Dropout": lambda config, _: nn.Dropout(config["rate"]),
    "Add": lambda *_: Apply(torch.add),
}


class Twin(nn.Module):  # type: ignore[misc]
    def __init__(self, file: Path) -> None:
        super().__init__()
        with zipfile.ZipFile(file) as archive:
            first, *entries = json.loads(archive.read("config.json"))["config"]["layers"]
            store = h5py.File(io.BytesIO(archive.read("model.weights.h5")))
        places, counts = {first["config"]["name"]: 0}, Counter[str]()
        self.layers = nn.ModuleList()
        self.sources: list[list[int]] = []
        for entry in entries:
            stem = re.sub(r"(?<=.)([A-Z][a-z])|(?<=[a-z])([A-Z])", r"_\g<0>", entry["class_name"]).lower()
            path = f"layers/{stem}_{counts[stem]}/" if counts[stem] else f"layers/{stem}/"
            counts[stem] += 1

            def weights(inner: str, path: str = path) -> list[Tensor]:
                return [torch.tensor(array[()]) for array in store[f"{path}{inner}vars"].values()]

            self.layers.append(MAKERS[entry["class_name"]](entry["config"], weights))
            names = re.findall(r'"keras_history": \["(\w+)"', json.dumps(entry.get("inbound_nodes")))
            self.sources.append([places[name] for name in names] or [len(self.sources)])
            places[entry["config"]["name"]] = len(self.sources)

    def forward(self, x: Tensor) -> Tensor:
        values = [x]
        for layer, sources in zip(self.layers, self.sources, strict=True):
            values.append(layer(*(values[source] for source in sources)))
        return values[-1]
