# Everything that building, testing and linting the C++ needs. `./dev` creates it on first use.
channels:
  - conda-forge
dependencies:
  - libtensorflow=2.19.1=cpu*_54
  - onednn=3.13.4=threadpool*
  - libhwy=1.4.0
  - libprotobuf=6.31.1
  - highfive=3.3.0
  - libzip=1.12.1
  - zlib=1.3.2
  - snappy=1.2.2
  - cli11=2.7.2
  - nlohmann_json=3.12.0
  - gxx_linux-64=14.4.0
  - sysroot_linux-64=2.28
  - cmake=4.4.4
  - ninja=1.13.2
  - ccache=4.14
  - gtest=1.18.0
  - dlpack=1.3  # These three only test the bridges.
  - eigen=5.0.1
  - libopencv=4.13.0=headless*
  - benchmark=1.9.5
  - clang-tools=22.1.0=default*
  - clang-22=22.1.0=default*  # For the built-in headers that clang-tidy needs.
  - ruff=0.16.9
