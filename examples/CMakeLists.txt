# Builds an example, and tests that what it prints matches `expected`.
function(add_example name expected)
  add_executable(example_${name} ${name}.cc)
  target_link_libraries(example_${name} PRIVATE tfcpp)
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

add_example(eager "^w 3\\.00 b 1\\.00\n$")
add_example(graph "^y 5\\.0\n$")
add_example(keras "^accuracy (0\\.9[0-9][0-9]|1\\.000)\n$")

add_executable(fashion_mnist fashion_mnist/main.cc fashion_mnist/contact_sheet.cc)
target_compile_definitions(fashion_mnist PRIVATE SAMPLE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/fashion_mnist/sample")
target_link_libraries(fashion_mnist PRIVATE tfcpp)
add_test(NAME example_fashion_mnist COMMAND fashion_mnist --sample)
set_tests_properties(example_fashion_mnist PROPERTIES PASS_REGULAR_EXPRESSION "\ntest accuracy 0\\.[89][0-9][0-9][0-9]\n$")
