find_package(GTest CONFIG REQUIRED)
include(GoogleTest)

# One program for each folder, which mirrors a folder of src/.
file(GLOB test_sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */*_test.cc)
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

foreach(program load_tests saving_tests v1_tests)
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

# The bridges to other libraries are tested with those of them that the environment has. The system's would bring its C
# library's headers with them.
find_package(Eigen3 CONFIG QUIET NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
find_package(OpenCV CONFIG QUIET COMPONENTS core NO_CMAKE_SYSTEM_PATH NO_SYSTEM_ENVIRONMENT_PATH)
target_link_libraries(interop_tests PRIVATE $<TARGET_NAME_IF_EXISTS:Eigen3::Eigen> $<TARGET_NAME_IF_EXISTS:opencv_core>)
add_library(dlpack_module MODULE EXCLUDE_FROM_ALL interop/dlpack_module.cc)
target_link_libraries(dlpack_module PRIVATE tfcpp)
add_dependencies(parity_programs dlpack_module)
