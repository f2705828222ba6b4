// The transformations that take a function.
#include "data/dataset_op.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::data {
namespace {

Callee trace_predicate(const ElementFunction& predicate, const ElementSpec& input, const std::string& name) {
  Callee callee = trace_callee(predicate, input, name);
  if (callee.result.kind != Kind::tensor || callee.result.dtype != bool_ || callee.result.shape.rank() > 0)
    throw InvalidArgumentError(name, ": expected the predicate to return one bool, got ", callee.result);
  return callee;
}

/// `function`, which returns one integer, as one that returns it as int64.
ElementFunction returning_int64(const ElementFunction& function, const char* what) {
  return [&function, what](const FlatElement& element) {
    const FlatElement result = function(element);
    if (result.spec.kind != Kind::tensor)
      throw InvalidArgumentError("Expected ", what, " to be one integer, got ", result.spec);
    return detail::to_flat(count_tensor(result.components[0], what));
  };
}

/// The element of the datasets that a function returns.
const ElementSpec& returned_element(const Callee& callee, const char* name) {
  if (callee.result.kind != Kind::dataset)
    throw InvalidArgumentError(name, ": expected the function to return a dataset, got ", callee.result);
  return callee.result.items[0];
}

/// Traces a function of a state and an element, and again on a looser `state` until what it returns fits that.
Callee trace_stepping(const ElementFunction& function, ElementSpec& state, const ElementSpec& element,
                      const std::string& name, const std::function<ElementSpec(const ElementSpec&)>& next_state) {
  while (true) {
    Callee callee = trace_callee(function, {state, element}, name);
    const auto looser = common_spec(state, next_state(callee.result));
    if (!looser)
      throw InvalidArgumentError(name, ": the state starts as ", state, " but becomes ", next_state(callee.result));
    if (*looser == state) return callee;
    state = *looser;
  }
}

}  // namespace

Dataset Dataset::flat_map_elements(const Function& function, const MapOptions& options) const {
  const Callee callee = trace_callee(function, *spec_, "map");
  std::vector<std::vector<Tensor>> inputs{{variant_}, callee.captured};
  Attrs attrs{{"f", callee.function}, {"use_inter_op_parallelism", in_graph()}, {"preserve_cardinality", true}};
  if (!options.num_parallel_calls) return make_dataset("MapDataset", inputs, callee.result, attrs);
  inputs.push_back({parallelism_tensor(*options.num_parallel_calls)});
  attrs.set("deterministic", order_attr(options.deterministic));
  Dataset mapped = make_dataset("ParallelMapDatasetV2", inputs, callee.result, attrs);
  mapped.parallel_map_ = std::make_shared<ParallelMap>(variant_, callee, inputs.back()[0]);
  return mapped;
}

Dataset Dataset::flat_filter(const Function& predicate) const {
  const Callee callee = trace_predicate(predicate, *spec_, "filter");
  return make_dataset("FilterDataset", {{variant_}, callee.captured}, *spec_, {{"predicate", callee.function}});
}

Dataset Dataset::flat_take_while(const Function& predicate) const {
  const Callee callee = trace_predicate(predicate, *spec_, "take_while");
  return make_dataset("TakeWhileDataset", {{variant_}, callee.captured}, *spec_, {{"predicate", callee.function}});
}

Dataset Dataset::flat_flat_map(const Function& function) const {
  const Callee callee = trace_callee(function, *spec_, "flat_map");
  return make_dataset("FlatMapDataset", {{variant_}, callee.captured}, returned_element(callee, "flat_map"),
                      {{"f", callee.function}});
}

Dataset Dataset::flat_interleave(const Function& function, const InterleaveOptions& options) const {
  const Callee callee = trace_callee(function, *spec_, "interleave");
  const ElementSpec& spec = returned_element(callee, "interleave");
  std::vector<std::vector<Tensor>> inputs{{variant_},
                                          callee.captured,
                                          {count_tensor(options.cycle_length, "cycle_length")},
                                          {count_tensor(options.block_length, "block_length")}};
  if (!options.num_parallel_calls) return make_dataset("InterleaveDataset", inputs, spec, {{"f", callee.function}});
  const Tensor automatic = constant(AUTOTUNE);
  inputs.insert(inputs.end(), {{automatic}, {automatic}, {parallelism_tensor(*options.num_parallel_calls)}});
  return make_dataset("ParallelInterleaveDatasetV4", inputs, spec,
                      {{"f", callee.function}, {"deterministic", order_attr(options.deterministic)}});
}

