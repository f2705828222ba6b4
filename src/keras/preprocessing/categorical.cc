#include "tfcpp/keras/layers/categorical.h"

#include <algorithm>

#include "keras/config/builtin.h"
#include "keras/preprocessing/encoding.h"
#include "keras/preprocessing/quantiles.h"
#include "keras/support/checks.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::keras {
namespace layers {
namespace {

/// `mode`, if it is from `first` to `last`.
OutputMode require_mode(OutputMode mode, OutputMode::Value first, OutputMode::Value last) {
  if (mode >= first && mode <= last) return mode;
  throw InvalidArgumentError("Expected output_mode to be one of ",
                             detail::join(std::span(OutputMode::names).subspan(first, last - first + 1)), ", got ",
                             mode.name());
}

template <class Options>
LayerSetup hashing_setup(std::int64_t num_bins, const Options& options) {
  const bool gives_numbers = options.output_mode == OutputMode::integer;
  const DTypePolicy dtype = options.dtype.value_or(gives_numbers ? int64 : backend::floatx());
  if (gives_numbers && dtype.name() != "int32" && dtype.name() != "int64")
    throw InvalidArgumentError("Expected dtype int32 or int64 in the output_mode int, got ", dtype.name());
  return {{options.trainable, dtype, options.name},
          arguments(options, "num_bins", require_positive(num_bins, "num_bins")),
          {}};
}

/// The boundaries for the batches that `feed` hands to its argument.
std::vector<double> adapted_boundaries(const DiscretizationOptions& options, const auto& feed) {
  if (!options.num_bins) throw FailedPreconditionError("adapt: the layer was given bin_boundaries. Give it num_bins");
  Quantiles quantiles(options.epsilon);
  feed([&](const Tensor& batch) { quantiles.add(cast(batch, float32).to_vector<float>()); });
  return quantiles.boundaries(*options.num_bins);
}

std::vector<double> require_rising(std::vector<double> boundaries) {
  if (std::ranges::is_sorted(boundaries)) return boundaries;
  throw InvalidArgumentError("Expected bin_boundaries in rising order, got ", detail::join(boundaries));
}

}  // namespace

CategoryEncoding::CategoryEncoding(std::int64_t num_tokens, const CategoryEncodingOptions& options)
    : RawInputLayer(layer_setup(options, "num_tokens", num_tokens)),
      num_tokens_(require_positive(num_tokens, "num_tokens")),
      mode_(require_mode(options.output_mode, OutputMode::one_hot, OutputMode::count)) {}

Tensors CategoryEncoding::call_list(const Tensors& inputs, const CallOptions& /*options*/) {
  if (inputs.size() > (mode_ == OutputMode::count ? 2 : 1))
    throw InvalidArgumentError("expected one input, and count_weights only in the output_mode count");
  return encode_categories(inputs[0], mode_, num_tokens_, dtype(), inputs.size() == 2 ? inputs[1] : Tensor());
}

Discretization::Discretization(const DiscretizationOptions& options)
    : RawInputLayer(LayerOptions{.dtype = options.dtype, .name = options.name}), options_(options) {
  require_mode(options.output_mode, OutputMode::integer, OutputMode::count);
  require_fraction(require_positive(options.epsilon, "epsilon"), "epsilon");
  if (options.num_bins.has_value() != options.bin_boundaries.empty())
    throw InvalidArgumentError("Discretization: expected either bin_boundaries or num_bins");
  if (options.num_bins)
    require_positive(*options.num_bins, "num_bins");
  else
    boundaries_ = require_rising(options.bin_boundaries);
}

Handle<Discretization> Discretization::from_config(const Config& config) {
  Config rest = config;
  auto options = take_options<DiscretizationOptions>(rest);
  require_no_other_options(rest);
  const std::vector<double> boundaries = options.bin_boundaries;
  if (options.num_bins) options.bin_boundaries.clear();  // An adapted layer has both.
  const auto layer = discretization(options);
  if (!config["bin_boundaries"].is_null()) layer->boundaries_ = require_rising(boundaries);
  return layer;
}

Config Discretization::get_config() const {
  Config config = arguments(options_)();
  config.set("bin_boundaries", boundaries_);
  config.set("name", name());
  return config;
}

void Discretization::adapt(const Tensor& data) {
  boundaries_ = adapted_boundaries(options_, [&](const auto& use) { use(data); });
}

void Discretization::adapt(const data::Dataset& data) {
  boundaries_ = adapted_boundaries(options_, [&](const auto& use) { for_each_batch(data, use); });
}

const std::vector<double>& Discretization::bin_boundaries() const {
  if (!boundaries_) throw FailedPreconditionError("Layer '", name(), "' has no bin boundaries. Call adapt first");
  return *boundaries_;
}

Tensor Discretization::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const std::vector<float> boundaries(bin_boundaries().begin(), bin_boundaries().end());
  const DType compared = is_integer(inputs.dtype()) ? int64 : dtype() == float64 ? float64 : float32;
  const Tensor bins = execute("Bucketize", {cast(inputs, compared)}, {{"boundaries", boundaries}})[0];
  const OutputMode mode = options_.output_mode;
  return encode_categories(bins, mode, std::ssize(boundaries) + 1,
                           mode == OutputMode::integer ? int32 : compute_dtype());
}

