#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/ops/linalg.h"
#include "tfcpp/ops/rearrange.h"
#include "tfcpp/ops/sort.h"
#include "tfcpp/ops/sparse_tensor.h"
#include "tfcpp/ops/statistics.h"

namespace tfcpp::nn {

using math::in_top_k;
using math::l2_normalize;
using math::sigmoid;
using math::softplus;
using math::tanh;
using math::top_k;
using math::zero_fraction;
using tfcpp::space_to_batch;

/// Only the place of the channels matters: last, or after the batch.
struct DataFormatSet {
  enum Value : std::uint8_t { nwc, nhwc, ndhwc, channels_last, ncw, nchw, ncdhw, channels_first };
  static constexpr std::array<std::string_view, 8> names{"NWC", "NHWC", "NDHWC", "N...C",
                                                         "NCW", "NCHW", "NCDHW", "NC..."};
  static constexpr std::string_view what = "data_format";
};
using DataFormat = Choice<DataFormatSet>;

struct FormatOptions {
  DataFormat data_format = DataFormat::channels_last;
  std::string name{};
};

// Activations.

Tensor relu(const Tensor& features, const NameOptions& options = {});
Tensor relu6(const Tensor& features, const NameOptions& options = {});
Tensor elu(const Tensor& features, const NameOptions& options = {});
Tensor selu(const Tensor& features, const NameOptions& options = {});
Tensor softsign(const Tensor& features, const NameOptions& options = {});

struct LeakyReluOptions {
  float alpha = 0.2F;
  std::string name{};
};
Tensor leaky_relu(const Tensor& features, const LeakyReluOptions& options = {});

struct GeluOptions {
  bool approximate = false;
  std::string name{};
};
Tensor gelu(const Tensor& features, const GeluOptions& options = {});

struct SiluOptions {
  /// Unset, it is 1.
  std::optional<Operand> beta{};
};
Tensor silu(const Tensor& features, const SiluOptions& options = {});
Tensor swish(const Tensor& features, const SiluOptions& options = {});

struct LastAxisOptions {
  int axis = -1;
  std::string name{};
};
/// The ReLU of the features and of their negation, joined.
Tensor crelu(const Tensor& features, const LastAxisOptions& options = {});
Tensor softmax(const Tensor& logits, const LastAxisOptions& options = {});
Tensor log_softmax(const Tensor& logits, const LastAxisOptions& options = {});

/// Adds a vector along the channels.
Tensor bias_add(const Tensor& value, const Tensor& bias, const FormatOptions& options = {});

struct DropoutOptions {
  /// The shape of the mask, which broadcasts. A size of -1 is that of `x`.
  std::optional<Sizes> noise_shape{};
  std::optional<std::int64_t> seed{};
  std::string name{};
};
/// Zeroes each element with probability `rate`, and scales the rest to keep the mean.
Tensor dropout(const Tensor& x, double rate, const DropoutOptions& options = {});
Tensor dropout(const Tensor& x, const Tensor& rate, const DropoutOptions& options = {});

struct StatelessDropoutOptions {
  std::optional<Sizes> noise_shape{};
  std::string name{};
};
Tensor stateless_dropout(const Tensor& x, double rate, const Operand& seed,
                         const StatelessDropoutOptions& options = {});

// Convolution and pooling. A window, a stride or a dilation is one number, one for each spatial axis, or one for each
// axis of the input. Filters are the spatial axes, the input channels and the output channels.

/// "SAME", "VALID", or the amounts before and after each axis of the input: `{{0, 0}, {1, 1}, {2, 2}, {0, 0}}`.
class WindowPadding {
 public:
  using Amounts = std::vector<std::array<std::int64_t, 2>>;

  template <std::convertible_to<Padding> T>
  WindowPadding(const T& mode) : mode_(mode) {}
  WindowPadding(std::initializer_list<Amounts::value_type> amounts) : amounts_(amounts) {}
  WindowPadding(Amounts amounts) : amounts_(std::move(amounts)) {}

  /// Unset if the amounts are given.
  const std::optional<Padding>& mode() const { return mode_; }
  const Amounts& amounts() const { return amounts_; }

