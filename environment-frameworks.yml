# The benchmarks' other frameworks, at their newest releases. Only `./dev bench` creates it. It takes about 7 GB.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pip:
      - tensorflow-cpu==2.22.1
      - keras==3.16.0
      - jax==0.12.2
      - torch==2.16.0
      - ai-edge-litert==2.4.1
      - scipy==1.18.1  # Keras needs it on JAX.
      - numpy==2.5.4  # TensorFlow cannot be imported with 2.6.
