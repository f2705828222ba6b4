#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>

#include "tfcpp/keras/layer.h"
#include "tfcpp/keras/layers/window.h"
#include "tfcpp/keras/random.h"
#include "tfcpp/ops/image.h"

/// Layers that prepare and augment images, in a model or in `Dataset::map`. Each takes one image or a batch, of any
/// real dtype, and returns the compute dtype.
namespace tfcpp::keras::layers {

class ImageLayer : public Layer {
 protected:
  ImageLayer(const LayerSetup& setup, ChannelOrder order);
  /// Takes and returns a batch with the channels last.
  virtual Tensor transform(const Tensor& images) const = 0;
  Tensor call(const Tensor& inputs, const CallOptions& options) override;

 private:
  ChannelOrder order_;
};

/// What lies beyond an image's edges.
struct FillModeSet {
  enum Value : std::uint8_t { constant, reflect, wrap, nearest };
  static constexpr std::array<std::string_view, 4> names{"CONSTANT", "REFLECT", "WRAP", "NEAREST"};
  static constexpr std::string_view what = "fill_mode";
};
using FillMode = Choice<FillModeSet>;

struct ResizingOptions {
  image::ResizeMethod interpolation = image::ResizeMethod::bilinear;
  /// One of these two keeps the image from being distorted.
  bool crop_to_aspect_ratio = false;
  bool pad_to_aspect_ratio = false;
  /// It must be "constant".
  FillMode fill_mode = FillMode::constant;
  double fill_value = 0;
  bool antialias = false;
  ChannelOrder data_format = backend::image_data_format();
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
class Resizing : public ImageLayer {
 public:
  Resizing(std::int64_t height, std::int64_t width, const ResizingOptions& options = {});

 protected:
  Tensor transform(const Tensor& images) const override;

 private:
  std::array<std::int64_t, 2> size_;
  ResizingOptions options_;
};
Handle<Resizing> resizing(std::int64_t height, std::int64_t width, const ResizingOptions& options = {});

/// Of an image that is too small, it enlarges the largest part with the right aspect ratio.
class CenterCrop : public ImageLayer {
 public:
  CenterCrop(std::int64_t height, std::int64_t width, const SpatialOptions& options = {});

 protected:
  Tensor transform(const Tensor& images) const override;

 private:
  std::array<std::int64_t, 2> size_;
};
Handle<CenterCrop> center_crop(std::int64_t height, std::int64_t width, const SpatialOptions& options = {});

/// The range of a random amount: `{-0.1, 0.3}`, or one number for how far it goes either way.
class Factor {
 public:
  Factor(double reach) : first_(reach) {}
  Factor(double low, double high) : first_(low), second_(high) {}

  /// Its ends in order. One number reaches no lower than `least`. `what` names the argument in an error.
  std::array<double, 2> range(std::string_view what, double least = -1) const;
  Config get_config() const;
  static Factor from_config(const Config& config);

 private:
  double first_;
  std::optional<double> second_;
};

/// Changes images at random, unless `training` is given as false, here or in an enclosing call.
class RandomImageLayer : public ImageLayer {
 protected:
  RandomImageLayer(const LayerSetup& setup, ChannelOrder order, Seed seed);
  Tensor call(const Tensor& inputs, const CallOptions& options) override;
  Tensor draw(const Sizes& shape, const Operand& low, const Operand& high, DType type = float32) const;
  /// A vector with a number for each image.
  Tensor draw_each(const Tensor& images, const std::array<double, 2>& range, DType type = float32) const;

 private:
  SeedGenerator seeds_;
};

struct RandomColorOptions {
  /// Results are clipped to it.
  std::array<double, 2> value_range{0, 255};
  Seed seed{};
  ChannelOrder data_format = backend::image_data_format();
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Adds to each image a fraction of `value_range`.
class RandomBrightness : public RandomImageLayer {
 public:
  explicit RandomBrightness(const Factor& factor, const RandomColorOptions& options = {});

 protected:
  Tensor transform(const Tensor& images) const override;

 private:
  std::array<double, 2> range_;
  std::array<double, 2> values_;
};
Handle<RandomBrightness> random_brightness(const Factor& factor, const RandomColorOptions& options = {});

/// Scales each channel about its mean, by 1 - low to 1 + high. One number is `{0, high}`.
class RandomContrast : public RandomImageLayer {
 public:
  explicit RandomContrast(const Factor& factor, const RandomColorOptions& options = {});

 protected:
  Tensor transform(const Tensor& images) const override;

