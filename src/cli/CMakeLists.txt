find_package(CLI11 CONFIG REQUIRED)

file(GLOB cli_sources CONFIGURE_DEPENDS *.cc)
add_executable(tfcpp_cli ${cli_sources})
set_target_properties(tfcpp_cli PROPERTIES OUTPUT_NAME tfcpp)
target_link_libraries(tfcpp_cli PRIVATE tfcpp CLI11::CLI11)