Dataset Dataset::flat_scan(const Element& initial_state, const Function& function) const {
  ElementSpec state = initial_state.spec;
  const Callee callee =
      trace_stepping(function, state, *spec_, "scan", [](const ElementSpec& both) { return both[0]; });
  return make_dataset("ScanDataset", {{variant_}, initial_state.components, callee.captured}, callee.result[1],
                      {{"f", callee.function}, {"preserve_cardinality", true}});
}

Dataset::Element Dataset::flat_reduce(const Element& initial_state, const Function& function) const {
  ElementSpec state = initial_state.spec;
  const Callee callee = trace_stepping(function, state, *spec_, "reduce", std::identity());
  const std::vector<Tensor> last =
      run_op("ReduceDataset", {{prepared_to_run(*this)}, initial_state.components, callee.captured}, state,
             {{"f", callee.function}, {"use_inter_op_parallelism", in_graph()}});
  return {state, with_shapes(last, state)};
}

Dataset Dataset::flat_group_by_window(const Function& key, const Function& reduce, const Function& window_size) const {
  const ElementSpec number = TensorSpec{{}, int64};
  const Callee keys = trace_callee(returning_int64(key, "the key"), *spec_, "group_by_window");
  const Callee groups = trace_callee(reduce, {number, dataset_spec(*spec_)}, "group_by_window");
  const Callee sizes = trace_callee(returning_int64(window_size, "window_size"), number, "group_by_window");
  return make_dataset(
      "GroupByWindowDataset", {{variant_}, keys.captured, groups.captured, sizes.captured},
      returned_element(groups, "group_by_window"),
      {{"key_func", keys.function}, {"reduce_func", groups.function}, {"window_size_func", sizes.function}});
}

Dataset Dataset::flat_bucket(const Function& length, const std::vector<std::int64_t>& boundaries,
                             const std::vector<std::int64_t>& batch_sizes, const BucketOptions& options) const {
  if (batch_sizes.size() != boundaries.size() + 1 || !std::ranges::is_sorted(boundaries)) {
    throw InvalidArgumentError("bucket_by_sequence_length: expected rising boundaries and one more batch size, got {",
                               detail::join(boundaries), "} and {", detail::join(batch_sizes), "}");
  }
  const Tensor bounds = Tensor::copy_of(boundaries);
  const Tensor sizes = Tensor::copy_of(batch_sizes);
  const auto bucket_of = [&](const Element& element) {
    const Tensor size = returning_int64(length, "the length")(element).components[0];
    const Tensor bucket = reduce_sum(cast(bounds <= size, int64));
    if (options.pad_to_bucket_boundary) {
      execute("Assert",
              {bucket < bounds.size(), constant("pad_to_bucket_boundary needs lengths below the last boundary"), size});
    }
    return detail::to_flat(bucket);
  };
  const auto size_of_bucket = [&](const Element& bucket) {
    return detail::to_flat(gather(sizes, bucket.components[0]));
  };
  const auto batches = [&](const Element& group) {
    const Tensor& bucket = group.components[0];
    const Dataset members(group.components[1], *spec_);
    if (options.no_padding) return detail::to_flat(members.batch(gather(sizes, bucket), {options.drop_remainder}));
    return detail::to_flat(padded_batches(members, gather(sizes, bucket),
                                          {options.padded_shapes, options.padding_values, options.drop_remainder},
                                          options.pad_to_bucket_boundary ? gather(bounds, bucket) - 1 : Tensor()));
  };
  return flat_group_by_window(bucket_of, batches, size_of_bucket);
}

}  // namespace tfcpp::data
