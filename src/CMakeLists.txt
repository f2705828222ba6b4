set(generated ${PROJECT_BINARY_DIR}/generated)
file(MAKE_DIRECTORY ${generated}/include)

# The part of core/ that the op generator shares with the library.
set(schema_sources attr buffer dtype error op_def proto_convert shape tensor)
list(TRANSFORM schema_sources REPLACE ".+" "${CMAKE_CURRENT_SOURCE_DIR}/core/\\0.cc")
file(GLOB protos CONFIGURE_DEPENDS core/proto/*.proto)
add_library(tfcpp_schema OBJECT ${schema_sources})
protobuf_generate(TARGET tfcpp_schema PROTOS ${protos} IMPORT_DIRS ${CMAKE_CURRENT_SOURCE_DIR} PROTOC_OUT_DIR ${generated})
target_include_directories(tfcpp_schema PUBLIC ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
target_include_directories(tfcpp_schema SYSTEM PUBLIC ${generated})
target_link_libraries(tfcpp_schema PUBLIC protobuf::libprotobuf hwy::hwy)
target_compile_options(tfcpp_schema PRIVATE -fno-semantic-interposition)

set(generated_ops ${generated}/include/tfcpp/raw_ops.h ${generated}/raw_ops.cc ${generated}/schema_entries.cc)
add_custom_command(
  OUTPUT ${generated_ops}
  COMMAND ${CMAKE_COMMAND} -E env TF_CPP_MIN_LOG_LEVEL=3 ASAN_OPTIONS=detect_leaks=0:detect_container_overflow=0 $<TARGET_FILE:generate_ops> ${generated}
  DEPENDS generate_ops
  COMMENT "Generating the raw ops")

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
list(FILTER sources EXCLUDE REGEX "/src/(cli|distribute/mpi|kernels/onednn)/[^/]+$")
list(REMOVE_ITEM sources ${schema_sources})
add_library(tfcpp SHARED ${sources} ${generated_ops})
add_library(tfcpp::tfcpp ALIAS tfcpp)
target_compile_features(tfcpp PUBLIC cxx_std_20)
target_include_directories(tfcpp PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
target_include_directories(tfcpp SYSTEM PUBLIC $<BUILD_INTERFACE:${generated}/include>)
target_link_libraries(tfcpp INTERFACE $<INSTALL_INTERFACE:${CXX_RUNTIME}> $<INSTALL_INTERFACE:-pthread>)
set_target_properties(tfcpp PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
target_compile_options(tfcpp PRIVATE -fno-semantic-interposition)
target_link_libraries(tfcpp PRIVATE tfcpp_schema Threads::Threads ${CMAKE_DL_LIBS})
find_package(Snappy CONFIG REQUIRED)
find_package(utf8_range CONFIG REQUIRED)  # It comes with protobuf.
target_link_libraries(tfcpp PRIVATE ${ZIP_LIBRARY} absl::crc32c absl::strings utf8_range::utf8_validity Snappy::snappy)
# nodelete, because idle worker threads outlive a dlclose.
target_link_options(tfcpp PRIVATE
  LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map LINKER:-Bsymbolic-functions LINKER:-z,nodelete
  LINKER:--as-needed $<$<NOT:$<BOOL:${TFCPP_SANITIZED}>>:LINKER:--no-undefined>)
set_target_properties(tfcpp PROPERTIES LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_source_files_properties(core/settings.cc PROPERTIES COMPILE_DEFINITIONS TFCPP_VERSION="${PROJECT_VERSION}")
# Lets a program's linker find the libraries that ours needs.
target_link_options(tfcpp INTERFACE LINKER:-rpath-link,${dependency_folder})

# Keras's configs, files and data sets.
find_package(HighFive CONFIG REQUIRED)
find_package(ZLIB REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)
find_package(CURL REQUIRED)
find_package(LibArchive REQUIRED)
find_package(OpenSSL REQUIRED COMPONENTS Crypto)
find_package(indicators CONFIG REQUIRED)
find_path(PFR_HEADERS boost/pfr/core_name.hpp REQUIRED)
target_include_directories(tfcpp SYSTEM PRIVATE ${PFR_HEADERS})
target_link_libraries(tfcpp PRIVATE
  HighFive::HighFive ZLIB::ZLIB nlohmann_json::nlohmann_json indicators::indicators CURL::libcurl LibArchive::LibArchive ${OPENSSL_CRYPTO_LIBRARY})
# HighFive would otherwise print warnings, as on reading a narrower type.
set_source_files_properties(keras/saving/hdf5.cc PROPERTIES COMPILE_DEFINITIONS HIGHFIVE_LOG_LEVEL=100)

# A library that tfcpp opens at first need, so that a program which does not need it neither links nor ships it.
function(add_module name source dependency)
  add_library(${name} MODULE ${source})
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${CMAKE_CURRENT_SOURCE_DIR})
  target_link_libraries(${name} PRIVATE ${dependency})
  target_link_options(${name} PRIVATE $<$<NOT:$<BOOL:${TFCPP_SANITIZED}>>:LINKER:--no-undefined>)
  set_target_properties(${name} PROPERTIES INSTALL_RPATH $ORIGIN INSTALL_RPATH_USE_LINK_PATH ON BUILD_WITH_INSTALL_RPATH ON)
  add_dependencies(tfcpp ${name})
endfunction()

add_module(tfcpp_onednn kernels/onednn/module.cc DNNL::dnnl)
find_package(MPI COMPONENTS C)
if(MPI_FOUND)
  add_module(tfcpp_mpi distribute/mpi/module.cc MPI::MPI_C)
  target_compile_definitions(tfcpp_mpi PRIVATE OMPI_SKIP_MPICXX MPICH_SKIP_MPICXX)
endif()

# Each kernel is compiled for AVX-512, AVX2 and SSE2, and chosen at run time. Contraction is off so that a fused chain
# rounds as its separate ops do.
file(GLOB kernel_sources CONFIGURE_DEPENDS kernels/*.cc)
set_source_files_properties(${kernel_sources} PROPERTIES
  COMPILE_OPTIONS "-O3;-ffp-contract=off"
  COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=~(HWY_AVX3|HWY_AVX2|HWY_SSE2)")

# On x86, GCC interleaves the arithmetic of neighbouring vectors only if it is asked to.
set_property(SOURCE kernels/loops.cc APPEND PROPERTY COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns;-fsched-pressure>")

if(TFCPP_SANITIZED)
  # Abseil's tables would otherwise have another layout here than in libprotobuf.
  set_property(SOURCE core/text_format.cc APPEND PROPERTY COMPILE_DEFINITIONS NDEBUG_SANITIZER)
  # Tracing their branches would make them too slow to test.
  set_property(SOURCE ${kernel_sources} APPEND PROPERTY COMPILE_OPTIONS -O1 -fno-sanitize=fuzzer-no-link)
endif()
