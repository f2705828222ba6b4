#include "ops/arguments.h"
#include "ops/image/layout.h"
#include "ops/lengths.h"
#include "ops/random_streams.h"
#include "tfcpp/ops/image.h"
#include "tfcpp/ops/random.h"
#include "tfcpp/raw_ops.h"

namespace tfcpp::image {
namespace {

/// Uniform numbers of a shape, between two bounds.
using Draw = std::function<Tensor(const Sizes& shape, const Operand& low, const Operand& high, DType dtype)>;

Draw stateful(const SeedOptions& options) {
  return [seed = options.seed](const Sizes& shape, const Operand& low, const Operand& high, DType dtype) {
    return random::uniform(shape, {low, high, dtype, seed});
  };
}

Draw stateless(const Operand& seed) {
  return [seed](const Sizes& shape, const Operand& low, const Operand& high, DType dtype) {
    return random::stateless_uniform(shape, seed, {low, high, dtype});
  };
}

Tensor maybe_flip(Tensor (*flip)(const Tensor&), const Tensor& image, const Draw& draw) {
  const Tensor x = image_or_batch(image, "random_flip");
  // As in Python, a low draw flips one image and a high draw flips an image of a batch.
  if (x.rank() == 3) return where(draw(Shape(), 0, 1, float32) < 0.5, flip(x), x);
  const Tensor flipped = draw(pack_lengths({length_of(x, 0), 1, 1, 1}), 0, 1, float32) > 0.5;
  return with_lengths(where(flipped, flip(x), x), {x.shape().begin(), x.shape().end()});
}

Tensor draw_delta(const Draw& draw, double max_delta, double limit = std::numeric_limits<double>::infinity()) {
  if (!(max_delta >= 0 && max_delta <= limit))
    throw InvalidArgumentError("Expected a max_delta from 0 to ", limit, ", got ", max_delta);
  return draw(Shape(), -max_delta, max_delta, float32);
}

Tensor draw_factor(const Draw& draw, double lower, double upper) {
  if (!(0 <= lower && lower < upper))
    throw InvalidArgumentError("Expected 0 <= lower < upper, got ", lower, " and ", upper);
  return draw(Shape(), lower, upper, float32);
}

Tensor draw_quality(const Draw& draw, int least, int most) {
  if (least < 0 || least >= most || most > 100)
    throw InvalidArgumentError("Expected 0 <= min_jpeg_quality < max_jpeg_quality <= 100, got ", least, " and ", most);
  return draw(Shape(), least, most, int32);
}

Tensor crop(const Tensor& value, const Sizes& size, const Draw& draw) {
  const Tensor wanted = as_int32(size.tensor());
  if (value.shape().has_rank() && !wanted.shape().is_compatible_with({value.rank()}))
    throw InvalidArgumentError("random_crop: expected a size for each axis of ", value.shape(), ", got ",
                               wanted.size());
  const Tensor spare = as_int32(sizes_of(value).tensor()) - wanted;
  const Tensor places = checked(spare, spare >= 0, "random_crop: expected a size no larger than the value's shape") + 1;
  const Tensor cropped = raw_ops::Slice(value, draw(sizes_of(places), 0, INT32_MAX, int32) % places, wanted);
  cropped.set_shape(static_sizes(wanted));
  return cropped;
}

template <class Options>
DistortedBox distorted_box(const Sizes& image_size, const Operand& boxes, const Tensor& seed, const Options& options) {
  const auto [begin, size, bboxes] = raw_ops::StatelessSampleDistortedBoundingBox(
      image_size.tensor(), boxes.to_tensor(float32), options.min_object_covered.to_tensor(float32), seed,
      {options.aspect_ratio_range, options.area_range, options.max_attempts, options.use_image_if_no_bounding_boxes,
       options.name});
  return {begin, size, bboxes};
}

}  // namespace

Tensor random_flip_left_right(const Tensor& image, const SeedOptions& options) {
  return maybe_flip(flip_left_right, image, stateful(options));
}
Tensor random_flip_up_down(const Tensor& image, const SeedOptions& options) {
  return maybe_flip(flip_up_down, image, stateful(options));
}
Tensor random_brightness(const Tensor& image, double max_delta, const SeedOptions& options) {
  return adjust_brightness(image, draw_delta(stateful(options), max_delta));
}
Tensor random_contrast(const Tensor& image, double lower, double upper, const SeedOptions& options) {
  return adjust_contrast(image, draw_factor(stateful(options), lower, upper));
}
Tensor random_hue(const Tensor& image, double max_delta, const SeedOptions& options) {
  return adjust_hue(image, draw_delta(stateful(options), max_delta, 0.5));
}
Tensor random_saturation(const Tensor& image, double lower, double upper, const SeedOptions& options) {
  return adjust_saturation(image, draw_factor(stateful(options), lower, upper));
}
Tensor random_jpeg_quality(const Tensor& image, int min_jpeg_quality, int max_jpeg_quality,
                           const SeedOptions& options) {
  return adjust_jpeg_quality(image, draw_quality(stateful(options), min_jpeg_quality, max_jpeg_quality));
}
Tensor random_crop(const Tensor& value, const Sizes& size, const SeedOptions& options) {
  return crop(value, size, stateful(options));
}

Tensor stateless_random_flip_left_right(const Tensor& image, const Operand& seed) {
  return maybe_flip(flip_left_right, image, stateless(seed));
}
Tensor stateless_random_flip_up_down(const Tensor& image, const Operand& seed) {
  return maybe_flip(flip_up_down, image, stateless(seed));
}
Tensor stateless_random_brightness(const Tensor& image, double max_delta, const Operand& seed) {
  return adjust_brightness(image, draw_delta(stateless(seed), max_delta));
}
Tensor stateless_random_contrast(const Tensor& image, double lower, double upper, const Operand& seed) {
  return adjust_contrast(image, draw_factor(stateless(seed), lower, upper));
}
Tensor stateless_random_hue(const Tensor& image, double max_delta, const Operand& seed) {
  return adjust_hue(image, draw_delta(stateless(seed), max_delta, 0.5));
}
Tensor stateless_random_saturation(const Tensor& image, double lower, double upper, const Operand& seed) {
  return adjust_saturation(image, draw_factor(stateless(seed), lower, upper));
}
Tensor stateless_random_jpeg_quality(const Tensor& image, int min_jpeg_quality, int max_jpeg_quality,
                                     const Operand& seed) {
  return adjust_jpeg_quality(image, draw_quality(stateless(seed), min_jpeg_quality, max_jpeg_quality));
}
Tensor stateless_random_crop(const Tensor& value, const Sizes& size, const Operand& seed) {
  return crop(value, size, stateless(seed));
}

DistortedBox sample_distorted_bounding_box(const Sizes& image_size, const Operand& bounding_boxes,
                                           const DistortedBoxOptions& options) {
  const auto seeds = options.seed == 0 ? random::Seeds{0, 0} : random::graph_seeds(options.seed);
  if (!seeds)
    return distorted_box(image_size, bounding_boxes, random::next_seed("DistortedBox", options.seed), options);
  const auto [begin, size, bboxes] = raw_ops::SampleDistortedBoundingBoxV2(
      image_size.tensor(), bounding_boxes.to_tensor(float32), options.min_object_covered.to_tensor(float32),
      {seeds->global, seeds->op, options.aspect_ratio_range, options.area_range, options.max_attempts,
       options.use_image_if_no_bounding_boxes, options.name});
  return {begin, size, bboxes};
}

DistortedBox stateless_sample_distorted_bounding_box(const Sizes& image_size, const Operand& bounding_boxes,
                                                     const Operand& seed, const StatelessDistortedBoxOptions& options) {
  return distorted_box(image_size, bounding_boxes, seed.to_tensor(), options);
}

}  // namespace tfcpp::image
