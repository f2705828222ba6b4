# The inference benchmark's peers. Only `./dev bench` creates it.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - tensorflow=2.19.1=cpu*_54  # tf2onnx reads a SavedModel with it.
  - pip
  - pip:
      - openvino==2026.5.1
      - onnxruntime==1.32.0
      - tf2onnx==1.17.0
