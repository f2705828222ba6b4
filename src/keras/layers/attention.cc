#include "tfcpp/keras/layers/attention.h"

#include <algorithm>
#include <cmath>

#include "keras/config/builtin.h"
#include "keras/layer/state.h"
#include "keras/support/axes.h"
#include "keras/support/checks.h"
#include "tfcpp/keras/layers/activation.h"
#include "tfcpp/keras/layers/dropout.h"
#include "tfcpp/keras/layers/einsum_dense.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::keras {
namespace layers {
namespace {

/// Either mask may be undefined, for one that keeps everything.
Tensor both(const Tensor& a, const Tensor& b) { return !a.defined() ? b : !b.defined() ? a : a & b; }

/// The mask of `x`, if it has one, with a new axis.
Tensor expanded_mask(const Tensor& x, int axis) {
  return mask_of(x).defined() ? expand_dims(cast(mask_of(x), dtype_of<bool>), axis) : Tensor();
}

/// For each query and each key, how many steps later the query is.
Tensor step_distances(const Tensor& query, const Tensor& key, int axis) {
  return expand_dims(range(size_of_axis(query, axis)), 1) - range(size_of_axis(key, axis));
}

Tensor pairwise_sums(const Tensor& query, const Tensor& key) { return expand_dims(query, -2) + expand_dims(key, -3); }

/// A built-in initializer without a seed gives each projection other numbers.
Identifier<Initializer> with_own_seed(const Identifier<Initializer>& initializer) {
  const Handle<Initializer> object = initializer.resolve();
  if (dynamic_cast<const initializers::Constant*>(&*object) != nullptr) return object;
  const Config saved = serialize(*object);
  return saved["module"].is_null() ? object : deserialize<Initializer>(saved);
}

}  // namespace

// An activity penalty is left to the projections.
AttentionLayer::AttentionLayer(const LayerSetup& setup) : Layer(LayerSetup(setup.options, setup.arguments, {})) {
  accept_call_option("return_attention_scores");
  accept_call_option("use_causal_mask");
}

Tensors AttentionLayer::convert_inputs(const Tensors& inputs) const {
  if (inputs.size() == 2 || inputs.size() == 3) return Layer::convert_inputs(inputs);
  throw InvalidArgumentError("expected a query, a value and perhaps a key, got ", inputs.size(),
                             " input(s). For self-attention, give the same tensor twice");
}

std::vector<Tensor> AttentionLayer::compute_mask(const Tensors& inputs) const { return {mask_of(inputs[0])}; }

Attention::Attention(const AttentionOptions& options) : Attention(layer_setup(options), options) {}

Attention::Attention(const LayerSetup& setup, const AttentionOptions& options)
    : AttentionLayer(setup), options_(options) {
  if (require_fraction(options.dropout, "attention's dropout") > 0) seeds_.emplace(options.seed);
}

void Attention::build_list(const std::vector<Shape>& /*input_shapes*/) {
  if (options_.use_scale) scale_ = add_weight({}, {.initializer = "ones", .name = "scale"});
  if (options_.score_mode == ScoreModeSet::concat)
    concat_weight_ = add_weight({}, {.initializer = "ones", .name = "concat_score_weight"});
}

Tensor Attention::scores(const Tensor& query, const Tensor& key) const {
  const auto scaled = [&](const Tensor& x) { return scale_ ? x * read(*scale_) : x; };
  if (!concat_weight_) return scaled(matmul(query, key, {.transpose_b = true}));
  return read(*concat_weight_) * reduce_sum(tanh(scaled(pairwise_sums(query, key))), {.axis = -1});
}

Tensors Attention::call_list(const Tensors& inputs, const CallOptions& options) {
  const Tensor& query = inputs[0];
  const Tensor& value = inputs[1];
  Tensor logits = scores(query, inputs.items().back());
  const Tensor visible =
      both(expanded_mask(value, -2), options.use_causal_mask ? step_distances(query, value, -2) >= 0 : Tensor());
  if (visible.defined()) logits = where(visible, logits, logits - (logits.dtype() == float16 ? 65504 : 1e9));
  Tensor weights = nn::softmax(logits);
  if (options.training && seeds_) {
    weights =
        options_.dropout == 1 ? zeros_like(weights) : nn::stateless_dropout(weights, options_.dropout, seeds_->next());
  }
  Tensor result = matmul(weights, value);
  if (mask_of(query).defined()) result = where(expanded_mask(query, -1), result, 0);
  return options.return_attention_scores ? Tensors{result, weights} : Tensors(result);
}

AdditiveAttention::AdditiveAttention(const AdditiveAttentionOptions& options)
    : Attention(layer_setup(options), {.dropout = options.dropout, .seed = options.seed}),
      use_scale_(options.use_scale) {}

void AdditiveAttention::build_list(const std::vector<Shape>& input_shapes) {
  if (use_scale_) feature_scales_ = add_weight({input_shapes[0][-1]}, {.name = "scale"});
}

Tensor AdditiveAttention::scores(const Tensor& query, const Tensor& key) const {
  const Tensor terms = tanh(pairwise_sums(query, key));
  return reduce_sum(feature_scales_ ? read(*feature_scales_) * terms : terms, {.axis = -1});
}

/// What `build_list` makes.
struct MultiHeadAttention::Parts {
  Handle<Layer> query;
  Handle<Layer> key;
  std::optional<Handle<Layer>> gate;
  Handle<Layer> value;
  Handle<Layer> softmax;
  Handle<Layer> dropout;
  Handle<Layer> output;
  int attention_rank;
  std::string score_equation;
  std::string mix_equation;
};

MultiHeadAttention::MultiHeadAttention(std::int64_t num_heads, std::int64_t key_dim,
                                       const MultiHeadAttentionOptions& options)
    : MultiHeadAttention(layer_setup(options, "num_heads", num_heads, "key_dim", key_dim), num_heads, num_heads,
                         key_dim, options, false) {}

MultiHeadAttention::MultiHeadAttention(const LayerSetup& setup, std::int64_t num_heads, std::int64_t num_key_heads,
                                       std::int64_t key_dim, MultiHeadAttentionOptions options, bool is_grouped)
    : AttentionLayer(setup),
      num_heads_(require_positive(num_heads, "the number of heads")),
      num_key_heads_(require_positive(num_key_heads, "num_key_value_heads")),
      key_dim_(require_positive(key_dim, "the size of a head")),
      options_(std::move(options)),
      is_grouped_(is_grouped) {
  if (num_heads % num_key_heads != 0) {
    throw InvalidArgumentError("Expected num_query_heads to be a multiple of num_key_value_heads, got ", num_heads,
                               " and ", num_key_heads);
  }
  require_positive(options_.value_dim.value_or(1), "value_dim");
  require_positive(options_.sliding_window.value_or(1), "sliding_window");
  require_fraction(options_.dropout, "attention's dropout");
  options_.kernel_initializer = options_.kernel_initializer.resolve();
  options_.bias_initializer = options_.bias_initializer.resolve();
  accept_call_option("attention_mask");
}

/// The projection keeps the first `free_axes`, and turns the next `bound_axes` into axes of these `sizes`.
Handle<Layer> MultiHeadAttention::add_projection(const std::string& attribute, const std::string& name, int free_axes,
                                                 int bound_axes, const Shape& sizes, const char* activation) {
  const std::string labels = axis_labels('a', free_axes + bound_axes + sizes.rank());
  const std::string kept = labels.substr(0, free_axes);
  const std::string bound = labels.substr(free_axes, bound_axes);
  const std::string made = labels.substr(free_axes + bound_axes);
  const EinsumDenseOptions options{.activation = activation,
                                   .bias_axes = options_.use_bias ? std::optional(made) : std::nullopt,
                                   .kernel_initializer = with_own_seed(options_.kernel_initializer),
                                   .bias_initializer = with_own_seed(options_.bias_initializer),
                                   .kernel_regularizer = options_.kernel_regularizer,
                                   .bias_regularizer = options_.bias_regularizer,
                                   .activity_regularizer = options_.activity_regularizer,
                                   .kernel_constraint = options_.kernel_constraint,
                                   .bias_constraint = options_.bias_constraint,
                                   .dtype = dtype_policy(),
                                   .name = name};
  const Shape output_shape = Shape(std::vector<std::int64_t>(free_axes - 1, -1)).concatenate(sizes);
  return register_layer(
      attribute, einsum_dense(detail::concat(kept, bound, ',', bound, made, "->", kept, made), output_shape, options));
}

void MultiHeadAttention::build_list(const std::vector<Shape>& input_shapes) {
  const Shape& query = input_shapes[0];
  const int rank = rank_of(query);
  for (const Shape& shape : input_shapes) {
    if (rank < 3 || shape.rank() != rank)
      throw InvalidArgumentError("expected inputs of one rank, with at least a batch, steps and features");
  }
  if (!input_shapes[1][slice(1, -1)].is_compatible_with(input_shapes.back()[slice(1, -1)]))
    throw InvalidArgumentError("expected as many keys as values");

  // Projected, an input's last axis is the heads, and z is each head's features.
  const std::vector<std::int64_t> attended =
      options_.attention_axes.given() ? options_.attention_axes.list() : other_axes(query, {0, -1});
  const std::string queries = axis_labels('a', rank) + 'z';
  std::string keys = queries;
  std::string scores;
  for (const std::int64_t axis : other_axes(query, attended)) scores += queries[axis];
  for (const std::int64_t axis : attended) scores += queries[query.axis_index(axis)];
  std::vector<std::int64_t> key_axes;
  key_axes.reserve(attended.size());
  for (const std::int64_t axis : attended) {
    key_axes.push_back(std::ssize(scores));
    scores += keys[query.axis_index(axis)] = static_cast<char>('A' + query.axis_index(axis));
  }

  const int steps = rank - 1;
  const std::int64_t value_dim = options_.value_dim.value_or(key_dim_);
  const Shape result = options_.output_shape.list().empty() ? Shape{query[-1]} : Shape(options_.output_shape.list());
  const std::string prefix = is_grouped_ ? "_" : "";  // Of Python's attributes, which are paths in files.
  // They are made in Python's order, which decides their seeds and the order of the weights.
  parts_ = std::make_shared<const Parts>(Parts{
      add_projection(prefix + "query_dense", "query", steps, 1, {num_heads_, key_dim_}),
      add_projection(prefix + "key_dense", "key", steps, 1, {num_key_heads_, key_dim_}),
      options_.use_gate
          ? std::optional(add_projection("_gate_dense", "gate", steps, 1, {num_heads_, value_dim}, "sigmoid"))
          : std::nullopt,
      add_projection(prefix + "value_dense", "value", steps, 1, {num_key_heads_, value_dim}),
      register_layer("_softmax", softmax({.axis = key_axes, .dtype = dtype_policy()})),
      register_layer("_dropout_layer", dropout(options_.dropout, {.seed = options_.seed, .dtype = dtype_policy()})),
      add_projection(prefix + "output_dense", "attention_output", steps, 2, result), static_cast<int>(attended.size()),
      detail::concat(queries, ',', keys, "->", scores), detail::concat(scores, ',', keys, "->", queries)});
}

/// Which keys each query may see, in the rank of the scores. Undefined if it sees all.
Tensor MultiHeadAttention::joint_mask(const Tensors& inputs, const CallOptions& options) const {
  Tensor mask = both(expanded_mask(inputs[0], -1), expanded_mask(inputs[1], -2));
  if (inputs.size() == 3) mask = both(mask, expanded_mask(inputs[2], -2));
  if (options.use_causal_mask || options_.sliding_window) {
    const Tensor distances = step_distances(inputs[0], inputs[1], 1);
    if (options.use_causal_mask) mask = both(mask, distances >= 0);
    if (options_.sliding_window) mask = both(mask, abs(distances) < *options_.sliding_window);
  }
  if (options.attention_mask.defined()) mask = both(mask, cast(options.attention_mask, dtype_of<bool>));
  const int score_rank = inputs[0].rank() + parts_->attention_rank;
  while (mask.defined() && rank_of(mask.shape()) < score_rank)
    mask = expand_dims(mask, (-2 * parts_->attention_rank) - 1);
  return mask;
}

Tensors MultiHeadAttention::call_list(const Tensors& inputs, const CallOptions& options) {
  const Parts& parts = *parts_;
  const auto for_each_head = [&](const Tensor& shared) {
    return num_key_heads_ == num_heads_ ? shared : repeat(shared, num_heads_ / num_key_heads_, {.axis = -2});
  };
  const Tensor query = parts.query(inputs[0]);
  const Tensor key = for_each_head(parts.key(inputs.items().back()));
  const Tensor value = for_each_head(parts.value(inputs[1]));
  const Tensor mask = joint_mask(inputs, options);
  if (!is_grouped_) std::ranges::for_each(inputs, use_up_mask);
  const double scale = 1 / std::sqrt(static_cast<double>(key_dim_));

  // Python has these two ways. For a query that sees no key, the first gives equal weights and the second zeros.
  Tensor weights;
  if (options_.dropout == 0 && !options.return_attention_scores && query.rank() == 4) {
    constexpr double kHidden = -0.7 * 3.38953e38;
    const Tensor products = einsum(parts.score_equation, query, key);
    const Tensor logits = cast(products, query.dtype() == float64 ? float64 : float32) * scale;
    weights = cast(nn::softmax(mask.defined() ? where(mask, logits, kHidden) : logits), query.dtype());
  } else {
    weights = parts.softmax(with_mask(einsum(parts.score_equation, query * scale, key), mask));
  }
  const Tensor mixed = einsum(parts.mix_equation, parts.dropout(weights), value);
  const Tensor result = parts.output(parts.gate ? mixed * (*parts.gate)(inputs[0]) : mixed);
  return options.return_attention_scores ? Tensors{result, weights} : Tensors(result);
}

GroupedQueryAttention::GroupedQueryAttention(std::int64_t head_dim, std::int64_t num_query_heads,
                                             std::int64_t num_key_value_heads,
                                             const GroupQueryAttentionOptions& options)
    : MultiHeadAttention(layer_setup(options, "head_dim", head_dim, "num_query_heads", num_query_heads,
                                     "num_key_value_heads", num_key_value_heads),
                         num_query_heads, num_key_value_heads, head_dim,
                         {.dropout = options.dropout,
                          .use_bias = options.use_bias,
                          .sliding_window = options.sliding_window,
                          .kernel_initializer = options.kernel_initializer,
                          .bias_initializer = options.bias_initializer,
                          .kernel_regularizer = options.kernel_regularizer,
                          .bias_regularizer = options.bias_regularizer,
                          .activity_regularizer = options.activity_regularizer,
                          .kernel_constraint = options.kernel_constraint,
                          .bias_constraint = options.bias_constraint,
                          .use_gate = options.use_gate,
                          .seed = options.seed},
                         true) {}

Handle<Attention> attention(const AttentionOptions& options) { return make<Attention>(options); }
Handle<AdditiveAttention> additive_attention(const AdditiveAttentionOptions& options) {
  return make<AdditiveAttention>(options);
}
Handle<MultiHeadAttention> multi_head_attention(std::int64_t num_heads, std::int64_t key_dim,
                                                const MultiHeadAttentionOptions& options) {
  return make<MultiHeadAttention>(num_heads, key_dim, options);
}
Handle<GroupQueryAttention> group_query_attention(std::int64_t head_dim, std::int64_t num_query_heads,
                                                  std::int64_t num_key_value_heads,
                                                  const GroupQueryAttentionOptions& options) {
  return make<GroupQueryAttention>(head_dim, num_query_heads, num_key_value_heads, options);
}

}  // namespace layers

ClassList attention_classes() {
  const ClassEntry grouped =
      builtin<layers::group_query_attention>("head_dim", "num_query_heads", "num_key_value_heads");
  return {builtin<layers::attention>(), builtin<layers::additive_attention>(),
          builtin<layers::multi_head_attention>("num_heads", "key_dim"), grouped, grouped.alias("GroupQueryAttention")};
}

}  // namespace tfcpp::keras
