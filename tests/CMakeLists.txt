find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# One program for each folder, which mirrors a folder of src/.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cc)
if(NOT TARGET tfcpp_mpi)
  list(FILTER test_sources EXCLUDE REGEX ^distribute/)
endif()
foreach(source IN LISTS test_sources)
  cmake_path(GET source PARENT_PATH folder)
  set(program ${folder}_tests)
  if(NOT TARGET ${program})
    add_executable(${program})
    target_include_directories(${program} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
    target_compile_options(${program} PRIVATE -O0)  # Tests spend their time in the library.
    target_link_libraries(${program} PRIVATE tfcpp GTest::gmock_main)
    gtest_discover_tests(${program} DISCOVERY_MODE PRE_TEST)
  endif()
  target_sources(${program} PRIVATE ${source})
endforeach()

foreach(program lite_tests load_tests saving_tests v1_tests)
  target_compile_definitions(${program} PRIVATE MODELS_FOLDER="${PROJECT_SOURCE_DIR}/../shared/models")
endforeach()
target_compile_definitions(autodiff_tests PRIVATE SOURCE_FOLDER="${PROJECT_SOURCE_DIR}")
target_compile_definitions(runtime_tests PRIVATE NM="${CMAKE_NM}" LIBRARY="$<TARGET_FILE:tfcpp>")
target_link_libraries(runtime_tests PRIVATE ${CMAKE_DL_LIBS})
target_link_libraries(saving_tests PRIVATE ${CMAKE_DL_LIBS})

# A real library of custom ops, and one that needs a symbol which this libtensorflow lacks.
find_path(TENSORFLOW_HEADERS tensorflow/c/c_api.h REQUIRED)
foreach(library custom_op mismatched_op)
  add_library(${library} MODULE load/custom_op.cc)
  target_include_directories(${library} SYSTEM PRIVATE ${TENSORFLOW_HEADERS})
  target_link_libraries(${library} PRIVATE ${TENSORFLOW_LIBRARY})
  add_dependencies(load_tests ${library})
  string(TOUPPER ${library} macro)
  target_compile_definitions(load_tests PRIVATE ${macro}="$<TARGET_FILE:${library}>")
endforeach()
target_compile_definitions(mismatched_op PRIVATE TF_NewKernelBuilder=TF_FromAnotherVersion)

add_test(NAME Tools.BehaveAsDocumented COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/tools/tools_test.sh ${PROJECT_SOURCE_DIR})

# The C++ halves of the parity tests, which pytest runs.
add_custom_target(parity_programs)
file(GLOB parity_sources CONFIGURE_DEPENDS parity/*.cc)
foreach(source IN LISTS parity_sources)
  cmake_path(GET source STEM name)
  add_executable(parity_${name} EXCLUDE_FROM_ALL ${source})
  target_include_directories(parity_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_compile_options(parity_${name} PRIVATE -O0)
  target_link_libraries(parity_${name} PRIVATE tfcpp)
  add_dependencies(parity_programs parity_${name})
endforeach()

# One program for each area of the table of cases.
add_library(case_runner OBJECT EXCLUDE_FROM_ALL support/cases.cc)
target_include_directories(case_runner PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_compile_options(case_runner PUBLIC -O0)
target_link_libraries(case_runner PUBLIC tfcpp)
file(GLOB case_sources CONFIGURE_DEPENDS parity/cases/*.cc)
foreach(source IN LISTS case_sources)
  cmake_path(GET source STEM area)
  add_executable(parity_cases_${area} EXCLUDE_FROM_ALL ${source})
  target_link_libraries(parity_cases_${area} PRIVATE case_runner)
  add_dependencies(parity_programs parity_cases_${area})
endforeach()

add_test(NAME Differential.WithAvx2 COMMAND engine_tests --gtest_filter=Differential.*:Fusion.*:PlannedLoop.*)
add_test(NAME Differential.WithSse2 COMMAND engine_tests --gtest_filter=Differential.Large*:Fusion.*)
add_test(NAME Differential.WithThreeThreads COMMAND engine_tests --gtest_filter=Differential.Large*:Differential.Tiled*:Fusion.*)
set_tests_properties(Differential.WithAvx2 PROPERTIES ENVIRONMENT TFCPP_MAX_ISA=avx2)
set_tests_properties(Differential.WithSse2 PROPERTIES ENVIRONMENT TFCPP_MAX_ISA=sse2)
set_tests_properties(Differential.WithThreeThreads PROPERTIES ENVIRONMENT TFCPP_THREADS=3)

add_test(NAME Docs.PythonToCppRowsExist
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/docs/python_to_cpp_test.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})

find_package(Eigen3 CONFIG REQUIRED)
find_package(OpenCV CONFIG REQUIRED COMPONENTS core imgcodecs)
target_link_libraries(interop_tests PRIVATE Eigen3::Eigen opencv_core opencv_imgcodecs)
add_test(NAME Docs.CodeCompiles
  COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/docs/manual_test.sh ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER}
    "-I$<JOIN:$<TARGET_PROPERTY:Eigen3::Eigen,INTERFACE_INCLUDE_DIRECTORIES>;${OpenCV_INCLUDE_DIRS},;-I>"
  COMMAND_EXPAND_LISTS)
add_library(dlpack_module MODULE EXCLUDE_FROM_ALL interop/dlpack_module.cc)
find_package(dlpack CONFIG REQUIRED)
target_link_libraries(dlpack_module PRIVATE tfcpp dlpack::dlpack)
add_dependencies(parity_programs dlpack_module)

if(TARGET tfcpp_mpi)
  list(JOIN mpirun_here " " command)
  target_compile_definitions(distribute_tests PRIVATE MPIRUN="${command}")
  add_test(NAME Hosts.TrainAndRecoverFromAKilledRank
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/distribute/hosts_test.sh ${MPIRUN} $<TARGET_FILE:distribute_tests>)
  set_tests_properties(Hosts.TrainAndRecoverFromAKilledRank PROPERTIES SKIP_RETURN_CODE 77)
endif()

add_library(fuzzed_readers OBJECT fuzz/readers.cc)
add_library(fuzzer_entry OBJECT EXCLUDE_FROM_ALL fuzz/fuzzer.cc)
add_executable(op_sweep sweep/main.cc sweep/calls.cc)
add_executable(soak EXCLUDE_FROM_ALL soak/soak.cc)
add_executable(consumer EXCLUDE_FROM_ALL install/consumer/train.cc)  # For clang-tidy.
add_library(plugin MODULE reliability/plugin.cc)
foreach(target fuzzed_readers fuzzer_entry op_sweep soak consumer plugin)
  target_include_directories(${target} PRIVATE ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
  target_compile_options(${target} PRIVATE -O0)
  target_link_libraries(${target} PRIVATE tfcpp Threads::Threads)
endforeach()
target_link_libraries(fuzzer_entry PUBLIC absl::log_globals)
if(TFCPP_SANITIZED STREQUAL "address")
  add_executable(fuzzer EXCLUDE_FROM_ALL)
  target_link_libraries(fuzzer PRIVATE fuzzer_entry fuzzed_readers tfcpp -fsanitize=fuzzer)
endif()

target_link_libraries(reliability_tests PRIVATE fuzzed_readers)
target_compile_definitions(reliability_tests PRIVATE FIXTURES_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/fixtures")
if(NOT TFCPP_SANITIZED)
  add_executable(plugin_host reliability/plugin_host.cc)
  target_link_libraries(plugin_host PRIVATE ${CMAKE_DL_LIBS})
  add_test(NAME Plugin.LoadsQuietlyAndUnloads COMMAND plugin_host $<TARGET_FILE:plugin>)
  set_tests_properties(Plugin.LoadsQuietlyAndUnloads PROPERTIES
    PASS_REGULAR_EXPRESSION "^threads 1, libtensorflow 0, result 257, result 257\n?$")
  add_executable(clashing_host reliability/plugin_host.cc)
  target_compile_definitions(clashing_host PRIVATE WITH_ANOTHER_PROTOBUF)
  target_link_libraries(clashing_host PRIVATE ${CMAKE_DL_LIBS} -rdynamic)
  add_test(NAME Plugin.IsIsolatedFromAnotherProtobuf COMMAND clashing_host $<TARGET_FILE:plugin>)
  add_test(NAME Sweep.NoMistakeEndsTheProcess COMMAND op_sweep 1)
  set_tests_properties(Sweep.NoMistakeEndsTheProcess PROPERTIES COST 100)
  find_program(SYSTEM_COMPILER g++ PATHS /usr/bin NO_DEFAULT_PATH)
  find_program(CLANG_COMPILER clang++-22)
  add_test(NAME Install.ServesAProjectOutside
    COMMAND bash ${CMAKE_CURRENT_SOURCE_DIR}/install/install_test.sh ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER}
      "$<$<BOOL:${SYSTEM_COMPILER}>:${CLANG_COMPILER};${SYSTEM_COMPILER}>"
    COMMAND_EXPAND_LISTS)
endif()
