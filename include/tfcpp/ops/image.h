#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/ops/array.h"
#include "tfcpp/ops/io.h"

/// An image is height, width, channels, and most functions also take a batch of them. Floats range from 0 to 1, and
/// integers up to their dtype's largest value. A box is y_min, x_min, y_max, x_max.
namespace tfcpp::image {

using io::decode_and_crop_jpeg;
using io::decode_bmp;
using io::decode_gif;
using io::decode_image;
using io::decode_jpeg;
using io::decode_png;
using io::encode_jpeg;
using io::encode_png;
using io::extract_jpeg_shape;
using io::is_jpeg;

// Geometry.

Tensor flip_left_right(const Tensor& image);
Tensor flip_up_down(const Tensor& image);
Tensor transpose(const Tensor& image, const NameOptions& options = {});

struct Rot90Options {
  /// Quarter turns anticlockwise.
  Operand k = 1;
  std::string name{};
};
Tensor rot90(const Tensor& image, const Rot90Options& options = {});

Tensor central_crop(const Tensor& image, double central_fraction);
Tensor crop_to_bounding_box(const Tensor& image, const Operand& offset_height, const Operand& offset_width,
                            const Operand& target_height, const Operand& target_width);
Tensor pad_to_bounding_box(const Tensor& image, const Operand& offset_height, const Operand& offset_width,
                           const Operand& target_height, const Operand& target_width);
/// Crops or pads around the middle.
Tensor resize_with_crop_or_pad(const Tensor& image, const Operand& target_height, const Operand& target_width);

struct ResizeMethodSet {
  enum Value : std::uint8_t { bilinear, nearest, bicubic, area, lanczos3, lanczos5, gaussian, mitchellcubic };
  static constexpr std::array<std::string_view, 8> names{"bilinear", "nearest",  "bicubic",  "area",
                                                         "lanczos3", "lanczos5", "gaussian", "mitchellcubic"};
  static constexpr std::string_view what = "method";
};
using ResizeMethod = Choice<ResizeMethodSet>;

struct ResizeOptions {
  ResizeMethod method = ResizeMethod::bilinear;
  bool preserve_aspect_ratio = false;
  bool antialias = false;
  std::string name{};
};
/// To a height and a width. The result is float32, not rescaled, except that `nearest` keeps the dtype.
Tensor resize(const Tensor& images, const Sizes& size, const ResizeOptions& options = {});

struct ResizeWithPadOptions {
  ResizeMethod method = ResizeMethod::bilinear;
  bool antialias = false;
};
/// Keeps the aspect ratio, and pads the rest.
Tensor resize_with_pad(const Tensor& image, const Operand& target_height, const Operand& target_width,
                       const ResizeWithPadOptions& options = {});

struct CropAndResizeOptions {
  /// `bilinear` or `nearest`.
  ResizeMethod method = ResizeMethod::bilinear;
  float extrapolation_value = 0;
  std::string name{};
};
/// `boxes` are in fractions of the image, and `box_indices` says which image of the batch each is cut from.
Tensor crop_and_resize(const Tensor& image, const Operand& boxes, const Operand& box_indices, const Sizes& crop_size,
                       const CropAndResizeOptions& options = {});

struct GlimpseOptions {
  bool centered = true;
  bool normalized = true;
  /// What lies outside the image: "uniform", "gaussian" or "zero".
  std::string noise = "uniform";
  std::string name{};
};
Tensor extract_glimpse(const Tensor& input, const Sizes& size, const Operand& offsets,
                       const GlimpseOptions& options = {});
/// Each window of a batch, flattened along the channels. A window is 1, 2 or 4 numbers.
Tensor extract_patches(const Tensor& images, const Extents& sizes, const Extents& strides, const Extents& rates,
                       Padding padding, const NameOptions& options = {});

// Colour.

struct ConvertOptions {
  bool saturate = false;
  std::string name{};
};
/// Casts, and scales to the range of `dtype`.
Tensor convert_image_dtype(const Tensor& image, DType dtype, const ConvertOptions& options = {});
/// To mean 0 and variance 1, as float32.
Tensor per_image_standardization(const Tensor& image);

Tensor adjust_brightness(const Tensor& image, const Operand& delta);
Tensor adjust_contrast(const Tensor& images, const Operand& contrast_factor);
/// `delta` is from -1 to 1.
Tensor adjust_hue(const Tensor& image, const Operand& delta, const NameOptions& options = {});
Tensor adjust_saturation(const Tensor& image, const Operand& saturation_factor, const NameOptions& options = {});

struct GammaOptions {
  Operand gamma = 1;
  Operand gain = 1;
};
Tensor adjust_gamma(const Tensor& image, const GammaOptions& options = {});

struct JpegQualityOptions {
  std::string dct_method{};
  std::string name{};
};
/// Encodes one image as a JPEG, and decodes it again.
Tensor adjust_jpeg_quality(const Tensor& image, const Operand& jpeg_quality, const JpegQualityOptions& options = {});

Tensor rgb_to_grayscale(const Tensor& images, const NameOptions& options = {});
Tensor grayscale_to_rgb(const Tensor& images, const NameOptions& options = {});
Tensor rgb_to_hsv(const Tensor& images, const NameOptions& options = {});
Tensor hsv_to_rgb(const Tensor& images, const NameOptions& options = {});
Tensor rgb_to_yiq(const Tensor& images);
Tensor yiq_to_rgb(const Tensor& images);
Tensor rgb_to_yuv(const Tensor& images);
Tensor yuv_to_rgb(const Tensor& images);

// Augmentation. Each image of a batch is flipped by its own draw; the other changes use one draw for the batch.

struct SeedOptions {
  std::optional<std::int64_t> seed{};
};
Tensor random_flip_left_right(const Tensor& image, const SeedOptions& options = {});
Tensor random_flip_up_down(const Tensor& image, const SeedOptions& options = {});
Tensor random_brightness(const Tensor& image, double max_delta, const SeedOptions& options = {});
Tensor random_contrast(const Tensor& image, double lower, double upper, const SeedOptions& options = {});
Tensor random_hue(const Tensor& image, double max_delta, const SeedOptions& options = {});
Tensor random_saturation(const Tensor& image, double lower, double upper, const SeedOptions& options = {});
Tensor random_jpeg_quality(const Tensor& image, int min_jpeg_quality, int max_jpeg_quality,
                           const SeedOptions& options = {});
/// `size` has a number for every axis of `value`.
Tensor random_crop(const Tensor& value, const Sizes& size, const SeedOptions& options = {});

Tensor stateless_random_flip_left_right(const Tensor& image, const Operand& seed);
Tensor stateless_random_flip_up_down(const Tensor& image, const Operand& seed);
Tensor stateless_random_brightness(const Tensor& image, double max_delta, const Operand& seed);
Tensor stateless_random_contrast(const Tensor& image, double lower, double upper, const Operand& seed);
Tensor stateless_random_hue(const Tensor& image, double max_delta, const Operand& seed);
Tensor stateless_random_saturation(const Tensor& image, double lower, double upper, const Operand& seed);
Tensor stateless_random_jpeg_quality(const Tensor& image, int min_jpeg_quality, int max_jpeg_quality,
                                     const Operand& seed);
Tensor stateless_random_crop(const Tensor& value, const Sizes& size, const Operand& seed);

struct DistortedBoxOptions {
  /// With 0 the box differs on every run, whatever the global seed.
  std::int64_t seed = 0;
  Operand min_object_covered = 0.1;
  std::vector<float> aspect_ratio_range{0.75F, 1.33F};
  std::vector<float> area_range{0.05F, 1};
  int max_attempts = 100;
  bool use_image_if_no_bounding_boxes = false;
  std::string name{};
};
struct StatelessDistortedBoxOptions {
  Operand min_object_covered = 0.1;
  std::vector<float> aspect_ratio_range{0.75F, 1.33F};
  std::vector<float> area_range{0.05F, 1};
  int max_attempts = 100;
  bool use_image_if_no_bounding_boxes = false;
  std::string name{};
};
/// `begin` and `size` are for `tf::slice`, and `bboxes` for `draw_bounding_boxes`.
struct DistortedBox {
  Tensor begin;
  Tensor size;
  Tensor bboxes;
};
/// A random crop that covers part of one of the boxes.
DistortedBox sample_distorted_bounding_box(const Sizes& image_size, const Operand& bounding_boxes,
                                           const DistortedBoxOptions& options = {});
DistortedBox stateless_sample_distorted_bounding_box(const Sizes& image_size, const Operand& bounding_boxes,
                                                     const Operand& seed,
                                                     const StatelessDistortedBoxOptions& options = {});

// Boxes.

/// `colors` has a row for each colour, and the boxes take them in turn.
Tensor draw_bounding_boxes(const Tensor& images, const Operand& boxes, const Operand& colors,
                           const NameOptions& options = {});

inline constexpr float kAnyScore = -std::numeric_limits<float>::infinity();

struct SuppressionOptions {
  Operand iou_threshold = 0.5;
  Operand score_threshold = kAnyScore;
  std::string name{};
};
/// The indices of the best boxes, without those that overlap a better one.
Tensor non_max_suppression(const Tensor& boxes, const Tensor& scores, const Operand& max_output_size,
                           const SuppressionOptions& options = {});

struct OverlapsOptions {
  Operand overlap_threshold = 0.5;
  Operand score_threshold = kAnyScore;
  std::string name{};
};
Tensor non_max_suppression_overlaps(const Tensor& overlaps, const Tensor& scores, const Operand& max_output_size,
                                    const OverlapsOptions& options = {});

struct SoftSuppressionOptions {
  Operand iou_threshold = 0.5;
  Operand score_threshold = kAnyScore;
  Operand soft_nms_sigma = 0;
  std::string name{};
};
struct ScoredSelection {
  Tensor selected_indices;
  Tensor selected_scores;
};
ScoredSelection non_max_suppression_with_scores(const Tensor& boxes, const Tensor& scores,
                                                const Operand& max_output_size,
                                                const SoftSuppressionOptions& options = {});

struct PaddedSuppressionOptions {
  Operand iou_threshold = 0.5;
  Operand score_threshold = kAnyScore;
  /// With it, the boxes may have batch axes.
  bool pad_to_max_output_size = false;
  std::string name{};
};
struct PaddedSelection {
  Tensor selected_indices;
  Tensor num_valid;
};
/// A box with no positive coordinate counts as padding, and an overlap equal to the threshold suppresses.
PaddedSelection non_max_suppression_padded(const Tensor& boxes, const Tensor& scores, const Operand& max_output_size,
                                           const PaddedSuppressionOptions& options = {});

struct CombinedSuppressionOptions {
  Operand iou_threshold = 0.5;
  Operand score_threshold = kAnyScore;
  bool pad_per_class = false;
  bool clip_boxes = true;
  std::string name{};
};
struct Detections {
  Tensor nmsed_boxes;
  Tensor nmsed_scores;
  Tensor nmsed_classes;
  Tensor valid_detections;
};
/// For each class of each image. `scores` is batch, boxes, classes; `boxes` is batch, boxes, 1 or classes, 4.
Detections combined_non_max_suppression(const Tensor& boxes, const Tensor& scores,
                                        const Operand& max_output_size_per_class, const Operand& max_total_size,
                                        const CombinedSuppressionOptions& options = {});

// Measures. `max_val` is the range of the pixels, in their dtype.

Tensor psnr(const Tensor& a, const Tensor& b, const Operand& max_val, const NameOptions& options = {});

struct SsimOptions {
  int filter_size = 11;
  double filter_sigma = 1.5;
  double k1 = 0.01;
  double k2 = 0.03;
  bool return_index_map = false;
};
Tensor ssim(const Tensor& img1, const Tensor& img2, const Operand& max_val, const SsimOptions& options = {});

struct MultiscaleSsimOptions {
  /// The weight of each scale. Each is half the size of the one before.
  std::vector<double> power_factors{0.0448, 0.2856, 0.3001, 0.2363, 0.1333};
  int filter_size = 11;
  double filter_sigma = 1.5;
  double k1 = 0.01;
  double k2 = 0.03;
};
Tensor ssim_multiscale(const Tensor& img1, const Tensor& img2, const Operand& max_val,
                       const MultiscaleSsimOptions& options = {});

Tensor total_variation(const Tensor& images, const NameOptions& options = {});

struct ImageGradients {
  Tensor dy;
  Tensor dx;
};
/// The difference from each pixel of a batch to the next, and zero at the far edge.
ImageGradients image_gradients(const Tensor& image);
/// The vertical and horizontal edges of a batch, along a new last axis.
Tensor sobel_edges(const Tensor& image);

}  // namespace tfcpp::image
