"""convert_model.py FOLDER: adds OpenVINO's and ONNX's formats. It runs in environment-peers.yml's Python."""

import sys
from pathlib import Path
from typing import Any

import numpy as np

import no_telemetry  # noqa: F401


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


if __name__ == "__main__":
    convert(Path(sys.argv[1]))
