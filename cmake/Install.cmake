# What `cmake --install` writes. The folder may be moved afterwards.
include(CMakePackageConfigHelpers)

install(TARGETS tfcpp EXPORT tfcpp RUNTIME_DEPENDENCY_SET needed
  LIBRARY COMPONENT library NAMELINK_COMPONENT development)
install(TARGETS tfcpp_cli RUNTIME_DEPENDENCY_SET needed RUNTIME COMPONENT program)
install(DIRECTORY include/tfcpp ${PROJECT_BINARY_DIR}/generated/include/tfcpp TYPE INCLUDE COMPONENT development)

# The libraries that ours needs are looked for beside it, and then where they were when it was built.
file(RELATIVE_PATH program_to_library ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(tfcpp PROPERTIES INSTALL_RPATH "$ORIGIN;${dependency_folder}")
set_target_properties(tfcpp_cli PROPERTIES INSTALL_RPATH "$ORIGIN/${program_to_library};$ORIGIN/../lib;${dependency_folder}")
# CMake would otherwise pad the built files' paths with empty entries, which stand for the current folder.
set_target_properties(tfcpp tfcpp_cli PROPERTIES BUILD_WITH_INSTALL_RPATH ON)
install(TARGETS tfcpp_onednn RUNTIME_DEPENDENCY_SET needed_to_train LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT training)
if(TARGET tfcpp_mpi)
  install(TARGETS tfcpp_mpi LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR} COMPONENT mpi)
endif()

# Only on request: copies of those libraries, without libtensorflow, MPI and the C library.
set(left_out PRE_EXCLUDE_REGEXES "^(ld-linux.*|lib(c|dl|m|pthread|resolv|rt))[.]so")
foreach(component dependencies training_dependencies)
  install(CODE "if(POLICY CMP0207)\ncmake_policy(SET CMP0207 NEW)\nendif()" COMPONENT ${component} EXCLUDE_FROM_ALL)
endforeach()
install(RUNTIME_DEPENDENCY_SET needed ${left_out} LIBRARY COMPONENT dependencies EXCLUDE_FROM_ALL)
install(RUNTIME_DEPENDENCY_SET needed_to_train ${left_out} LIBRARY COMPONENT training_dependencies EXCLUDE_FROM_ALL)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/tfcpp)
install(EXPORT tfcpp NAMESPACE tfcpp:: FILE tfcppConfig.cmake DESTINATION ${package_folder} COMPONENT development)
write_basic_package_version_file(tfcppConfigVersion.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${PROJECT_BINARY_DIR}/tfcppConfigVersion.cmake DESTINATION ${package_folder} COMPONENT development)

file(RELATIVE_PATH library_to_headers ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(cmake/tfcpp.pc.in tfcpp.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/tfcpp.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT development)
