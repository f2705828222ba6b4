"""Import this before OpenVINO and ONNX Runtime, which would otherwise report their use over the network."""

import os
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino_telemetry"] = None  # type: ignore[assignment]  # It does without what cannot be imported.
