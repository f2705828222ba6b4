# A user's project. With TFCPP_URL it builds tfcpp from that git repository, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.28)
project(consumer LANGUAGES CXX)

if(TFCPP_URL)
  include(FetchContent)
  FetchContent_Declare(tfcpp GIT_REPOSITORY ${TFCPP_URL} GIT_TAG main)
  FetchContent_MakeAvailable(tfcpp)
else()
  find_package(tfcpp 0.1 REQUIRED)
endif()

add_executable(train train.cc)
target_link_libraries(train PRIVATE tfcpp::tfcpp)
