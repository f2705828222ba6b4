// What libtensorflow's kernels or shape functions assume and do not check. tests/sweep finds these.
#include <absl/algorithm/container.h>
#include <absl/strings/str_split.h>
#include <unistd.h>

#include "runtime/guards.h"

namespace tfcpp::runtime {
namespace {

using Ints = std::vector<std::int64_t>;

/// One input, of which the shape may be partly unknown, and the value unknown.
struct Argument {
  const OpView& call;
  std::size_t position;
  std::string_view name;

  const Shape& shape() const { return call.shape(position); }
  /// None unless they are known integers.
  Dims elements() const { return call.ints(position).value_or(Dims()); }
  void require(bool holds, std::string_view expected) const {
    if (!holds) call.fail("expected '", name, "' to ", expected, ". Its shape is ", shape());
  }
};

void is_scalar(const Argument& x) {
  x.require(x.shape().num_elements() == 1 || !x.shape().is_fully_defined(), "be a scalar");
}
void is_vector(const Argument& x) { x.require(x.shape().is_compatible_with({-1}), "be a vector"); }
void is_matrix(const Argument& x) { x.require(x.shape().is_compatible_with({-1, -1}), "be a matrix"); }
void is_not_empty(const Argument& x) { x.require(x.shape().num_elements() != 0, "have elements"); }
void is_int32(const Argument& x) { x.require(x.call.dtype(x.position) == int32, "be int32"); }

template <int Least>
void is_at_least(const Argument& x) {
  for (const std::int64_t number : x.elements()) {
    if (number < Least) x.call.fail("expected '", x.name, "' to be at least ", Least, ", got ", number);
  }
}

/// A list that outgrows memory throws on one of libtensorflow's threads, where nobody can catch it.
void fits_in_memory(const Argument& length) {
  constexpr std::int64_t kBytesPerItem = 32;
  for (const std::int64_t count : length.elements()) {
    if (count > sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / kBytesPerItem)
      throw ResourceExhaustedError(length.call.op.name, ": a list of ", count, " tensors does not fit in memory");
  }
}

void has_variables_rank(const Argument& x) {
  const TensorSpec* variable = x.call.inputs[0].variable;
  if (variable != nullptr && variable->shape.has_rank() && x.shape().has_rank())
    x.require(x.shape().rank() == variable->shape.rank(), "have the variable's rank");
}

/// The indices are the input before it.
void has_a_row_for_each_index(const Argument& updates) {
  const TensorSpec* variable = updates.call.inputs[0].variable;
  if (variable == nullptr || variable->shape.rank() < 1 || updates.shape().rank() < 1) return;
  const Shape rows = updates.call.shape(updates.position - 1).concatenate(variable->shape[slice(1, none)]);
  updates.require(updates.shape().is_compatible_with(rows), detail::concat("be a scalar or have the shape ", rows));
}

void has_a_slice_for_each_index(const Argument& updates) {
  const int needed = updates.call.shape(updates.position - 1).rank() - 1;
  updates.require(!updates.shape().has_rank() || updates.shape().rank() >= needed,
                  "have an axis for each of the indices' but the last");
}

/// The shape is two inputs further on.
void lies_in_dense_shape(const Argument& indices) {
  const Dims sizes = indices.call.ints(indices.position + 2).value_or(Dims());
  const Dims all = indices.elements();
  for (std::size_t i = 0; !sizes.empty() && i < all.size(); ++i)
    indices.require(all[i] >= 0 && all[i] < sizes[i % sizes.size()], "lie inside the dense shape");
}

/// The values' shape is the next input.
void ends_with_the_values(const Argument& splits) {
  const Dims ends = splits.elements();
  splits.require(splits.shape().num_elements() != 1, "have a row");
  const Dims sizes = splits.call.ints(splits.position + 1).value_or(Dims());
  splits.require(ends.empty() || sizes.empty() || ends.back() == sizes[0], "end with the number of values");
}

void has_batch_dims(const Argument& indices) {
  const auto count = indices.call.attr<std::int64_t>("batch_dims");
  if (indices.shape().has_rank() && std::abs(count) > indices.shape().rank())
    indices.call.fail("batch_dims is ", count, ", but the indices have the shape ", indices.shape());
}

void shares_the_variables_batch(const Argument& indices) {
  const TensorSpec* variable = indices.call.inputs[0].variable;
  if (variable == nullptr) return;
  const auto count = std::min<std::int64_t>(
      {indices.call.attr<std::int64_t>("batch_dims"), indices.shape().rank(), variable->shape.rank()});
  if (count > 0) {
    indices.require(indices.shape()[slice(0, count)].is_compatible_with(variable->shape[slice(0, count)]),
                    "start with the variable's batch dimensions");
  }
}

void has_pooled_shape(const Argument& gradient) {
  const OpView& call = gradient.call;
  const auto sizes = call.ints(0);
  if (!sizes || std::ssize(*sizes) != gradient.shape().rank() || sizes->size() < 2) return;
  const int channels = call.attr<std::string>("data_format").ends_with('C') ? gradient.shape().rank() - 1 : 1;
  for (const int axis : {0, channels})
    gradient.require(gradient.shape()[axis] < 0 || gradient.shape()[axis] == (*sizes)[axis],
                     "have the input's batch and channels");
}

/// Each list has names between spaces. A name that ends in `*` stands for all that start so. The ops share a first
/// letter.
struct Precondition {
  std::string_view ops;
  std::string_view inputs;
  void (*check)(const Argument& input);
};

// NOLINTNEXTLINE(modernize-avoid-c-arrays): it counts its rows.
constexpr Precondition kPreconditions[]{
    {"AvgPool*", "grad", has_pooled_shape},
    {"ConjugateTranspose", "perm", is_at_least<0>},
    {"Conv3DBackpropInput*", "filter", is_not_empty},
    {"DenseToSparseSetOperation", "set2_indices", lies_in_dense_shape},
    {"GatherV2", "indices", has_batch_dims},
    {"IRFFT*", "fft_length", is_at_least<1>},
    {"LSTMBlockCell*", "x cs_prev h_prev w i cs f o ci co cs_grad h_grad", is_matrix},
    {"LSTMBlockCell*", "wci wcf wco b", is_vector},
    {"LoadAndRemapMatrix", "row_remapping col_remapping initializing_values", is_vector},
    {"MultiDeviceIterator*", "shard_num incarnation_id max_buffer_size", is_scalar},
    {"NearestNeighbors", "k", is_at_least<0>},
    {"ParseExample", "sparse_keys dense_keys", is_scalar},
    {"RFFT*", "fft_length", is_at_least<1>},
    {"RaggedTensorToVariantGradient", "row_splits dense_values_shape", is_vector},
    {"RaggedTensorToVariantGradient", "encoded_ragged_grad dense_values_shape", is_not_empty},
    {"RaggedTensorToVariantGradient", "row_splits", ends_with_the_values},
    {"RequantizePerChannel", "input", is_not_empty},
    {"ResourceGather", "indices", has_batch_dims},
    {"ResourceGather", "indices", shares_the_variables_batch},
    {"ResourceScatterNd*", "updates", has_a_slice_for_each_index},
    {"ResourceScatterAdd ResourceScatterDiv ResourceScatterM* ResourceScatterSub ResourceScatterUpdate", "updates",
     has_a_row_for_each_index},
    {"ResourceSparseApply*", "grad", has_variables_rank},
    {"ScatterNd*", "updates", has_a_slice_for_each_index},
    {"SetSize", "set_indices", lies_in_dense_shape},
    {"SparseBincount", "values", is_at_least<0>},
    {"SparseCrossHashed", "num_buckets strong_hash", is_scalar},
    {"SparseToSparseSetOperation", "set1_indices set2_indices", lies_in_dense_shape},
    {"StatefulRandomBinomial", "shape", is_int32},
    {"TensorList*", "index", is_scalar},
    {"TensorList*", "index indices", is_at_least<0>},
    {"TensorList*", "num_elements size", fits_in_memory},
    {"TensorScatter*", "updates", has_a_slice_for_each_index},
    {"Transpose", "perm", is_at_least<0>},
    {"WeightedFlatMapDataset", "weights", is_scalar},
    {"Write*", "step tag max_images max_outputs sample_rate value summary_metadata", is_scalar},
    {"XlaDynamic*", "start_indices size_indices indices", is_vector},
};

bool is_listed(std::string_view list, std::string_view name) {
  return absl::c_any_of(absl::StrSplit(list, ' '), [&](std::string_view entry) {
    return entry.ends_with('*') ? name.starts_with(entry.substr(0, entry.size() - 1)) : name == entry;
  });
}

void check_window(const OpView& view) {
  for (const auto& [name, value] : view.attrs) {
    const Ints* sizes = value.get_if<Ints>();
    if (sizes != nullptr && view.op.is_compiled_in() && is_listed("dilations ksize ksizes rates strides", name) &&
        std::ranges::any_of(*sizes, [](std::int64_t size) { return size < 1; }))
      view.fail("expected '", name, "' to be positive, got [", detail::join(*sizes), "]");
  }
}

}  // namespace

void check_preconditions(const OpView& view) {
  check_window(view);
  for (const auto& [ops, inputs, check] : kPreconditions) {
    if (ops[0] != view.op.name[0] || !is_listed(ops, view.op.name)) continue;
    std::size_t position = 0;
    for (const ArgDef& arg : view.op.inputs) {
      for (const std::size_t end = position + arg.count(view.attrs); position < end; ++position) {
        if (is_listed(inputs, arg.name)) check({view, position, arg.name});
      }
    }
  }
}

}  // namespace tfcpp::runtime
