// MNIST, Fashion-MNIST and CIFAR-10.
#include <algorithm>
#include <array>
#include <filesystem>
#include <utility>

#include "keras/datasets/fetch.h"
#include "keras/datasets/pickle.h"
#include "tfcpp/core/file.h"
#include "tfcpp/keras/settings.h"
#include "tfcpp/numpy/files.h"

namespace tfcpp::keras::datasets {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFashionFolder = "datasets/fashion-mnist";
constexpr std::array kFashionFiles{"train-images-idx3-ubyte.gz", "train-labels-idx1-ubyte.gz",
                                   "t10k-images-idx3-ubyte.gz", "t10k-labels-idx1-ubyte.gz"};

bool has_fashion_files(const fs::path& folder) {
  return std::ranges::all_of(kFashionFiles, [&](const char* name) {
    std::error_code unreadable;
    return fs::is_regular_file(folder / name, unreadable);
  });
}

std::pair<Tensor, Tensor> read_idx_pair(const fs::path& folder, const char* images_file, const char* labels_file) {
  const Tensor images = read_idx(folder / images_file);
  const Tensor labels = read_idx(folder / labels_file);
  if (labels.rank() == 1 && images.shape() == Shape{labels.size(), 28, 28}) return {images, labels};
  throw InvalidArgumentError("Expected ", images_file, " and ", labels_file, " in '", folder.string(),
                             "' to hold images of 28 by 28 and a label for each, got shapes ", images.shape(), " and ",
                             labels.shape());
}

constexpr std::int64_t kSide = 32;
constexpr std::int64_t kPlane = kSide * kSide;
constexpr std::int64_t kImage = 3 * kPlane;

/// Adds a CIFAR batch, whose images are three planes each.
void read_batch(const std::string& bytes, std::string& planes, std::vector<std::uint8_t>& labels) {
  const Pickle batch(bytes);
  const Pickle::Array images = batch.array(batch.at(batch.root(), "data"));
  const std::vector<int> classes = batch.integers(batch.at(batch.root(), "labels"));
  if (images.dtype != "u1" || images.shape != Shape{std::ssize(classes), kImage} ||
      std::ssize(batch.text(images.elements)) != images.shape.num_elements()) {
    throw DataLossError("expected ", kImage, " bytes for each of ", classes.size(), " labels, got ", images.dtype,
                        " of shape ", images.shape);
  }
  planes += batch.text(images.elements);
  labels.insert(labels.end(), classes.begin(), classes.end());
}

std::pair<Tensor, Tensor> read_batches(const fs::path& folder, std::initializer_list<const char*> names) {
  std::string planes;
  std::vector<std::uint8_t> labels;
  for (const char* name : names) {
    const std::string path = folder / name;
    const std::string bytes = detail::read_file(path);
    detail::explaining("Cannot load", path, [&] { read_batch(bytes, planes, labels); });
  }
  const std::int64_t count = std::ssize(labels);
  const bool planar = backend::image_data_format() == ChannelOrder::channels_first;
  Tensor images = Tensor::uninitialized(uint8, planar ? Shape{count, 3, kSide, kSide} : Shape{count, kSide, kSide, 3});
  const auto pixels = images.mutable_values<std::uint8_t>();
  for (std::int64_t i = 0; i < count * kImage; ++i)
    pixels[i] = planes[planar ? i : (i / kImage * kImage) + (i % 3 * kPlane) + (i % kImage / 3)];
  return {images, Tensor::copy_of(labels, Shape{count, 1})};
}

}  // namespace

LabelledImages mnist::load_data(const FileOptions& options) {
  const std::string path =
      fetch(kKerasOrigin, "mnist.npz", options,
            {.fname = options.path, .file_hash = "731c5ac602752760c8e48fbffcf8c3b850d9dc2a2aedcf2cc48468fc17b673d1"});
  const auto arrays = np::load_npz(path, {"x_train", "y_train", "x_test", "y_test"});
  return {arrays.at("x_train"), arrays.at("y_train"), arrays.at("x_test"), arrays.at("y_test")};
}

LabelledImages fashion_mnist::load_data(const SourceOptions& options) {
  // Keras has no checksums for these files. Their own, gzip's, are verified on reading.
  fs::path file;
  for (const char* name : kFashionFiles) file = fetch(kKerasOrigin, name, options, {.cache_subdir = kFashionFolder});
  return read_folder(file.parent_path());
}

std::optional<std::string> fashion_mnist::find_installed() {
  std::vector<fs::path> folders{"/usr/share/datasets/fashion-mnist"};
  try {
    folders.insert(folders.begin(), fs::path(utils::keras_home()) / kFashionFolder);
  } catch (const FailedPreconditionError&) {  // NOLINT(bugprone-empty-catch): with no home, there is no cache.
  }
  const auto found = std::ranges::find_if(folders, has_fashion_files);
  return found == folders.end() ? std::nullopt : std::optional(found->string());
}

LabelledImages fashion_mnist::read_folder(const std::string& folder) {
  const auto [x_train, y_train] = read_idx_pair(folder, kFashionFiles[0], kFashionFiles[1]);
  const auto [x_test, y_test] = read_idx_pair(folder, kFashionFiles[2], kFashionFiles[3]);
  return {x_train, y_train, x_test, y_test};
}

LabelledImages cifar10::load_data(const SourceOptions& options) {
  const fs::path unpacked = fetch("https://www.cs.toronto.edu/~kriz/", "cifar-10-python.tar.gz", options,
                                  {.fname = "cifar-10-batches-py-target",
                                   .file_hash = "6d958be074577803d12ecdefd02955f39262c83c16fe9348329d7fe0b5c001ce",
                                   .extract = true});
  const fs::path folder = unpacked / "cifar-10-batches-py";
  const auto [x_train, y_train] =
      read_batches(folder, {"data_batch_1", "data_batch_2", "data_batch_3", "data_batch_4", "data_batch_5"});
  const auto [x_test, y_test] = read_batches(folder, {"test_batch"});
  return {x_train, y_train, x_test, y_test};
}

}  // namespace tfcpp::keras::datasets