 private:
  std::optional<Padding> mode_;
  Amounts amounts_;
};

struct ConvOptions {
  DataFormat data_format = DataFormat::channels_last;
  Extents dilations = 1;
  std::string name{};
};
// The input may have several batch axes. Filters with a fraction of its channels make a grouped convolution.
Tensor conv1d(const Tensor& input, const Tensor& filters, const Extents& stride, const WindowPadding& padding,
              const ConvOptions& options = {});
Tensor conv2d(const Tensor& input, const Tensor& filters, const Extents& strides, const WindowPadding& padding,
              const ConvOptions& options = {});
Tensor conv3d(const Tensor& input, const Tensor& filters, const Extents& strides, const WindowPadding& padding,
              const ConvOptions& options = {});
Tensor atrous_conv2d(const Tensor& value, const Tensor& filters, const Extents& rate, const WindowPadding& padding,
                     const NameOptions& options = {});
/// The last axis of `filter` is how many output channels each input channel gives.
Tensor depthwise_conv2d(const Tensor& input, const Tensor& filter, const Extents& strides, const WindowPadding& padding,
                        const ConvOptions& options = {});
Tensor separable_conv2d(const Tensor& input, const Tensor& depthwise_filter, const Tensor& pointwise_filter,
                        const Extents& strides, const WindowPadding& padding, const ConvOptions& options = {});

struct WindowOptions {
  Extents strides = 1;
  WindowPadding padding = Padding::valid;
  DataFormat data_format = DataFormat::channels_last;
  Extents dilations = 1;
  std::string name{};
};
/// Over as many axes as the filters have.
Tensor convolution(const Tensor& input, const Tensor& filters, const WindowOptions& options = {});

struct ConvTransposeOptions {
  WindowPadding padding = Padding::same;
  DataFormat data_format = DataFormat::channels_last;
  Extents dilations = 1;
  std::string name{};
};
// The gradient of a convolution whose input has `output_shape`, so the filters' output channels come first.
Tensor conv1d_transpose(const Tensor& input, const Tensor& filters, const Sizes& output_shape, const Extents& strides,
                        const ConvTransposeOptions& options = {});
Tensor conv2d_transpose(const Tensor& input, const Tensor& filters, const Sizes& output_shape, const Extents& strides,
                        const ConvTransposeOptions& options = {});
Tensor conv3d_transpose(const Tensor& input, const Tensor& filters, const Sizes& output_shape, const Extents& strides,
                        const ConvTransposeOptions& options = {});
Tensor conv_transpose(const Tensor& input, const Tensor& filters, const Sizes& output_shape, const Extents& strides,
                      const ConvTransposeOptions& options = {});

// Only a maximum over one or two axes takes amounts of padding.
Tensor max_pool(const Tensor& input, const Extents& ksize, const Extents& strides, const WindowPadding& padding,
                const FormatOptions& options = {});
Tensor max_pool1d(const Tensor& input, const Extents& ksize, const Extents& strides, const WindowPadding& padding,
                  const FormatOptions& options = {});
Tensor max_pool2d(const Tensor& input, const Extents& ksize, const Extents& strides, const WindowPadding& padding,
                  const FormatOptions& options = {});
Tensor max_pool3d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const FormatOptions& options = {});
Tensor avg_pool(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                const FormatOptions& options = {});
Tensor avg_pool1d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const FormatOptions& options = {});
Tensor avg_pool2d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const FormatOptions& options = {});
Tensor avg_pool3d(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                  const FormatOptions& options = {});

struct PoolingTypeSet {
  enum Value : std::uint8_t { max, avg };
  static constexpr std::array<std::string_view, 2> names{"MAX", "AVG"};
  static constexpr std::string_view what = "pooling_type";
};
using PoolingType = Choice<PoolingTypeSet>;
/// Dilations need "VALID" padding.
Tensor pool(const Tensor& input, const Extents& window_shape, PoolingType pooling_type,
            const WindowOptions& options = {});

struct ArgmaxPoolOptions {
  DType output_dtype = int64;
  bool include_batch_in_index = false;
  std::string name{};
};
struct PoolWithArgmax {
  Tensor output;
  /// Flat positions in each image.
  Tensor argmax;
};
PoolWithArgmax max_pool_with_argmax(const Tensor& input, const Extents& ksize, const Extents& strides, Padding padding,
                                    const ArgmaxPoolOptions& options = {});

// Greyscale morphology. The filters are height, width, channels.
Tensor dilation2d(const Tensor& input, const Tensor& filters, const Extents& strides, Padding padding,
                  const ConvOptions& options = {});
Tensor erosion2d(const Tensor& value, const Tensor& filters, const Extents& strides, Padding padding,
                 const ConvOptions& options = {});

