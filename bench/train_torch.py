"""train_torch.py eager|compiled BATCH FOLDER: PyTorch's side of a training benchmark, as training.py describes."""

import math
import sys
import time
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from torch_twin import Twin

KERAS_EPSILON = 1e-7


class Trainer:
    def __init__(self, file: Path, mode: str) -> None:
        self.model = Twin(file)
        trained = [weight for weight in self.model.parameters() if weight.requires_grad]
        self.optimizer = torch.optim.Adam(trained, eps=KERAS_EPSILON, fused=True)
        self.correct = torch.zeros((), dtype=torch.int64)
        self.measure = torch.compile(self._measure) if mode == "compiled" else self._measure

    def _measure(self, x: Tensor, y: Tensor) -> tuple[Tensor, Tensor]:
        logits = self.model(x)
        return torch.nn.functional.cross_entropy(logits, y), (logits.argmax(-1) == y).sum()

    def step(self, x: Tensor, y: Tensor) -> Tensor:
        loss, correct = self.measure(x, y)
        loss.backward()
        self.optimizer.step()
        self.optimizer.zero_grad()
        self.correct += correct
        return loss.detach()


def check(trainer: Trainer, x: Tensor, y: Tensor, steps: int) -> list[float]:
    numbers: list[float] = trainer.model.eval()(x).flatten().tolist()
    trainer.model.train()
    (settings,) = trainer.optimizer.param_groups
    for step in range(1, steps + 1):
        # Keras adds its epsilon before it corrects the bias.
        settings["eps"] = KERAS_EPSILON / math.sqrt(1 - settings["betas"][1] ** step)
        numbers.append(trainer.step(x, y).item())
    return numbers


def serve(mode: str, batch: int, folder: Path) -> None:
    with np.load(folder / "data.npz") as data:
        x, y = torch.from_numpy(data["x"]), torch.from_numpy(data["y"]).long()
    start = time.perf_counter()
    trainer = Trainer(folder / "model.keras", mode)
    trainer.step(x[:batch], y[:batch])
    first_step = time.perf_counter() - start
    for line in sys.stdin:
        request, count = line.split()
        steps = int(count)
        if request == "start":
            print(first_step, flush=True)
        elif request == "fit":
            start = time.perf_counter()
            for rows in torch.randperm(steps * batch).split(batch):
                trainer.step(x.index_select(0, rows), y.index_select(0, rows))
            print((time.perf_counter() - start) / steps, flush=True)
        else:
            print(*check(Trainer(folder / "without_dropout.keras", mode), x[:batch], y[:batch], steps), flush=True)


if __name__ == "__main__":
    serve(sys.argv[1], int(sys.argv[2]), Path(sys.argv[3]))
