# Google's LiteRT, for `./dev` to run .tflite files with. Its wheel is the only build of the library.
channels:
  - conda-forge
dependencies:
  - python=3.12
  - pip
  - pip:
      - ai-edge-litert==2.4.1
