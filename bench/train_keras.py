"""Keras's side of a training benchmark, on any back end. It answers the requests that training.py describes."""

import argparse
import sys
import time
from pathlib import Path

import keras
import numpy as np


def prepare(options: argparse.Namespace, file: str) -> keras.Model:
    model = keras.saving.load_model(options.folder / file)
    model.compile(
        optimizer="adam",
        loss=keras.losses.SparseCategoricalCrossentropy(from_logits=True),
        metrics=["accuracy"],
        jit_compile=bool(options.jit_compile),
        steps_per_execution=options.steps_per_execution,
    )
    return model


def serve(options: argparse.Namespace) -> None:
    with np.load(options.folder / "data.npz") as data:
        x, y = data["x"], data["y"]
    batch = options.batch
    start = time.perf_counter()
    model = prepare(options, "model.keras")
    model.fit(x[:batch], y[:batch], batch, verbose=0)
    first_step = time.perf_counter() - start
    # Only the epoch is timed, so Keras is not charged for setting up each fit.
    times: list[float] = []
    clock = keras.callbacks.LambdaCallback(
        on_epoch_begin=lambda *_: times.append(time.perf_counter()),
        on_epoch_end=lambda *_: times.append(time.perf_counter()),
    )
    for line in sys.stdin:
        request, count = line.split()
        steps = int(count)
        if request == "start":
            print(first_step, flush=True)
        elif request == "fit":
            model.fit(x[: steps * batch], y[: steps * batch], batch, verbose=0, callbacks=[clock])
            print((times[-1] - times[-2]) / steps, flush=True)
        else:
            fresh = prepare(options, "without_dropout.keras")
            logits = fresh.predict(x[:batch], batch, verbose=0)
            losses = fresh.fit(x[:batch], y[:batch], batch, epochs=steps, verbose=0).history["loss"]
            print(*logits.ravel().tolist(), *losses, flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jit-compile", type=int, required=True)
    parser.add_argument("--steps-per-execution", type=int, required=True)
    parser.add_argument("batch", type=int)
    parser.add_argument("folder", type=Path)
    serve(parser.parse_args())
