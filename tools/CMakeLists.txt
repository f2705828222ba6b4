add_executable(generate_ops generate_ops/main.cc generate_ops/wrapper.cc)
target_link_libraries(generate_ops PRIVATE tfcpp_schema ${TENSORFLOW_LIBRARY})
