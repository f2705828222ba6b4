# The conda package. `./dev package` builds it with rattler-build, and trains a model with it from another project.
package:
  name: tfcpp
  version: 0.1.0

source:
  path: ..

build:
  script:
    - cmake -S . -B built -G Ninja $CMAKE_ARGS -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_FLAGS_RELEASE=-DNDEBUG -DTFCPP_DEVELOP=OFF
    - cmake --build built --parallel $CPU_COUNT
    - cmake --install built --strip

requirements:
  build:
    - gxx_linux-64 14.*
    - sysroot_linux-64 2.28.*
    - cmake >=3.28
    - ninja
  host:
    - libtensorflow ==2.19.1 cpu*_54
    - onednn 3.13.* threadpool*
    - libhwy 1.4.*
    - libprotobuf ==6.31.1
    - libabseil
    - highfive 3.*
    - hdf5
    - libzip
    - zlib
    - snappy
    - cli11
    - indicators
    - libcurl
    - libarchive * lgpl*
    - openssl
    - libboost-headers
    - nlohmann_json
    - openmpi 5.*
  run:
    - libtensorflow ==2.19.1 cpu*_54
    - onednn 3.13.* threadpool*
  run_constraints:
    - openmpi 5.*
  ignore_run_exports:
    from_package:
      - openmpi  # Only those who use mpirun need it.

tests:
  - files:
      source:
        - tests/install/consumer/
    requirements:
      run:
        - gxx_linux-64 14.*
        - sysroot_linux-64 2.28.*
        - cmake >=3.28
        - ninja
    script:
      - cmake -S tests/install/consumer -B consumer -G Ninja -DCMAKE_PREFIX_PATH=$PREFIX
      - cmake --build consumer
      - consumer/train model.keras
      - tfcpp show model.keras
      - tfcpp version

about:
  summary: TensorFlow and Keras for C++20