Tensor depth_to_space(const Tensor& input, int block_size, const FormatOptions& options = {});
Tensor space_to_depth(const Tensor& input, int block_size, const FormatOptions& options = {});

// Normalisation.

struct MomentsOptions {
  bool keepdims = false;
  std::string name{};
};
struct Moments {
  Tensor mean;
  Tensor variance;
};
Moments moments(const Tensor& x, const Axes& axes, const MomentsOptions& options = {});
Moments weighted_moments(const Tensor& x, const Axes& axes, const Tensor& frequency_weights,
                         const MomentsOptions& options = {});

/// `offset` and `scale` may be undefined.
Tensor batch_normalization(const Tensor& x, const Tensor& mean, const Tensor& variance, const Tensor& offset,
                           const Tensor& scale, const Operand& variance_epsilon, const NameOptions& options = {});

struct LrnOptions {
  int depth_radius = 5;
  float bias = 1;
  float alpha = 1;
  float beta = 0.5F;
  std::string name{};
};
Tensor local_response_normalization(const Tensor& input, const LrnOptions& options = {});

// Losses.

/// The loss of each row of `logits`, along the axis of the classes, against a distribution over them.
Tensor softmax_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits,
                                         const LastAxisOptions& options = {});
/// The same against class numbers, along the last axis. A label out of range is an error.
Tensor sparse_softmax_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits,
                                                const NameOptions& options = {});
Tensor sigmoid_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits, const NameOptions& options = {});
Tensor weighted_cross_entropy_with_logits(const Tensor& labels, const Tensor& logits, const Operand& pos_weight,
                                          const NameOptions& options = {});
/// Half the sum of the squares.
Tensor l2_loss(const Tensor& t, const NameOptions& options = {});

struct PoissonLossOptions {
  bool compute_full_loss = false;
  std::string name{};
};
Tensor log_poisson_loss(const Tensor& targets, const Tensor& log_input, const PoissonLossOptions& options = {});

// Connectionist temporal classification. Logits are time, batch, classes.

struct CtcLossOptions {
  bool logits_time_major = true;
  /// Sparse labels need it. For dense ones it is 0 if unset.
  std::optional<int> blank_index{};
  std::string name{};
};
/// `labels` has a row for each sequence, of which `label_length` items count. Too long a row for its logits is an
/// error.
Tensor ctc_loss(const Tensor& labels, const Tensor& logits, const Operand& label_length, const Operand& logit_length,
                const CtcLossOptions& options = {});
Tensor ctc_loss(const SparseTensor& labels, const Tensor& logits, const Operand& logit_length,
                const CtcLossOptions& options = {});

/// The labels of each path, and each sequence's score for each path.
using CtcDecoded = std::pair<std::vector<SparseTensor>, Tensor>;

struct CtcGreedyOptions {
  bool merge_repeated = true;
  int blank_index = -1;
};
/// The score is the negated sum of the largest logits.
CtcDecoded ctc_greedy_decoder(const Tensor& inputs, const Operand& sequence_length,
                              const CtcGreedyOptions& options = {});

struct CtcBeamOptions {
  int beam_width = 100;
  int top_paths = 1;
};
/// The blank is the last class, and the score is the log probability.
CtcDecoded ctc_beam_search_decoder(const Tensor& inputs, const Operand& sequence_length,
                                   const CtcBeamOptions& options = {});

// Embeddings.

struct EmbeddingOptions {
  /// Longer embeddings are scaled down to this norm.
  std::optional<Operand> max_norm{};
  std::string name{};
};
Tensor embedding_lookup(const Tensor& params, const Operand& ids, const EmbeddingOptions& options = {});

struct CombinerSet {
  enum Value : std::uint8_t { mean, sqrtn, sum };
  static constexpr std::array<std::string_view, 3> names{"mean", "sqrtn", "sum"};
  static constexpr std::string_view what = "combiner";
};

struct SparseEmbeddingOptions {
  Choice<CombinerSet> combiner = CombinerSet::mean;
  std::optional<Operand> max_norm{};
  std::string name{};
};
/// Combines the embeddings of each row of `sp_ids`. The weights may be `tf::none`.
Tensor embedding_lookup_sparse(const Tensor& params, const SparseTensor& sp_ids,
                               const std::optional<SparseTensor>& sp_weights,
                               const SparseEmbeddingOptions& options = {});

}  // namespace tfcpp::nn
