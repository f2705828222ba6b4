# Builds an example, and tests that what it prints matches `expected`.
function(add_example name expected)
  add_executable(example_${name} ${name}.cc)
  target_link_libraries(example_${name} PRIVATE tfcpp)
  add_test(NAME example_${name} COMMAND example_${name})
  set_tests_properties(example_${name} PROPERTIES PASS_REGULAR_EXPRESSION "${expected}")
endfunction()

add_example(eager "^w 3\\.00 b 1\\.00\n$")
add_example(keras "^accuracy (0\\.9[0-9][0-9]|1\\.000)\n$")
