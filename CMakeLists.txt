cmake_minimum_required(VERSION 3.28)
project(tfcpp VERSION 0.1.0 DESCRIPTION "TensorFlow and Keras for C++20" LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_LINK_DEPENDS_USE_LINKER OFF)  # ld does not escape spaces in paths, so every build would relink.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
add_compile_options(-Wall -Wextra -Wpedantic $<$<CXX_COMPILER_ID:GNU>:-Wshadow=local> -Wnon-virtual-dtor)

# Dependencies set this too. Set first, it gives a fresh build the flags of an old one, so that the caches hit.
set(THREADS_PREFER_PTHREAD_FLAG ON)
find_package(Threads REQUIRED)
find_package(protobuf CONFIG REQUIRED)
find_package(hwy CONFIG REQUIRED)
find_package(dnnl CONFIG REQUIRED)
find_library(TENSORFLOW_LIBRARY tensorflow REQUIRED)
cmake_path(GET TENSORFLOW_LIBRARY PARENT_PATH dependency_folder)
find_library(ZIP_LIBRARY zip REQUIRED)

# A program must link the C++ runtime that tfcpp was built with, which may be newer than its own compiler's.
find_library(CXX_RUNTIME NAMES stdc++ HINTS ${CMAKE_CXX_IMPLICIT_LINK_DIRECTORIES} REQUIRED)
include(GNUInstallDirs)

add_subdirectory(src)
add_subdirectory(src/cli)
add_subdirectory(tools)
include(cmake/Install.cmake)

option(TFCPP_DEVELOP "Build the tests, examples and benchmarks" ${PROJECT_IS_TOP_LEVEL})
if(TFCPP_DEVELOP)
  enable_testing()
  # For tests: any number of ranks, which talk through shared memory alone.
  find_program(MPIRUN mpirun)
  set(mpirun_here ${MPIRUN} --allow-run-as-root --oversubscribe --bind-to none --mca pml ob1 --mca btl self,sm)
  add_subdirectory(examples)
  add_subdirectory(tests)
  add_subdirectory(bench)
endif()
