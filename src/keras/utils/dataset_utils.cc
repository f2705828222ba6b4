#include "tfcpp/keras/utils/dataset_utils.h"

#include <iostream>
#include <set>

#include "keras/support/checks.h"
#include "keras/utils/directory_index.h"
#include "tfcpp/distribute/distribute.h"
#include "tfcpp/graph/graph.h"
#include "tfcpp/numpy/random.h"
#include "tfcpp/ops/debugging.h"
#include "tfcpp/ops/indexing.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/strings.h"

namespace tfcpp::keras::utils {
namespace {

using data::Dataset;
using Load = std::function<Tensor(const Tensor& path)>;

const data::MapOptions kParallel{.num_parallel_calls = data::AUTOTUNE};

std::int64_t seed_or_drawn(const std::optional<std::int64_t>& seed) {
  const std::optional<std::int64_t> chosen = seed ? seed : distribute::draw_shared_seed();
  return chosen ? *chosen : np::random::randint(1'000'000).item<std::int64_t>();
}

std::int64_t shuffle_buffer(const std::optional<std::int64_t>& batch_size) {
  return batch_size ? 8 * require_positive(*batch_size, "batch_size") : 1024;
}

/// The files, with the labels that the options ask for.
DirectoryIndex labelled_files(const std::string& directory, const FileFilter& filter, const auto& options) {
  const bool unlabelled = options.label_mode == LabelMode::none;
  if (!unlabelled && options.labels.empty()) return index_classes(directory, options.class_names, filter);
  if (!options.class_names.empty())
    throw InvalidArgumentError("Expected class_names only where the labels come from the subfolders");
  DirectoryIndex index{list_files(directory, filter), unlabelled ? std::vector<int>() : options.labels, {}};
  if (!unlabelled && index.labels.size() != index.paths.size()) {
    throw InvalidArgumentError("Expected a label for each of the ", index.paths.size(), " files in '", directory,
                               "', got ", index.labels.size());
  }
  const std::set<int> classes(index.labels.begin(), index.labels.end());
  for (const int label : classes) {
    if (options.label_mode != LabelMode::integer && (label < 0 || label >= std::ssize(classes)))
      throw InvalidArgumentError("Expected the labels to be the numbers from 0 to ", classes.size() - 1, ", got ",
                                 label);
    index.class_names.push_back(std::to_string(label));
  }
  return index;
}

/// The files that are in the options' subset, after shuffling.
DirectoryIndex chosen_files(const DirectoryIndex& all, std::int64_t seed, const auto& options) {
  const std::int64_t count = std::ssize(all.paths);
  std::int64_t begin = 0;
  std::int64_t end = count;
  if (options.subset) {
    const auto held_out = static_cast<std::int64_t>(options.validation_split * static_cast<double>(count));
    if (held_out == 0)
      throw InvalidArgumentError("A validation_split of ", options.validation_split, " of ", count,
                                 " files is no file");
    (*options.subset == Subset::training ? end : begin) = count - held_out;
    if (options.verbose) std::cout << "Using " << end - begin << " files for " << options.subset->name() << ".\n";
  }
  const Tensor order = options.shuffle ? np::random::seeded_permutations(seed, {count})[0] : Tensor();
  DirectoryIndex chosen{{}, {}, all.class_names};
  for (std::int64_t i = begin; i < end; ++i) {
    const std::int64_t source = options.shuffle ? order.values<std::int64_t>()[i] : i;
    chosen.paths.push_back(all.paths[source]);
    if (!all.labels.empty()) chosen.labels.push_back(all.labels[source]);
  }
  return chosen;
}

void check_split(const auto& options) {
  if (options.subset ? !(options.validation_split > 0 && options.validation_split < 1) : options.validation_split != 0)
    throw InvalidArgumentError("Expected a subset together with a validation_split that is above 0 and below 1");
  if (options.subset && options.shuffle && !options.seed)
    throw InvalidArgumentError("Expected a seed, the same for both subsets, as they would otherwise overlap");
}

Dataset read_samples(const DirectoryIndex& files, LabelMode mode, const Load& load,
                     const std::function<Dataset(const Dataset&)>& mix) {
  const Tensor paths = Tensor::copy_of(files.paths);
  if (mode == LabelMode::none) return mix(Dataset::from_tensor_slices(paths)).as<Tensor>().map(load, kParallel);
  const auto read = [&](const Tensor& path, Tensor label) {
    if (mode == LabelMode::binary) label = expand_dims(cast(label, float32), -1);
    if (mode == LabelMode::categorical) label = one_hot(label, static_cast<int>(files.class_names.size()));
    return std::tuple(load(path), label);
  };
  return LabelledDataset(mix(Dataset::from_tensor_slices(paths, Tensor::copy_of(files.labels)))).map(read, kParallel);
}

DirectoryDataset from_directory(const std::string& directory, const std::vector<std::string>& extensions,
                                const Load& load, const auto& options) {
  check_split(options);
  const std::int64_t buffer = shuffle_buffer(options.batch_size);
  const std::int64_t seed = seed_or_drawn(options.seed);
  const DirectoryIndex all = labelled_files(directory, {extensions, options.follow_links}, options);
  const bool labelled = options.label_mode != LabelMode::none;
  if (all.paths.empty()) {
    throw NotFoundError("Found no ", detail::join(extensions), " files in ", labelled ? "the subfolders of '" : "'",
                        directory, labelled ? "'. Each is a class, unless label_mode is \"none\"" : "'");
  }
  if (options.label_mode == LabelMode::binary && all.class_names.size() != 2)
    throw InvalidArgumentError("Expected two classes for binary labels, got ", detail::join(all.class_names));
  if (options.verbose) {
    std::cout << "Found " << all.paths.size() << " files"
              << (labelled ? detail::concat(" belonging to ", all.class_names.size(), " classes.\n") : ".\n");
  }
  const DirectoryIndex files = chosen_files(all, seed, options);
  Dataset samples = read_samples(files, options.label_mode, load, [&](const Dataset& paths) {
    return options.shuffle ? paths.shuffle(buffer, {.seed = seed}) : paths;
  });
  if (options.batch_size) samples = samples.batch(*options.batch_size);
  return {LabelledDataset(samples.prefetch(data::AUTOTUNE)), files.class_names, files.paths};
}

/// The largest middle part of an image that has the proportions of `height` by `width`.
Tensor crop_to_proportions(const Tensor& picture, int height, int width) {
  const Tensor sizes = shape(picture);
  const auto range_on = [&](int axis, int along, int across) {
    const Tensor wanted = cast(cast(sizes[1 - axis] * along, float32) / across, int32);
    const Tensor length = maximum(minimum(sizes[axis], wanted), 1);
    const Tensor start = floordiv(sizes[axis] - length, 2);
    return slice(start, start + length);
  };
  return picture(range_on(0, height, width), range_on(1, width, height));
}

Tensor load_image(const Tensor& path, const ImageDatasetOptions& options) {
  const std::vector<std::int64_t> size = options.image_size.expand(2, "image_size");
  const auto height = static_cast<int>(size[0]);
  const auto width = static_cast<int>(size[1]);
  const int channels = std::array{1, 3, 4}[options.color_mode];
  const Tensor bytes = io::read_file(path);
  // The decoder's own error would not say which file it is.
  const Tensor known = reduce_any(strings::substr(bytes, 0, 2) == constant({"BM", "GI", "\xff\xd8", "\x89P"}));
  const Scope checked =
      control_dependencies({Assert(known, {constant("Expected a BMP, GIF, JPEG or PNG image in"), path})});
  Tensor picture = io::decode_image(bytes, {.channels = channels, .expand_animations = false});
  if (options.crop_to_aspect_ratio) picture = crop_to_proportions(picture, height, width);
  picture = options.pad_to_aspect_ratio ? image::resize_with_pad(picture, height, width, {options.interpolation})
                                        : image::resize(picture, {height, width}, {options.interpolation});
  picture.set_shape({height, width, channels});
  return options.data_format == ChannelOrder::channels_first ? transpose(picture, {.perm = {2, 0, 1}}) : picture;
}

/// Batches of the positions at which windows start.
data::DatasetOf<> window_starts(const Tensor& series, std::int64_t targets, std::int64_t length,
                                const TimeseriesOptions& options) {
  if (series.rank() < 1 || series.shape()[0] < 0)
    throw InvalidArgumentError("Expected a time series of known length, got shape ", series.shape());
  const std::int64_t end = options.end_index.value_or(series.shape()[0]);
  if (options.start_index < 0 || options.start_index >= end || end > series.shape()[0]) {
    throw InvalidArgumentError("Expected 0 <= start_index < end_index <= ", series.shape()[0], ", got ",
                               options.start_index, " and ", end);
  }
  const std::int64_t span =
      (require_positive(length, "sequence_length") - 1) * require_positive(options.sampling_rate, "sampling_rate");
  const std::int64_t stop = std::max(options.start_index, std::min(end - span, targets));
  Tensor starts = range(options.start_index, stop,
                        {.delta = require_positive(options.sequence_stride, "sequence_stride"), .dtype = int64});
  const std::int64_t buffer = shuffle_buffer(options.batch_size);
  const std::int64_t seed = options.shuffle ? seed_or_drawn(options.seed) : 0;
  if (options.shuffle) starts = gather(starts, np::random::seeded_permutations(seed, {starts.size()})[0]);
  auto dataset = Dataset::from_tensor_slices(starts);
  if (options.shuffle) dataset = dataset.shuffle(buffer, {.seed = seed});
  return options.batch_size ? dataset.batch(*options.batch_size) : dataset;
}

Tensor windows(const Tensor& series, const Tensor& starts, std::int64_t length, const TimeseriesOptions& options) {
  const Tensor result =
      gather(series, expand_dims(starts, -1) + range(length, {.dtype = int64}) * options.sampling_rate);
  result.set_shape(starts.shape().concatenate(series.shape().with_dim(0, length)));
  return result;
}

}  // namespace

DirectoryDataset image_dataset_from_directory(const std::string& directory, const ImageDatasetOptions& options) {
  if (options.crop_to_aspect_ratio && options.pad_to_aspect_ratio)
    throw InvalidArgumentError("Expected at most one of crop_to_aspect_ratio and pad_to_aspect_ratio");
  const auto load = [&](const Tensor& path) { return load_image(path, options); };
  return from_directory(directory, {".bmp", ".gif", ".jpeg", ".jpg", ".png"}, load, options);
}

DirectoryDataset text_dataset_from_directory(const std::string& directory, const TextDatasetOptions& options) {
  const auto load = [&](const Tensor& path) {
    const Tensor text = io::read_file(path);
    return options.max_length ? strings::substr(text, 0, require_non_negative(*options.max_length, "max_length"))
                              : text;
  };
  return from_directory(directory, {".txt"}, load, options);
}

// The arrays come as elements: as constants they would be copied into the function's graph.
LabelledDataset timeseries_dataset_from_array(const Tensor& data, const Tensor& targets, std::int64_t sequence_length,
                                              const TimeseriesOptions& options) {
  if (targets.rank() < 1) throw InvalidArgumentError("Expected a target for each window, got shape ", targets.shape());
  const auto pick = [&](const Tensor& starts, const Tensor& series, const Tensor& answers) {
    return std::tuple(windows(series, starts, sequence_length, options), gather(answers, starts));
  };
  return Dataset::zip(window_starts(data, targets.shape()[0], sequence_length, options),
                      Dataset::from_tensors(data).repeat(), Dataset::from_tensors(targets).repeat())
      .map(pick)
      .prefetch(data::AUTOTUNE);
}

data::DatasetOf<> timeseries_dataset_from_array(const Tensor& data, std::int64_t sequence_length,
                                                const TimeseriesOptions& options) {
  const auto pick = [&](const Tensor& starts, const Tensor& series) {
    return windows(series, starts, sequence_length, options);
  };
  return Dataset::zip(window_starts(data, INT64_MAX, sequence_length, options), Dataset::from_tensors(data).repeat())
      .map(pick)
      .prefetch(data::AUTOTUNE);
}

}  // namespace tfcpp::keras::utils
