#pragma once

#include <gtest/gtest.h>

#include <filesystem>
#include <string>

namespace tfcpp::testing {

/// For tests of other people's model files, which are kept beside the project. They are skipped without them.
class OutsideModels : public ::testing::Test {
 protected:
  static std::filesystem::path model(const std::string& name) { return std::filesystem::path(MODELS_FOLDER) / name; }

  void SetUp() override {
    if (!std::filesystem::is_directory(MODELS_FOLDER)) GTEST_SKIP() << "There is no folder " << MODELS_FOLDER;
  }
};

}  // namespace tfcpp::testing

using tfcpp::testing::OutsideModels;
