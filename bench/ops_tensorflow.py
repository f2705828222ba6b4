"""Python TensorFlow's side of the sample of ops, and of the image pipeline. It answers as ops.py describes."""

import sys
import time
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf


def checksum(result: Any) -> float:
    return float(np.abs(result.numpy().astype("complex128")).sum())


def seconds_per_call(op: Callable[[], Any], inputs: dict[str, Any], taped: bool, calls: int) -> float:
    with tf.GradientTape() if taped else nullcontext() as tape:
        if tape:
            tape.watch([inputs["x"], inputs["image"]])
        start = time.perf_counter()
        for _ in range(calls):
            op()
        return (time.perf_counter() - start) / calls


def write_photos(folder: Path, count: int) -> None:
    for number in range(count):
        coarse = tf.random.stateless_uniform([47, 63, 3], [number, 0], maxval=255)
        photo = tf.cast(tf.image.resize(coarse, [375, 500]), tf.uint8)
        tf.io.write_file(str(folder / f"{number:03}.jpg"), tf.io.encode_jpeg(photo))


def run_pipeline(folder: Path) -> tuple[float, float]:
    def load(path: Any) -> Any:
        photo = tf.io.decode_jpeg(tf.io.read_file(path), channels=3)
        return tf.image.flip_left_right(tf.image.resize(photo, [224, 224])) / 255

    files = tf.data.Dataset.list_files(str(folder / "*.jpg"), shuffle=False).repeat(8)
    batches = files.map(load, num_parallel_calls=tf.data.AUTOTUNE).batch(32).prefetch(tf.data.AUTOTUNE)
    start = time.perf_counter()
    count, last = 0, None
    for batch in batches:
        count, last = count + 1, batch
    return (time.perf_counter() - start) / count, checksum(last)


def serve(folder: Path) -> None:
    expressions = (folder / "expressions.txt").read_text().splitlines()
    inputs: dict[str, Any] = {}
    op: Callable[[], Any] = tf.no_op
    for line in sys.stdin:
        request, number = line.split()[0], int(line.split()[1])
        if request == "size":
            inputs = {name: tf.constant(array) for name, array in np.load(folder / f"{number}.npz").items()}
            print(int(tf.size(inputs["x"])), flush=True)
        elif request == "op":
            op = eval(f"lambda: {expressions[number]}", {"tf": tf, **inputs})
            print(checksum(op()), flush=True)
        elif request == "photos":
            write_photos(folder, number)
            print(number, flush=True)
        elif request == "pipeline":
            print(*run_pipeline(folder), flush=True)
        else:
            print(seconds_per_call(op, inputs, request == "taped", number), flush=True)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))
