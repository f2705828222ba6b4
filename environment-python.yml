# Python TensorFlow and Keras, for parity tests and as the benchmarks' peer.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - tensorflow=2.19.1=cpu*_54
  - keras=3.15.1
  - tf-keras=2.19.0  # The reference for Keras 2's files.
  - pytest=9.1.1
  - pytest-xdist=3.8.0
  - numpy=2.5.4
  - mypy=1.20.0
