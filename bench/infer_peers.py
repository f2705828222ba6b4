"""The Python sides of an inference benchmark: OpenVINO and ONNX Runtime of environment-peers.yml, and LiteRT.

infer_peers.py PEER THREADS FOLDER INPUT.npy answers the requests that inference.py describes.
"""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

import no_telemetry  # noqa: F401

type Array = NDArray[Any]
type Prepared = tuple[Callable[[], object], Callable[[], Array]]
"""The leanest way to make one call, and a way to read its result."""


def prepare_openvino(threads: int, folder: Path, x: Array, precision: str = "f32") -> Prepared:
    import openvino

    core = openvino.Core()
    model = core.read_model(folder / "openvino.xml")
    model.reshape(list(x.shape))
    settings = {
        "PERFORMANCE_HINT": "LATENCY",
        "INFERENCE_PRECISION_HINT": precision,
        "INFERENCE_NUM_THREADS": threads,
        "ENABLE_HYPER_THREADING": True,  # Otherwise it may use fewer threads than the other sides.
    }
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    request.set_input_tensor(openvino.Tensor(x, shared_memory=True))
    # The base class's method skips the Python wrapper's handling of inputs and outputs.
    infer = super(openvino.InferRequest, request).infer
    return lambda: infer({}, True, False), lambda: request.get_output_tensor().data


def prepare_onnxruntime(threads: int, folder: Path, x: Array) -> Prepared:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    path = folder / "model.onnx"
    (fed,) = onnxruntime.InferenceSession(path, options).get_inputs()
    options.add_free_dimension_override_by_name(fed.shape[0], len(x))
    session = onnxruntime.InferenceSession(path, options)
    binding = session.io_binding()
    binding.bind_cpu_input(fed.name, x)
    binding.bind_output(session.get_outputs()[0].name)
    return lambda: session.run_with_iobinding(binding), lambda: binding.copy_outputs_to_cpu()[0]


def prepare_litert(threads: int, folder: Path, x: Array) -> Prepared:
    from ai_edge_litert.interpreter import Interpreter

    interpreter = Interpreter(str(folder / f"x{len(x)}.tflite"), num_threads=threads)
    interpreter.allocate_tensors()
    (fed,), (result,) = interpreter.get_input_details(), interpreter.get_output_details()
    interpreter.set_tensor(fed["index"], x)
    return interpreter.invoke, lambda: interpreter.get_tensor(result["index"])


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def serve(peer: str, threads: str, folder: str, input_file: str, each: str = "") -> None:
    """With `each`, it only prints the output for each row of the input, given as a batch of one."""
    peers: dict[str, Callable[[int, Path, Array], Prepared]] = {
        "openvino": prepare_openvino,
        "openvino_bf16": partial(prepare_openvino, precision="bf16"),
        "onnxruntime": prepare_onnxruntime,
        "litert": prepare_litert,
    }
    x = np.load(input_file)
    fed = x[:1].copy() if each else x
    call, result = peers[peer](int(threads), Path(folder), fed)
    if each:
        for row in x:
            fed[0] = row  # Only OpenVINO is asked, which reads this memory.
            call()
            print(*result().ravel().tolist())
        return
    for line in sys.stdin:
        request, calls = line.split()
        if request == "output":
            call()
            print(*result().ravel().tolist(), flush=True)
        else:
            print(median(seconds(call) for _ in range(int(calls))), flush=True)


if __name__ == "__main__":
    serve(*sys.argv[1:])
