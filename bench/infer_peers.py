"""OpenVINO's and ONNX Runtime's sides of an inference benchmark. It runs in environment-peers.yml's Python.

infer_peers.py convert FOLDER                 Adds each one's own format to an exported model's folder.
infer_peers.py PEER THREADS FOLDER INPUT.npy  Answers the requests that inference.py describes.
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
from numpy.typing import NDArray

type Array = NDArray[Any]
type Prepared = tuple[Callable[[], object], Callable[[], Array]]
"""The leanest way to make one call, and a way to read its result."""

# Both would otherwise report their use over the network. OpenVINO does without a package that cannot be imported.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]


class Erfc:
    """Teaches tf2onnx the op in Keras's GELU, as 1 - erf(x)."""

    @classmethod
    def version_9(cls, graph: Any, node: Any, **_: object) -> None:
        one = graph.make_const(f"{node.name}/one", np.array(1, np.float32))
        erf = graph.make_node("Erf", node.input)
        node.type = "Sub"
        graph.replace_inputs(node, [one.output[0], erf.output[0]])


def convert(folder: Path) -> None:
    import openvino
    import tf2onnx.convert
    import tf2onnx.handler

    saved_model = str(folder / "saved_model")
    openvino.save_model(openvino.Core().read_model(saved_model), folder / "openvino.xml", compress_to_fp16=False)
    tf2onnx.handler.tf_op("Erfc")(Erfc)
    sys.argv[1:] = ["--saved-model", saved_model, "--opset", "18", "--output", str(folder / "model.onnx")]
    tf2onnx.convert.main()


def prepare_openvino(threads: int, folder: Path, x: Array) -> Prepared:
    import openvino

    core = openvino.Core()
    model = core.read_model(folder / "openvino.xml")
    model.reshape(list(x.shape))
    settings = {
        "PERFORMANCE_HINT": "LATENCY",
        "INFERENCE_PRECISION_HINT": "f32",
        "INFERENCE_NUM_THREADS": threads,
        "ENABLE_HYPER_THREADING": True,  # Otherwise it may use fewer threads than the other sides.
    }
    request = core.compile_model(model, "CPU", settings).create_infer_request()
    request.set_input_tensor(openvino.Tensor(x))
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


def seconds(call: Callable[[], object]) -> float:
    start = time.perf_counter()
    call()
    return time.perf_counter() - start


def serve(peer: str, threads: str, folder: str, input_file: str) -> None:
    prepare = {"openvino": prepare_openvino, "onnxruntime": prepare_onnxruntime}[peer]
    x = np.load(input_file)
    call, result = prepare(int(threads), Path(folder), x)
    for line in sys.stdin:
        request, calls = line.split()
        if request == "output":
            call()
            print(*result().ravel().tolist(), flush=True)
        else:
            print(median(seconds(call) for _ in range(int(calls))), flush=True)


if __name__ == "__main__":
    if sys.argv[1] == "convert":
        convert(Path(sys.argv[2]))
    else:
        serve(*sys.argv[1:])
