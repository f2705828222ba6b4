#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/dispatch/variable.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/keras/layers/spatial.h"
#include "tfcpp/keras/settings.h"
#include "tfcpp/ops/math.h"

/// The functions of Keras 2's `keras.backend`. Its settings are in settings.h.
namespace tfcpp::keras::backend {

// State that all threads share.

/// How often it has been asked for this prefix, this time included.
std::int64_t get_uid(const std::string& prefix = "");
/// Starts `get_uid` and the automatic names of layers afresh.
void reset_uids();
/// Does that, and unsets the learning phase and the dtype policy. Models that exist stay usable.
void clear_session();

/// False unless it was set.
bool learning_phase();
/// From now on, an outermost call of a layer that is not given `training` takes this. A traced function keeps the
/// phase of its trace, and `fit`, `evaluate` and `predict` choose their own.
void set_learning_phase(bool training);

/// The default session, after initializing those global variables of its graph that have no value there yet.
Session get_session();
/// With true, `get_session` leaves initializing to the caller. Outside a graph, variables always have values.
void manual_variable_initialization(bool manual);

/// Casts and assigns. A graph's variable is assigned in `get_session`.
void set_value(const Variable& x, const Operand& value);
/// If one value does not fit, none is assigned.
void batch_set_value(const std::vector<std::pair<Variable, Operand>>& tuples);

// Ops.

struct PlaceholderOptions {
  Shape shape = Shape::unknown();
  /// The number of axes, if `shape` is unknown.
  std::optional<int> ndim{};
  DType dtype = floatx();
  std::string name{};
};
/// For a graph. A functional model starts with `keras::input`.
Tensor placeholder(const PlaceholderOptions& options = {});

/// That of bool is the fraction that is true.
Tensor mean(const Tensor& x, const ReduceOptions& options = {});
Tensor reverse(const Tensor& x, const Axes& axes);
Tensor repeat_elements(const Tensor& x, std::int64_t rep, int axis);

struct ConcatenateOptions {
  int axis = -1;
};
Tensor concatenate(const std::vector<Tensor>& tensors, const ConcatenateOptions& options = {});

struct SpatialPaddingOptions {
  layers::Margins padding = 1;
  ChannelOrder data_format = image_data_format();
};
Tensor spatial_2d_padding(const Tensor& x, const SpatialPaddingOptions& options = {});

struct ResizeImagesOptions {
  image::ResizeMethod interpolation = image::ResizeMethod::nearest;
};
Tensor resize_images(const Tensor& x, std::int64_t height_factor, std::int64_t width_factor, ChannelOrder data_format,
                     const ResizeImagesOptions& options = {});

struct Conv2DTransposeOptions {
  Extents strides = 1;
  Padding padding = Padding::valid;
  ChannelOrder data_format = image_data_format();
  Extents dilation_rate = 1;
};
/// The batch size in `output_shape` may be -1, for that of `x`.
Tensor conv2d_transpose(const Tensor& x, const Tensor& kernel, const Sizes& output_shape,
                        const Conv2DTransposeOptions& options = {});

// These have the arithmetic of `keras::losses`.

struct BinaryCrossentropyOptions {
  bool from_logits = false;
};
/// Of each element, with no mean.
Tensor binary_crossentropy(const Tensor& target, const Tensor& output, const BinaryCrossentropyOptions& options = {});

struct CrossentropyOptions {
  bool from_logits = false;
  int axis = -1;
};
Tensor categorical_crossentropy(const Tensor& target, const Tensor& output, const CrossentropyOptions& options = {});

struct SparseCrossentropyOptions {
  bool from_logits = false;
  int axis = -1;
  std::optional<std::int64_t> ignore_class{};
};
Tensor sparse_categorical_crossentropy(const Tensor& target, const Tensor& output,
                                       const SparseCrossentropyOptions& options = {});

}  // namespace tfcpp::keras::backend