 private:
  std::array<double, 2> range_;
  std::array<double, 2> values_;
};
Handle<RandomContrast> random_contrast(const Factor& factor, const RandomColorOptions& options = {});

struct RandomImageOptions {
  Seed seed{};
  ChannelOrder data_format = backend::image_data_format();
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Cuts the same part from each image of a batch. Outside training, images keep their size, as in Python.
class RandomCrop : public RandomImageLayer {
 public:
  RandomCrop(std::int64_t height, std::int64_t width, const RandomImageOptions& options = {});

 protected:
  Tensor transform(const Tensor& images) const override;

 private:
  std::array<std::int64_t, 2> size_;
};
Handle<RandomCrop> random_crop(std::int64_t height, std::int64_t width, const RandomImageOptions& options = {});

struct FlipModeSet {
  enum Value : std::uint8_t { horizontal, vertical, horizontal_and_vertical };
  static constexpr std::array<std::string_view, 3> names{"horizontal", "vertical", "horizontal_and_vertical"};
  static constexpr std::string_view what = "mode";
};
using FlipMode = Choice<FlipModeSet>;

/// One draw for each image decides all of its flips.
class RandomFlip : public RandomImageLayer {
 public:
  explicit RandomFlip(FlipMode mode = FlipMode::horizontal_and_vertical, const RandomImageOptions& options = {});

 protected:
  Tensor transform(const Tensor& images) const override;

 private:
  FlipMode mode_;
};
Handle<RandomFlip> random_flip(FlipMode mode = FlipMode::horizontal_and_vertical,
                               const RandomImageOptions& options = {});

struct WarpInterpolationSet {
  enum Value : std::uint8_t { bilinear, nearest };
  static constexpr std::array<std::string_view, 2> names{"BILINEAR", "NEAREST"};
  static constexpr std::string_view what = "interpolation";
};

struct RandomWarpOptions {
  FillMode fill_mode = FillMode::reflect;
  Choice<WarpInterpolationSet> interpolation = WarpInterpolationSet::bilinear;
  Seed seed{};
  double fill_value = 0;
  ChannelOrder data_format = backend::image_data_format();
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// Maps each image by an affine transformation of its own.
class RandomWarp : public RandomImageLayer {
 protected:
  RandomWarp(const LayerSetup& setup, const RandomWarpOptions& options);
  /// The result's pixel (x, y) comes from (m[0] x + m[1] y + m[2], m[3] x + m[4] y + m[5]). Each is a vector with a
  /// number for each image. `height` and `width` are float32.
  virtual std::array<Tensor, 6> draw_matrix(const Tensor& images, const Tensor& height, const Tensor& width) const = 0;
  Tensor transform(const Tensor& images) const override;

 private:
  RandomWarpOptions options_;
};

/// By a fraction of a full turn.
class RandomRotation : public RandomWarp {
 public:
  explicit RandomRotation(const Factor& factor, const RandomWarpOptions& options = {});

 protected:
  std::array<Tensor, 6> draw_matrix(const Tensor& images, const Tensor& height, const Tensor& width) const override;

 private:
  std::array<double, 2> turns_;
};
Handle<RandomRotation> random_rotation(const Factor& factor, const RandomWarpOptions& options = {});

/// Down and to the right, by fractions of the height and the width.
class RandomTranslation : public RandomWarp {
 public:
  RandomTranslation(const Factor& height_factor, const Factor& width_factor, const RandomWarpOptions& options = {});

 protected:
  std::array<Tensor, 6> draw_matrix(const Tensor& images, const Tensor& height, const Tensor& width) const override;

 private:
  std::array<double, 2> down_;
  std::array<double, 2> right_;
};
Handle<RandomTranslation> random_translation(const Factor& height_factor, const Factor& width_factor,
                                             const RandomWarpOptions& options = {});

struct RandomZoomOptions {
  /// Unset, the aspect ratio is kept.
  std::optional<Factor> width_factor{};
  FillMode fill_mode = FillMode::reflect;
  Choice<WarpInterpolationSet> interpolation = WarpInterpolationSet::bilinear;
  Seed seed{};
  double fill_value = 0;
  ChannelOrder data_format = backend::image_data_format();
  bool trainable = true;
  DTypePolicy dtype{};
  std::string name{};
};
/// A positive amount zooms out, and a negative one in.
class RandomZoom : public RandomWarp {
 public:
  explicit RandomZoom(const Factor& height_factor, const RandomZoomOptions& options = {});

 protected:
  std::array<Tensor, 6> draw_matrix(const Tensor& images, const Tensor& height, const Tensor& width) const override;

 private:
  std::array<double, 2> height_scales_;
  std::optional<std::array<double, 2>> width_scales_;
};
Handle<RandomZoom> random_zoom(const Factor& height_factor, const RandomZoomOptions& options = {});

}  // namespace tfcpp::keras::layers
