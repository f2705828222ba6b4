#pragma once

#include <optional>
#include <string>
#include <vector>

#include "tfcpp/core/operand.h"

namespace tfcpp::data {

/// Leaves a degree of parallelism or a buffer's size to the library.
inline constexpr std::int64_t AUTOTUNE = -1;
inline constexpr std::int64_t INFINITE_CARDINALITY = -1;
inline constexpr std::int64_t UNKNOWN_CARDINALITY = -2;

/// One file name or pattern, several, or a tensor of them.
class Filenames {
 public:
  Filenames(const char* name) : Filenames(std::string(name)) {}
  Filenames(const std::string& name) : Filenames(std::vector{name}) {}
  Filenames(std::initializer_list<std::string> names) : Filenames(std::vector(names)) {}
  Filenames(const std::vector<std::string>& names);
  Filenames(const Tensor& names);

  /// A vector of strings.
  const Tensor& tensor() const { return names_; }

 private:
  Tensor names_;
};

struct RangeOptions {
  DType output_type = int64;
};

struct RandomOptions {
  std::optional<std::int64_t> seed{};
  bool rerandomize_each_iteration = false;
};

struct ListFilesOptions {
  /// If false, the names are sorted.
  bool shuffle = true;
  std::optional<std::int64_t> seed{};
};

struct SampleOptions {
  /// Unset, each dataset is as likely as another.
  std::vector<float> weights{};
  std::optional<std::int64_t> seed{};
  bool stop_on_empty_dataset = false;
  bool rerandomize_each_iteration = false;
};

struct ChooseOptions {
  bool stop_on_empty_dataset = true;
};

struct ShuffleOptions {
  std::optional<std::int64_t> seed{};
  bool reshuffle_each_iteration = true;
};

struct MapOptions {
  /// How many elements are worked on at once, or `AUTOTUNE`. Unset, one is, on the thread that asks for it.
  std::optional<std::int64_t> num_parallel_calls{};
  /// Whether parallel calls keep the order of the elements.
  bool deterministic = true;
};

struct InterleaveOptions {
  /// How many datasets are open at once. `AUTOTUNE` is the number of processors.
  std::int64_t cycle_length = AUTOTUNE;
  std::int64_t block_length = 1;
  std::optional<std::int64_t> num_parallel_calls{};
  bool deterministic = true;
};

struct BatchOptions {
  bool drop_remainder = false;
  std::optional<std::int64_t> num_parallel_calls{};
  bool deterministic = true;
};

/// Each list has an item for each tensor of the element, in order, and a map's are in the order of their keys.
struct PaddedBatchOptions {
  /// A dimension of -1 is padded to the longest in the batch. Unset, they are the element's own shapes.
  std::vector<Shape> padded_shapes{};
  /// One value may stand for all. Unset, they are 0 and "".
  std::vector<Literal> padding_values{};
  bool drop_remainder = false;
};

struct RaggedBatchOptions {
  bool drop_remainder = false;
};

struct BucketOptions {
  /// As in `PaddedBatchOptions`.
  std::vector<Shape> padded_shapes{};
  std::vector<Literal> padding_values{};
  /// Pads to one less than the bucket's boundary. Every element must then be shorter than the last boundary.
  bool pad_to_bucket_boundary = false;
  bool no_padding = false;
  bool drop_remainder = false;
};

struct WindowOptions {
  /// Unset, it is the window's size.
  std::optional<std::int64_t> shift{};
  std::int64_t stride = 1;
  bool drop_remainder = false;
};

}  // namespace tfcpp::data
