// The transformations that take no function.
#include "data/dataset_op.h"
#include "ops/arguments.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::data {
namespace {

/// A dataset with the same elements as `input`, from an op that takes it and one integer.
Dataset counted(std::string_view op, const Dataset& input, const Operand& count, std::string_view what) {
  return make_dataset(op, {{input.variant_tensor()}, {count_tensor(count, what)}}, input.element_spec());
}

/// What is known of a batch's first dimension.
std::int64_t batch_dimension(const Tensor& batch_size, bool drop_remainder) {
  const auto size = static_ints(batch_size);
  if (size && (*size)[0] <= 0) throw InvalidArgumentError("Expected batch_size to be positive, got ", (*size)[0]);
  return size && drop_remainder ? (*size)[0] : -1;
}

}  // namespace

Tensor Dataset::cardinality() const { return execute("DatasetCardinality", {variant_})[0]; }

std::int64_t Dataset::len() const {
  if (!executing_eagerly()) throw FailedPreconditionError("len cannot be traced. Use cardinality");
  const auto count = cardinality().item<std::int64_t>();
  if (count == INFINITE_CARDINALITY) throw FailedPreconditionError("len: the dataset is infinite");
  if (count == UNKNOWN_CARDINALITY)
    throw FailedPreconditionError("len: the length is unknown until the dataset is read");
  return count;
}

Dataset Dataset::assert_cardinality(const Operand& expected) const {
  return counted("AssertCardinalityDataset", *this, expected, "the cardinality");
}

Dataset Dataset::prefetch(const Operand& buffer_size) const {
  return counted("PrefetchDataset", *this, buffer_size, "buffer_size");
}

Dataset Dataset::repeat(const Operand& count) const {
  const Tensor times = count_tensor(count, "count");
  const auto known = static_ints(times);
  if (!shuffle_inputs_ || !known || ((*known)[0] < 1 && (*known)[0] != -1))
    return counted("RepeatDataset", *this, times, "count");
  // Python fuses the two, which changes the order of later passes.
  std::vector<std::vector<Tensor>> inputs = *shuffle_inputs_;
  inputs.insert(inputs.end(), {{times}, execute("DummySeedGenerator", {})});
  return make_dataset("ShuffleAndRepeatDatasetV2", inputs, *spec_);
}

Dataset Dataset::skip(const Operand& count) const { return counted("SkipDataset", *this, count, "count"); }
Dataset Dataset::take(const Operand& count) const { return counted("TakeDataset", *this, count, "count"); }

Dataset Dataset::shard(const Operand& num_shards, const Operand& index) const {
  return make_dataset("ShardDataset",
                      {{variant_}, {count_tensor(num_shards, "num_shards")}, {count_tensor(index, "index")}}, *spec_);
}

Dataset Dataset::ignore_errors() const { return make_dataset("IgnoreErrorsDataset", {{variant_}}, *spec_); }

Dataset Dataset::unique() const {
  if (spec_->kind != Kind::tensor || (spec_->dtype != int32 && spec_->dtype != int64 && spec_->dtype != string))
    throw InvalidArgumentError("unique: expected each element to be one int32, int64 or string tensor, got ", *spec_);
  return make_dataset("UniqueDataset", {{variant_}}, *spec_);
}

Dataset Dataset::concatenate(const Dataset& dataset) const {
  return make_dataset("ConcatenateDataset", {{variant_}, {dataset.variant_}}, common_element({*this, dataset}));
}

Dataset Dataset::cache(const std::string& filename) const {
  const Tensor name = constant(filename);
  if (in_graph()) return make_dataset("CacheDataset", {{variant_}, {name}}, *spec_);
  return make_dataset("CacheDatasetV2", {{variant_}, {name}, execute("DummyMemoryCache", {})}, *spec_);
}

Dataset Dataset::shuffle(const Operand& buffer_size, const ShuffleOptions& options) const {
  const std::vector<Tensor> seeds = seed_tensors(options.seed);
  std::vector<std::vector<Tensor>> inputs{
      {variant_}, {count_tensor(buffer_size, "buffer_size")}, {seeds[0]}, {seeds[1]}};
  const Attrs attrs{{"reshuffle_each_iteration", options.reshuffle_each_iteration}};
  if (in_graph()) return make_dataset("ShuffleDataset", inputs, *spec_, attrs);
  const auto shared = std::make_shared<const decltype(inputs)>(inputs);
  inputs.push_back(execute("DummySeedGenerator", {}));
  Dataset shuffled = make_dataset("ShuffleDatasetV3", inputs, *spec_, attrs);
  if (options.reshuffle_each_iteration) shuffled.shuffle_inputs_ = shared;
  return shuffled;
}

