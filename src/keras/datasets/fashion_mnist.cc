#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "tfcpp/keras/datasets.h"

namespace tfcpp::keras::datasets::fashion_mnist {
namespace {

namespace fs = std::filesystem;

struct Part {
  const char* images;
  const char* labels;
};
constexpr Part kTrain{"train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz"};
constexpr Part kTest{"t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"};

bool has_every_file(const fs::path& folder) {
  return std::ranges::all_of(std::array{kTrain.images, kTrain.labels, kTest.images, kTest.labels}, [&](auto name) {
    std::error_code unreadable;
    return fs::is_regular_file(folder / name, unreadable);
  });
}

std::optional<fs::path> keras_home() {
  if (const char* folder = std::getenv("KERAS_HOME")) return folder;
  if (const char* home = std::getenv("HOME")) return fs::path(home) / ".keras";
  return std::nullopt;
}

std::pair<Tensor, Tensor> read_part(const fs::path& folder, const Part& part) {
  const Tensor images = read_idx(folder / part.images);
  const Tensor labels = read_idx(folder / part.labels);
  if (labels.rank() == 1 && images.shape() == Shape{labels.size(), 28, 28}) return {images, labels};
  throw InvalidArgumentError("Expected ", part.images, " and ", part.labels, " in '", folder.string(),
                             "' to hold images of 28 by 28 and a label for each, got shapes ", images.shape(), " and ",
                             labels.shape());
}

}  // namespace

std::optional<std::string> find_installed() {
  std::vector<fs::path> folders{"/usr/share/datasets/fashion-mnist"};
  if (const auto home = keras_home()) folders.insert(folders.begin(), *home / "datasets" / "fashion-mnist");
  const auto found = std::ranges::find_if(folders, has_every_file);
  return found == folders.end() ? std::nullopt : std::optional(found->string());
}

LabelledImages load_data(const std::string& folder) {
  const auto [x_train, y_train] = read_part(folder, kTrain);
  const auto [x_test, y_test] = read_part(folder, kTest);
  return {x_train, y_train, x_test, y_test};
}

}  // namespace tfcpp::keras::datasets::fashion_mnist
