find_package(CLI11 CONFIG REQUIRED)
find_package(nlohmann_json CONFIG REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS *.cc)
add_executable(tfcpp_cli ${cli_sources})
set_target_properties(tfcpp_cli PROPERTIES OUTPUT_NAME tfcpp)
target_include_directories(tfcpp_cli PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(tfcpp_cli PRIVATE tfcpp absl::log_globals CLI11::CLI11 nlohmann_json::nlohmann_json)
target_link_options(tfcpp_cli PRIVATE LINKER:--as-needed)
# CLI11 is slow to optimise, and runs once.
set_source_files_properties(main.cc PROPERTIES COMPILE_OPTIONS -O0)