Dataset Dataset::batch(const Operand& batch_size, const BatchOptions& options) const {
  const Tensor size = count_tensor(batch_size, "batch_size");
  const Tensor drop = flag_tensor(options.drop_remainder);
  const ElementSpec spec = batched(*spec_, batch_dimension(size, options.drop_remainder), "batch");
  if (parallel_map_ && !options.num_parallel_calls && executing_eagerly()) {
    // Each result goes straight into its batch, and its memory serves the next.
    const auto& [input, callee, parallelism] = *parallel_map_;
    return make_dataset("MapAndBatchDataset", {{input}, callee.captured, {size}, {parallelism}, {drop}}, spec,
                        {{"f", callee.function}, {"preserve_cardinality", true}});
  }
  if (!options.num_parallel_calls) return make_dataset("BatchDatasetV2", {{variant_}, {size}, {drop}}, spec);
  return make_dataset("ParallelBatchDataset",
                      {{variant_}, {size}, {parallelism_tensor(*options.num_parallel_calls)}, {drop}}, spec,
                      {{"deterministic", order_attr(options.deterministic)}});
}

Dataset padded_batches(const Dataset& input, const Operand& batch_size, const PaddedBatchOptions& options,
                       const Tensor& unknown_size) {
  const std::size_t count = component_specs(input.element_spec()).size();
  const auto& [given_shapes, given_values, drop_remainder] = options;
  if ((!given_shapes.empty() && given_shapes.size() != count) ||
      (given_values.size() > 1 && given_values.size() != count)) {
    throw InvalidArgumentError("padded_batch: expected a shape and a value for each of ", count, " tensors, got ",
                               given_shapes.size(), " and ", given_values.size());
  }
  std::vector<Tensor> shapes;
  std::vector<Tensor> values;
  const ElementSpec padded = map_leaves(input.element_spec(), [&](ElementSpec leaf) {
    const Shape shape = given_shapes.empty() ? leaf.shape : given_shapes[shapes.size()];
    if (leaf.kind != Kind::tensor || !shape.has_rank() ||
        (leaf.shape.has_rank() && leaf.shape.rank() != shape.rank())) {
      throw InvalidArgumentError("padded_batch: cannot pad ", leaf, " to ", shape,
                                 ". It takes dense tensors, and padded_shapes of their rank");
    }
    const Tensor dims = Tensor::copy_of(shape.dims());
    shapes.push_back(unknown_size.defined() ? where(dims < 0, unknown_size, dims) : dims);
    values.push_back(given_values.empty() ? leaf.dtype == string ? constant("") : cast(0, leaf.dtype)
                                          : given_values[values.size() % given_values.size()].to_tensor(leaf.dtype));
    leaf.shape = shape;
    return leaf;
  });
  const Tensor size = count_tensor(batch_size, "batch_size");
  return make_dataset("PaddedBatchDatasetV2",
                      {{input.variant_tensor()}, {size}, shapes, values, {flag_tensor(drop_remainder)}},
                      batched(padded, batch_dimension(size, drop_remainder), "padded_batch"));
}

Dataset Dataset::padded_batch(const Operand& batch_size, const PaddedBatchOptions& options) const {
  return padded_batches(*this, batch_size, options, {});
}

Dataset Dataset::unbatch() const {
  const ElementSpec spec = unbatched(*spec_, "unbatch");
  const auto sliceable = [](const Element& element) { return Element{element.spec, sliceable_components(element)}; };
  const bool is_dense = std::ranges::count(component_types(spec), variant) == 0;
  return make_dataset("UnbatchDataset", {{is_dense ? variant_ : flat_map_elements(sliceable, {}).variant_}}, spec);
}

Dataset Dataset::ragged_batch(const Operand& batch_size, const RaggedBatchOptions& options) const {
  return flat_map_elements(with_ragged_rows, {}).batch(batch_size, {options.drop_remainder});
}

Dataset Dataset::flat_enumerate(const Operand& start) const {
  return make_dataset("ZipDataset", {{range(start, INT64_MAX).variant_tensor(), variant_}},
                      {TensorSpec{{}, int64}, *spec_});
}

Dataset Dataset::flat_window(const Operand& size, const WindowOptions& options) const {
  const Tensor length = count_tensor(size, "size");
  return make_dataset("WindowDataset",
                      {{variant_},
                       {length},
                       {options.shift ? count_tensor(*options.shift, "shift") : length},
                       {count_tensor(options.stride, "stride")},
                       {flag_tensor(options.drop_remainder)}},
                      map_leaves(*spec_, dataset_spec));
}

std::vector<Tensor> Dataset::flat_single_element() const {
  // This op does not read a dataset's options, so it gets threads of its own in another way.
  const Dataset apart = counted("PrivateThreadPoolDataset", *this, parallelism_tensor(AUTOTUNE), "the threads");
  return with_shapes(execute("DatasetToSingleElement", {apart.variant_}, with_outputs(*spec_)), *spec_);
}

}  // namespace tfcpp::data