Hashing::Hashing(std::int64_t num_bins, const HashingOptions& options)
    : RawInputLayer(hashing_setup(num_bins, options)), num_bins_(num_bins), options_(options) {
  require_mode(options.output_mode, OutputMode::integer, OutputMode::count);
  key_of(options.salt);
}

Tensor Hashing::call(const Tensor& inputs, const CallOptions& /*options*/) {
  const Config& mask = options_.mask_value;
  const bool masks = !mask.is_null() && num_bins_ > 1;
  Tensor bins = hash_to_bins(inputs, num_bins_ - (masks ? 1 : 0), options_.salt);
  if (masks) {
    if (mask.is_text() != (inputs.dtype() == string))
      throw InvalidArgumentError("expected inputs of the same kind as the mask_value ", mask, ", got ", inputs.dtype());
    bins = where(inputs == cast(keras::from_config<Tensor>(mask), inputs.dtype()), 0, bins + 1);
  }
  return encode_categories(bins, options_.output_mode, num_bins_, dtype());
}

HashedCrossing::HashedCrossing(std::int64_t num_bins, const HashedCrossingOptions& options)
    : RawInputLayer(hashing_setup(num_bins, options)),
      num_bins_(num_bins),
      mode_(require_mode(options.output_mode, OutputMode::integer, OutputMode::one_hot)) {}

Tensors HashedCrossing::call_list(const Tensors& inputs, const CallOptions& /*options*/) {
  constexpr std::int64_t kTensorFlowsKey = 0xDECAFCAFFE;
  if (inputs.size() < 2) throw InvalidArgumentError("expected at least two inputs, got ", inputs.size());
  std::vector<Tensor> columns;
  std::vector<DType> dtypes;
  for (const Tensor& input : inputs) {
    const Shape& given = input.shape();
    if (!given.has_rank() || without_unit_axis(input).rank() > 1 || !given.is_compatible_with(inputs[0].shape()))
      throw InvalidArgumentError("expected inputs of one shape, which is (), (batch,) or (batch, 1)");
    if (!is_integer(input.dtype()) && input.dtype() != string)
      throw InvalidArgumentError("expected integers or strings, got ", input.dtype());
    dtypes.push_back(input.dtype() == string ? string : int64);
    columns.push_back(reshape(cast(input, dtypes.back()), {-1, 1}));
  }
  const Tensor crossed = execute("SparseCross", columns,
                                 {{"N", 0},
                                  {"hashed_output", true},
                                  {"num_buckets", num_bins_},
                                  {"hash_key", kTensorFlowsKey},
                                  {"sparse_types", std::vector<DType>()},
                                  {"dense_types", dtypes},
                                  {"out_type", int64},
                                  {"internal_type", int64}})[1];
  const Tensor bins = reshape(crossed, shape(inputs[0]));
  bins.set_shape(inputs[0].shape());
  return encode_categories(bins, mode_, num_bins_, dtype());
}

Pipeline::Pipeline(const std::vector<Handle<Layer>>& layers, const NameOptions& options)
    : RawInputLayer(LayerOptions{.name = options.name}), layers_(layers) {
  if (layers.empty()) throw InvalidArgumentError("Pipeline: expected at least one layer");
  for (const Handle<Layer>& layer : layers) append_layer("layers", layer);
}

Config Pipeline::get_config() const { return Config::dict({{"layers", to_config(layers_)}, {"name", name()}}); }

Tensors Pipeline::call_list(const Tensors& inputs, const CallOptions& options) {
  Tensors values = inputs;
  for (const Handle<Layer>& layer : layers_)
    values = layer->call_all(values, {.training = options.training || !options.training.given()});
  return values;
}

Handle<CategoryEncoding> category_encoding(std::int64_t num_tokens, const CategoryEncodingOptions& options) {
  return make<CategoryEncoding>(num_tokens, options);
}
Handle<Discretization> discretization(const DiscretizationOptions& options) { return make<Discretization>(options); }
Handle<Hashing> hashing(std::int64_t num_bins, const HashingOptions& options) {
  return make<Hashing>(num_bins, options);
}
Handle<HashedCrossing> hashed_crossing(std::int64_t num_bins, const HashedCrossingOptions& options) {
  return make<HashedCrossing>(num_bins, options);
}
Handle<Pipeline> pipeline(const std::vector<Handle<Layer>>& layers, const NameOptions& options) {
  return make<Pipeline>(layers, options);
}

}  // namespace layers

ClassList categorical_classes() {
  return {builtin<layers::category_encoding>("num_tokens"),
          class_entry<layers::Discretization>(layers::Discretization::from_config),
          builtin<layers::hashing>("num_bins"), builtin<layers::hashed_crossing>("num_bins"),
          builtin<layers::pipeline>("layers")};
}

}  // namespace tfcpp::keras
