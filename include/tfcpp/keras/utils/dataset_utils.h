#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfcpp/data/dataset.h"
#include "tfcpp/keras/settings.h"
#include "tfcpp/ops/image.h"

/// Datasets from folders of files and from time series. With a seed, their order is Python's.
namespace tfcpp::keras::utils {

struct LabelModeSet {
  enum Value : std::uint8_t { integer, categorical, binary, none };
  static constexpr std::array<std::string_view, 4> names{"int", "categorical", "binary", "none"};
  static constexpr std::string_view what = "label_mode";
};
using LabelMode = Choice<LabelModeSet>;

struct SubsetSet {
  enum Value : std::uint8_t { training, validation };
  static constexpr std::array<std::string_view, 2> names{"training", "validation"};
  static constexpr std::string_view what = "subset";
};
using Subset = Choice<SubsetSet>;

struct ColorModeSet {
  enum Value : std::uint8_t { grayscale, rgb, rgba };
  static constexpr std::array<std::string_view, 3> names{"grayscale", "rgb", "rgba"};
  static constexpr std::string_view what = "color_mode";
};
using ColorMode = Choice<ColorModeSet>;

using LabelledDataset = data::DatasetOf<std::tuple<Tensor, Tensor>>;

/// Samples and their labels. With the label mode "none" there are only samples: read those with `as<Tensor>()`.
struct DirectoryDataset : LabelledDataset {
  /// In the order of the class numbers.
  std::vector<std::string> class_names;
  std::vector<std::string> file_paths;
};

struct ImageDatasetOptions {
  /// One for each file, in the order of their paths. Empty, each subfolder is a class.
  std::vector<int> labels{};
  LabelMode label_mode = LabelMode::integer;
  /// The subfolders to read, in the order of their numbers. Empty, it is all, sorted.
  std::vector<std::string> class_names{};
  ColorMode color_mode = ColorMode::rgb;
  /// Unset, the samples are not batched.
  std::optional<std::int64_t> batch_size = 32;
  Extents image_size{256, 256};
  bool shuffle = true;
  std::optional<std::int64_t> seed{};
  /// The fraction of the files that is the subset "validation".
  double validation_split = 0;
  std::optional<Subset> subset{};
  image::ResizeMethod interpolation = image::ResizeMethod::bilinear;
  bool follow_links = false;
  bool crop_to_aspect_ratio = false;
  bool pad_to_aspect_ratio = false;
  ChannelOrder data_format = backend::image_data_format();
  bool verbose = true;
};
/// Reads the .bmp, .gif, .jpeg, .jpg and .png files. Pixels are from 0 to 255.
DirectoryDataset image_dataset_from_directory(const std::string& directory, const ImageDatasetOptions& options = {});

struct TextDatasetOptions {
  std::vector<int> labels{};
  LabelMode label_mode = LabelMode::integer;
  std::vector<std::string> class_names{};
  std::optional<std::int64_t> batch_size = 32;
  /// Texts are cut to this many bytes.
  std::optional<int> max_length{};
  bool shuffle = true;
  std::optional<std::int64_t> seed{};
  double validation_split = 0;
  std::optional<Subset> subset{};
  bool follow_links = false;
  bool verbose = true;
};
/// Reads the .txt files. A sample is a file's bytes.
DirectoryDataset text_dataset_from_directory(const std::string& directory, const TextDatasetOptions& options = {});

struct TimeseriesOptions {
  /// The distance between the starts of windows.
  std::int64_t sequence_stride = 1;
  /// The distance between the steps in a window.
  std::int64_t sampling_rate = 1;
  std::optional<std::int64_t> batch_size = 128;
  bool shuffle = false;
  std::optional<std::int64_t> seed{};
  std::int64_t start_index = 0;
  std::optional<std::int64_t> end_index{};
};
/// Windows along the first axis of `data`. `targets[i]` belongs to the window that starts at `i`.
LabelledDataset timeseries_dataset_from_array(const Tensor& data, const Tensor& targets, std::int64_t sequence_length,
                                              const TimeseriesOptions& options = {});
data::DatasetOf<> timeseries_dataset_from_array(const Tensor& data, std::int64_t sequence_length,
                                                const TimeseriesOptions& options = {});

}  // namespace tfcpp::keras::utils
