#include "tfcpp/keras/layers/image_preprocessing.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "keras/config/builtin.h"
#include "keras/layers/spatial_axes.h"
#include "keras/support/seeds.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/indexing.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/ops/rearrange.h"

namespace tfcpp::keras {

using Range = std::array<double, 2>;

template <>
struct Converter<Range> {
  static Config write(const Range& range) { return Config::list({range[0], range[1]}); }
  static Range read(const Config& config) {
    const auto ends = from_config<std::vector<double>>(config);
    if (ends.size() != 2) throw InvalidArgumentError("expected two numbers, got ", config);
    return {ends[0], ends[1]};
  }
};

namespace layers {
namespace {

using Size = std::array<std::int64_t, 2>;  // A height and a width. As a tensor, it is an int32 vector.

Size target_size(std::int64_t height, std::int64_t width) {
  require_int32(Extents{height, width}.expand(2, "height and width"), "height and width");
  return {height, width};
}

Tensor as_tensor(const Size& size) { return Sizes{size[0], size[1]}.tensor(); }
/// -1 where it is unknown.
Size known_size(const Tensor& images) { return {images.shape()[1], images.shape()[2]}; }
Tensor size_of(const Tensor& images) {
  const Size known = known_size(images);
  return std::ranges::min(known) >= 0 ? as_tensor(known) : shape(images)[slice(1, 3)];
}

/// The height that gives the width of `size` the aspect ratio of `target`, and the width that does so for its height.
Tensor in_proportion(const Tensor& size, const Size& target) {
  return floordiv(reverse(size, 0) * as_tensor(target), as_tensor({target[1], target[0]}));
}
Tensor largest_part(const Tensor& size, const Size& target) {
  return maximum(minimum(size, in_proportion(size, target)), 1);
}

/// It ends early at the edge of the images.
Tensor cut(const Tensor& images, const Tensor& start, const Tensor& size) {
  const Tensor end = start + size;
  return images(all, slice(start[0], end[0]), slice(start[1], end[1]));
}
Tensor cut_middle(const Tensor& images, const Tensor& size) {
  return cut(images, floordiv(size_of(images) - size, 2), size);
}

Tensor with_size(const Tensor& images, const Size& size) {
  images.set_shape({-1, size[0], size[1], -1});
  return images;
}
Tensor resized(const Tensor& images, const Size& size, const image::ResizeOptions& options = {}) {
  return cast(image::resize(images, as_tensor(size), options), images.dtype());
}

Tensor per_image(const Tensor& vector) { return reshape(vector, {-1, 1, 1, 1}); }

Range in_order(const Range& range) {
  if (std::isnan(range[0]) || std::isnan(range[1])) throw InvalidArgumentError("Expected a range of numbers, got NaN");
  return {std::ranges::min(range), std::ranges::max(range)};
}

Range fractions(const Factor& factor, std::string_view what) {
  const Range range = factor.range(what);
  if (range[0] >= -1 && range[1] <= 1) return range;
  throw InvalidArgumentError("Expected ", what, " to be from -1 to 1, got ", factor.get_config());
}

Range zoom_scales(const Factor& factor, std::string_view what) {
  const Range range = fractions(factor, what);
  if (factor.get_config() == Config(1) || range[0] > -1) return {1 + range[0], 1 + range[1]};
  throw InvalidArgumentError("Expected ", what, " to be above -1, got ", factor.get_config());
}

/// Python's RandomCrop draws one seed that it only reports, and later layers' seeds follow from that.
Seed after_one_draw(Seed seed) {
  if (!seed) seed_pair(seed);
  return seed;
}

}  // namespace

ImageLayer::ImageLayer(const LayerSetup& setup, ChannelOrder order) : Layer(setup), order_(order) {}

Tensor ImageLayer::call(const Tensor& inputs, const CallOptions& /*options*/) {
  if (inputs.rank() != 3 && inputs.rank() != 4)
    throw InvalidArgumentError(
        "expected an image with 3 axes, or a batch with 4. If the rank is unknown, use tf::ensure_shape");
  const Tensor batch = cast(inputs.rank() == 3 ? expand_dims(inputs, 0) : inputs, compute_dtype());
  const Tensor result = from_channels_last(transform(to_channels_last(batch, 2, order_)), 2, order_);
  return inputs.rank() == 3 ? squeeze(result, {.axis = 0}) : result;
}

Resizing::Resizing(std::int64_t height, std::int64_t width, const ResizingOptions& options)
    : ImageLayer(layer_setup(options, "height", height, "width", width), options.data_format),
      size_(target_size(height, width)),
      options_(options) {
  if (options.crop_to_aspect_ratio && options.pad_to_aspect_ratio)
    throw InvalidArgumentError("Resizing takes crop_to_aspect_ratio or pad_to_aspect_ratio, but not both");
  if (options.fill_mode != FillMode::constant)
    throw InvalidArgumentError("Expected Resizing's fill_mode to be constant, got ", to_config(options.fill_mode));
}

Tensor Resizing::transform(const Tensor& images) const {
  Tensor x = images;
  if (options_.crop_to_aspect_ratio) x = cut_middle(x, largest_part(size_of(x), size_));
  if (options_.pad_to_aspect_ratio) {
    const Tensor margins = floordiv(maximum(in_proportion(size_of(x), size_) - size_of(x), 0), 2);
    const Tensor amounts = pad(margins, {{1, 1}});
    x = pad(x, stack({amounts, amounts}, {.axis = 1}), {.constant_values = options_.fill_value});
    x.set_shape(images.shape().with_dim(1, -1).with_dim(2, -1));
  }
  return resized(x, size_, {.method = options_.interpolation, .antialias = options_.antialias});
}

CenterCrop::CenterCrop(std::int64_t height, std::int64_t width, const SpatialOptions& options)
    : ImageLayer(layer_setup(options, "height", height, "width", width), options.data_format),
      size_(target_size(height, width)) {}

Tensor CenterCrop::transform(const Tensor& images) const {
  const Size known = known_size(images);
  if (known[0] >= size_[0] && known[1] >= size_[1]) {
    const auto middle = [&](int i) { return slice((known[i] - size_[i]) / 2, (known[i] + size_[i]) / 2); };
    return images(all, middle(0), middle(1));
  }
  const Tensor size = size_of(images);
  const Tensor part = where(reduce_all(size >= as_tensor(size_)), as_tensor(size_), largest_part(size, size_));
  return resized(cut_middle(images, part), size_);
}

Range Factor::range(std::string_view what, double least) const {
  // Python lets the ends of a pair lie outside, as long as they overlap.
  const bool is_valid = first_ <= 1 && second_.value_or(first_) >= least;
  if (!is_valid) throw InvalidArgumentError("Expected ", what, " to be from ", least, " to 1, got ", get_config());
  return second_ ? in_order({first_, *second_}) : Range{std::max(-std::abs(first_), least), std::abs(first_)};
}

Config Factor::get_config() const { return second_ ? to_config(Range{first_, *second_}) : Config(first_); }

Factor Factor::from_config(const Config& config) {
  if (config.is_number()) return config.as_double();
  const auto [low, high] = keras::from_config<Range>(config);
  return {low, high};
}

RandomImageLayer::RandomImageLayer(const LayerSetup& setup, ChannelOrder order, Seed seed)
    : ImageLayer(setup, order), seeds_(seed) {}

Tensor RandomImageLayer::call(const Tensor& inputs, const CallOptions& options) {
  if (options.training || !options.training.given()) return ImageLayer::call(inputs, options);
  return cast(inputs, compute_dtype());
}

Tensor RandomImageLayer::draw(const Sizes& shape, const Operand& low, const Operand& high, DType type) const {
  return random::stateless_uniform(shape, seeds_.next(), {.minval = low, .maxval = high, .dtype = type});
}

Tensor RandomImageLayer::draw_each(const Tensor& images, const Range& range, DType type) const {
  const std::int64_t count = images.shape()[0];
  return draw(count >= 0 ? Sizes{count} : Sizes(shape(images)[slice(0, 1)]), range[0], range[1], type);
}

RandomBrightness::RandomBrightness(const Factor& factor, const RandomColorOptions& options)
    : RandomImageLayer(layer_setup(options, "factor", factor), options.data_format, options.seed),
      range_(factor.range("RandomBrightness's factor")),
      values_(in_order(options.value_range)) {}

Tensor RandomBrightness::transform(const Tensor& images) const {
  const Tensor shifts = cast(draw_each(images, range_) * (values_[1] - values_[0]), images.dtype());
  return clip_by_value(images + per_image(shifts), values_[0], values_[1]);
}

RandomContrast::RandomContrast(const Factor& factor, const RandomColorOptions& options)
    : RandomImageLayer(layer_setup(options, "factor", factor), options.data_format, options.seed),
      range_(factor.range("RandomContrast's factor", 0)),
      values_(in_order(options.value_range)) {}

Tensor RandomContrast::transform(const Tensor& images) const {
  const Tensor gains = draw_each(images, {1 - range_[0], 1 + range_[1]}, images.dtype());
  const Tensor means = reduce_mean(images, {.axis = {1, 2}, .keepdims = true});
  return clip_by_value((images - means) * per_image(gains) + means, values_[0], values_[1]);
}

RandomCrop::RandomCrop(std::int64_t height, std::int64_t width, const RandomImageOptions& options)
    : RandomImageLayer(layer_setup(options, "height", height, "width", width), options.data_format,
                       after_one_draw(options.seed)),
      size_(target_size(height, width)) {}

Tensor RandomCrop::transform(const Tensor& images) const {
  const Tensor size = size_of(images);
  const Tensor target = as_tensor(size_);
  const auto random_start = [&] {
    const Tensor choices = cast(size - target + 1, float32);
    // Rounding may let a draw reach its upper end.
    return minimum(cast(stack({draw({}, 0, choices[0]), draw({}, 0, choices[1])}), int32), size - target);
  };
  const Size known = known_size(images);
  if (known[0] > size_[0] && known[1] > size_[1]) return with_size(cut(images, random_start(), target), size_);
  Tensor start = floordiv(size - largest_part(size, size_), 2);
  if (std::ranges::min(known) < 0) start = where(reduce_all(size > target), random_start(), start);
  return resized(cut(images, start, target), size_);
}

RandomFlip::RandomFlip(FlipMode mode, const RandomImageOptions& options)
    : RandomImageLayer(layer_setup(options, "mode", mode), options.data_format, options.seed), mode_(mode) {}

Tensor RandomFlip::transform(const Tensor& images) const {
  const Axes axes = mode_ == FlipMode::horizontal_and_vertical ? Axes{1, 2} : Axes(mode_ == FlipMode::vertical ? 1 : 2);
  return where(per_image(draw_each(images, {0, 1}) <= 0.5), reverse(images, axes), images);
}

RandomWarp::RandomWarp(const LayerSetup& setup, const RandomWarpOptions& options)
    : RandomImageLayer(setup, options.data_format, options.seed), options_(options) {}

Tensor RandomWarp::transform(const Tensor& images) const {
  const Tensor size = size_of(images);
  const Tensor real_size = cast(size, float32);
  const auto matrix = draw_matrix(images, real_size[0], real_size[1]);
  const Tensor projections = pad(stack({matrix.begin(), matrix.end()}, {.axis = 1}), {{0, 0}, {0, 2}});
  const Tensor warped =
      execute("ImageProjectiveTransformV3", {images, projections, size, constant(options_.fill_value)},
              {{"interpolation", options_.interpolation.name()}, {"fill_mode", options_.fill_mode.name()}})[0];
  warped.set_shape(images.shape());
  return warped;
}

RandomRotation::RandomRotation(const Factor& factor, const RandomWarpOptions& options)
    : RandomWarp(layer_setup(options, "factor", factor), options), turns_(factor.range("RandomRotation's factor")) {}

std::array<Tensor, 6> RandomRotation::draw_matrix(const Tensor& images, const Tensor& height,
                                                  const Tensor& width) const {
  constexpr double kDegrees = 360;  // Python draws degrees, which rounds differently from drawing radians.
  const Tensor angle =
      draw_each(images, {turns_[0] * kDegrees, turns_[1] * kDegrees}) * (2 * std::numbers::pi / kDegrees);
  const Tensor cosine = cos(angle);
  const Tensor sine = sin(angle);
  const Tensor x = (width - 1) * 0.5;
  const Tensor y = (height - 1) * 0.5;
  return {cosine, -sine, x - x * cosine + y * sine, sine, cosine, y - x * sine - y * cosine};
}

RandomTranslation::RandomTranslation(const Factor& height_factor, const Factor& width_factor,
                                     const RandomWarpOptions& options)
    : RandomWarp(layer_setup(options, "height_factor", height_factor, "width_factor", width_factor), options),
      down_(fractions(height_factor, "RandomTranslation's height_factor")),
      right_(fractions(width_factor, "RandomTranslation's width_factor")) {}

std::array<Tensor, 6> RandomTranslation::draw_matrix(const Tensor& images, const Tensor& height,
                                                     const Tensor& width) const {
  const Tensor down = draw_each(images, down_) * height;
  const Tensor right = draw_each(images, right_) * width;
  const Tensor one = ones_like(down);
  const Tensor zero = zeros_like(down);
  return {one, zero, -right, zero, one, -down};
}

RandomZoom::RandomZoom(const Factor& height_factor, const RandomZoomOptions& options)
    : RandomWarp(layer_setup(options, "height_factor", height_factor),
                 {options.fill_mode, options.interpolation, options.seed, options.fill_value, options.data_format}),
      height_scales_(zoom_scales(height_factor, "RandomZoom's height_factor")) {
  if (options.width_factor) width_scales_ = zoom_scales(*options.width_factor, "RandomZoom's width_factor");
}

std::array<Tensor, 6> RandomZoom::draw_matrix(const Tensor& images, const Tensor& height, const Tensor& width) const {
  const Tensor y = draw_each(images, height_scales_);
  const Tensor x = width_scales_ ? draw_each(images, *width_scales_) : y;
  const Tensor zero = zeros_like(y);
  return {x, zero, (width - 1) * 0.5 * (1 - x), zero, y, (height - 1) * 0.5 * (1 - y)};
}

Handle<Resizing> resizing(std::int64_t height, std::int64_t width, const ResizingOptions& options) {
  return make<Resizing>(height, width, options);
}
Handle<CenterCrop> center_crop(std::int64_t height, std::int64_t width, const SpatialOptions& options) {
  return make<CenterCrop>(height, width, options);
}
Handle<RandomBrightness> random_brightness(const Factor& factor, const RandomColorOptions& options) {
  return make<RandomBrightness>(factor, options);
}
Handle<RandomContrast> random_contrast(const Factor& factor, const RandomColorOptions& options) {
  return make<RandomContrast>(factor, options);
}
Handle<RandomCrop> random_crop(std::int64_t height, std::int64_t width, const RandomImageOptions& options) {
  return make<RandomCrop>(height, width, options);
}
Handle<RandomFlip> random_flip(FlipMode mode, const RandomImageOptions& options) {
  return make<RandomFlip>(mode, options);
}
Handle<RandomRotation> random_rotation(const Factor& factor, const RandomWarpOptions& options) {
  return make<RandomRotation>(factor, options);
}
Handle<RandomTranslation> random_translation(const Factor& height_factor, const Factor& width_factor,
                                             const RandomWarpOptions& options) {
  return make<RandomTranslation>(height_factor, width_factor, options);
}
Handle<RandomZoom> random_zoom(const Factor& height_factor, const RandomZoomOptions& options) {
  return make<RandomZoom>(height_factor, options);
}

}  // namespace layers

ClassList image_preprocessing_classes() {
  return {
      builtin<layers::resizing>("height", "width"),
      builtin<layers::center_crop>("height", "width"),
      builtin<layers::random_brightness>("factor"),
      builtin<layers::random_contrast>("factor"),
      builtin<layers::random_crop>("height", "width"),
      builtin<layers::random_flip>(Defaulted("mode", "horizontal_and_vertical")),
      builtin<layers::random_rotation>("factor"),
      builtin<layers::random_translation>("height_factor", "width_factor"),
      builtin<layers::random_zoom>("height_factor"),
  };
}

}  // namespace tfcpp::keras
