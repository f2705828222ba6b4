#include "tfcpp/ops/image.h"

#include "support/cases.h"
#include "tfcpp/v1/ops.h"

namespace cases {
namespace {

INPUT(image);
INPUT(large);
INPUT(noisy);
INPUT(boxes);
INPUT(scores);

std::vector<tf::Tensor> by_each_method(const tf::Tensor& x, bool antialias) {
  std::vector<tf::Tensor> results;
  for (const char* method :
       {"area", "bicubic", "bilinear", "gaussian", "lanczos3", "lanczos5", "mitchellcubic", "nearest"})
    results.push_back(tf::image::resize(x, {4, 11}, {.method = method, .antialias = antialias}));
  return results;
}

}  // namespace

const std::vector<Case> table{
    CASE("tf.image.flip_left_right(image)", tf::image::flip_left_right(image)),
    CASE("tf.image.flip_up_down(byte_images)", tf::image::flip_up_down(byte_images)),
    CASE("tf.image.flip_up_down(mat)", tf::image::flip_up_down(mat)).refused(),
    CASE("tf.image.transpose(images)", tf::image::transpose(images)),
    CASE("tf.image.rot90(image)", tf::image::rot90(image)),
    CASE("tf.image.rot90(images, -1)", tf::image::rot90(images, {.k = -1})),
    CASE("tf.image.rot90(images, 6)", tf::image::rot90(images, {.k = 6})),
    CASE("tf.image.rot90(image, int_scalar + 1)", tf::image::rot90(image, {.k = int_scalar + 1})),
    CASE("tf.image.rot90(image, int_scalar - 5)", tf::image::rot90(image, {.k = int_scalar - 5})),
    CASE("tf.image.central_crop(image, 0.4)", tf::image::central_crop(image, 0.4)),
    CASE("tf.image.central_crop(images, 1)", tf::image::central_crop(images, 1)),
    CASE("tf.image.central_crop(images, 0)", tf::image::central_crop(images, 0)).refused(),
    CASE("tf.image.crop_to_bounding_box(images, 1, int_scalar, 4, 6)",
         tf::image::crop_to_bounding_box(images, 1, int_scalar, 4, 6)),
    CASE("tf.image.crop_to_bounding_box(image, 4, 0, 4, 5)", tf::image::crop_to_bounding_box(image, 4, 0, 4, 5))
        .refused(),
    CASE("tf.image.crop_to_bounding_box(image, 0, 0, 1 - int_scalar, 5)",
         tf::image::crop_to_bounding_box(image, 0, 0, 1 - int_scalar, 5))
        .refused(),
    CASE("tf.image.pad_to_bounding_box(image, int_scalar, 1, 9, 14)",
         tf::image::pad_to_bounding_box(image, int_scalar, 1, 9, 14)),
    CASE("tf.image.pad_to_bounding_box(image, 1, 0, 7, 10)", tf::image::pad_to_bounding_box(image, 1, 0, 7, 10))
        .refused(),
    CASE("tf.image.resize_with_crop_or_pad(image, 4, 13)", tf::image::resize_with_crop_or_pad(image, 4, 13)),
    CASE("tf.image.resize_with_crop_or_pad(byte_images, 9, int_scalar + 1)",
         tf::image::resize_with_crop_or_pad(byte_images, 9, int_scalar + 1)),

    CASE("[tf.image.resize(byte_images, [4, 11], m) for m in METHODS]", by_each_method(byte_images, false)),
    CASE("[tf.image.resize(image, [4, 11], m, antialias=True) for m in METHODS]", by_each_method(image, true)),
    CASE("tf.image.resize(image, [int_scalar, 5], tf.image.ResizeMethod.AREA)",
         tf::image::resize(image, {int_scalar, 5}, {.method = tf::image::ResizeMethod::area})),
    CASE("tf.image.resize(image, [5, 5], preserve_aspect_ratio=True)",
         tf::image::resize(image, {5, 5}, {.preserve_aspect_ratio = true})),
    CASE("tf.image.resize(image, [5, 5], preserve_aspect_ratio=True).shape",
         tf::image::resize(image, {5, 5}, {.preserve_aspect_ratio = true}).shape())
        .static_shapes(),
    CASE("tf.image.resize(image, [5, 4]).shape[:2]", tf::image::resize(image, {5, 4}).shape()[tf::slice(0, 2)]),
    CASE("tf.image.resize(images[:0], [2, 2])", tf::image::resize(images[tf::slice(0, 0)], {2, 2})),
    CASE("tf.image.resize(image, [5])", tf::image::resize(image, {5})).refused(),
    CASE("tf.image.resize(image, [5, 0])", tf::image::resize(image, {5, 0})).refused(),
    CASE("tf.image.resize(image, [5, 5], 'cubic')", tf::image::resize(image, {5, 5}, {.method = "cubic"})).refused(),
    CASE("tf.image.resize_with_pad(image, 9, 6)", tf::image::resize_with_pad(image, 9, 6)),
    CASE("tf.image.resize_with_pad(byte_images, 5, 12, 'nearest')",
         tf::image::resize_with_pad(byte_images, 5, 12, {.method = "nearest"})),
    CASE("tf.compat.v1.image.resize_images(image, [4, 5], 'bicubic', True)",
         tf::v1::image::resize_images(image, {4, 5}, {"bicubic", true})),
    CASE("tf.compat.v1.image.resize_images(images, [4, 4], 'area', False, True)",
         tf::v1::image::resize_images(images, {4, 4}, {"area", false, true})),
    CASE("tf.compat.v1.image.resize_images(byte_images, [6, 8])", tf::v1::image::resize_images(byte_images, {6, 8}))
        .static_shapes(),
    CASE("tf.compat.v1.image.resize_bilinear(images, [9, 3], True)",
         tf::v1::image::resize_bilinear(images, {9, 3}, {true})),
    CASE("tf.compat.v1.image.resize_bicubic(images, [9, 3])", tf::v1::image::resize_bicubic(images, {9, 3})),
    CASE("tf.compat.v1.image.resize_nearest_neighbor(images, [4, 3], half_pixel_centers=True)",
         tf::v1::image::resize_nearest_neighbor(images, {4, 3}, {.half_pixel_centers = true})),
    CASE("tf.image.crop_and_resize(images, 1.3 * boxes[0, :3], [1, 0, 1], [3, 2], 'nearest', -1)",
         tf::image::crop_and_resize(images, 1.3 * boxes(0, tf::slice(0, 3)), {1, 0, 1}, {3, 2}, {"nearest", -1})),
    CASE("tf.image.extract_glimpse(images, [3, 2], [[0, 0.5], [-1, 1]], noise='zero')",
         tf::image::extract_glimpse(images, {3, 2}, {{0, 0.5}, {-1, 1}}, {.noise = "zero"})),
    CASE("tf.image.extract_patches(images, [1, 2, 3, 1], [1, 2, 2, 1], [1, 2, 1, 1], 'SAME')",
         tf::image::extract_patches(images, {2, 3}, 2, {1, 2, 1, 1}, "SAME")),

    CASE("tf.image.convert_image_dtype(byte_images, tf.float32)",
         tf::image::convert_image_dtype(byte_images, tf::float32)),
    CASE("tf.image.convert_image_dtype(images, tf.uint8)", tf::image::convert_image_dtype(images, tf::uint8)),
    CASE("tf.image.convert_image_dtype(floats, tf.int16, True)",
         tf::image::convert_image_dtype(floats, tf::int16, {true})),
    CASE("tf.image.convert_image_dtype(bytes, tf.uint16)", tf::image::convert_image_dtype(bytes, tf::uint16)),
    CASE("tf.image.convert_image_dtype(ints * 99999999, tf.uint8, True)",
         tf::image::convert_image_dtype(ints * 99999999, tf::uint8, {true})),
    CASE("tf.image.convert_image_dtype(scalar, tf.float16)", tf::image::convert_image_dtype(scalar, tf::float16)),
    CASE("tf.image.per_image_standardization(byte_images)", tf::image::per_image_standardization(byte_images)),
    CASE("tf.image.per_image_standardization(0 * image)", tf::image::per_image_standardization(0 * image)),
    CASE("tf.image.adjust_brightness(byte_images, 0.3)", tf::image::adjust_brightness(byte_images, 0.3)),
    CASE("tf.image.adjust_brightness(doubles, scalar)", tf::image::adjust_brightness(doubles, scalar)).within(1e-6),
    CASE("tf.image.adjust_contrast(byte_images, 2)", tf::image::adjust_contrast(byte_images, 2)),
    CASE("tf.image.adjust_gamma(image, 0.4, 2)", tf::image::adjust_gamma(image, {0.4, 2})),
    CASE("tf.image.adjust_gamma(image, -scalar)", tf::image::adjust_gamma(image, {-scalar})).refused(),
    CASE("tf.image.adjust_hue(byte_images, -0.2)", tf::image::adjust_hue(byte_images, -0.2)),
    CASE("tf.image.adjust_hue(image, 1.5)", tf::image::adjust_hue(image, 1.5)).refused(),
    CASE("tf.image.adjust_saturation(image, scalar)", tf::image::adjust_saturation(image, scalar)),
    CASE("tf.image.adjust_jpeg_quality(image, 40, 'INTEGER_ACCURATE')",
         tf::image::adjust_jpeg_quality(image, 40, {"INTEGER_ACCURATE"})),
    CASE("tf.image.rgb_to_grayscale(byte_images)", tf::image::rgb_to_grayscale(byte_images)),
    CASE("tf.image.rgb_to_grayscale(floats)", tf::image::rgb_to_grayscale(floats)).refused(),
    CASE("tf.image.grayscale_to_rgb(image[..., :1])",
         tf::image::grayscale_to_rgb(image(tf::ellipsis, tf::slice(0, 1)))),
    CASE("tf.image.grayscale_to_rgb(image)", tf::image::grayscale_to_rgb(image)).refused(),
    CASE("tf.image.rgb_to_hsv(images)", tf::image::rgb_to_hsv(images)),
    CASE("tf.image.hsv_to_rgb(images)", tf::image::hsv_to_rgb(images)),
    CASE("tf.image.rgb_to_yiq(images)", tf::image::rgb_to_yiq(images)),
    CASE("tf.image.yiq_to_rgb(image[0, 0])", tf::image::yiq_to_rgb(image(0, 0))),
    CASE("tf.image.rgb_to_yuv(image)", tf::image::rgb_to_yuv(image)),
    CASE("tf.image.yuv_to_rgb(image)", tf::image::yuv_to_rgb(image)),

    CASE("[tf.image.random_flip_left_right(image) for _ in range(3)]",
         std::vector{tf::image::random_flip_left_right(image), tf::image::random_flip_left_right(image),
                     tf::image::random_flip_left_right(image)}),
    CASE("tf.image.random_flip_up_down(tf.tile(byte_images, [4, 1, 1, 1]), 3)",
         tf::image::random_flip_up_down(tf::tile(byte_images, {4, 1, 1, 1}), {3})),
    CASE("tf.image.random_brightness(images, 0.4)", tf::image::random_brightness(images, 0.4)),
    CASE("tf.image.random_brightness(images, -1)", tf::image::random_brightness(images, -1)).refused(),
    CASE("tf.image.random_contrast(images, 0.5, 2, 1)", tf::image::random_contrast(images, 0.5, 2, {1})),
    CASE("tf.image.random_contrast(images, 2, 1)", tf::image::random_contrast(images, 2, 1)).refused(),
    CASE("tf.image.random_hue(image, 0.3)", tf::image::random_hue(image, 0.3)),
    CASE("tf.image.random_saturation(image, 0, 3)", tf::image::random_saturation(image, 0, 3)),
    CASE("tf.image.random_jpeg_quality(image, 10, 90)", tf::image::random_jpeg_quality(image, 10, 90)),
    CASE("tf.image.random_crop(images, [1, 3, 4, 3])", tf::image::random_crop(images, {1, 3, 4, 3})),
    CASE("tf.image.random_crop(image, [8, 4, 3])", tf::image::random_crop(image, {8, 4, 3})).refused(),
    CASE("tf.image.stateless_random_flip_left_right(images, [1, 2])",
         tf::image::stateless_random_flip_left_right(images, {1, 2})),
    CASE("tf.image.stateless_random_flip_up_down(image, [2, 3])",
         tf::image::stateless_random_flip_up_down(image, {2, 3})),
    CASE("tf.image.stateless_random_brightness(image, 0.2, [1, 2])",
         tf::image::stateless_random_brightness(image, 0.2, {1, 2})),
    CASE("tf.image.stateless_random_contrast(image, 0.2, 2, [1, 2])",
         tf::image::stateless_random_contrast(image, 0.2, 2, {1, 2})),
    CASE("tf.image.stateless_random_hue(image, 0.2, [1, 2])", tf::image::stateless_random_hue(image, 0.2, {1, 2})),
    CASE("tf.image.stateless_random_saturation(image, 0.2, 2, [1, 2])",
         tf::image::stateless_random_saturation(image, 0.2, 2, {1, 2})),
    CASE("tf.image.stateless_random_jpeg_quality(image, 5, 50, [1, 2])",
         tf::image::stateless_random_jpeg_quality(image, 5, 50, {1, 2})),
    CASE("tf.image.stateless_random_crop(image, [2, 2, 2], [1, 2])",
         tf::image::stateless_random_crop(image, {2, 2, 2}, {1, 2})),
    CASE("tf.image.sample_distorted_bounding_box(tf.shape(large[0]), boxes, 5, 0.5)",
         tf::image::sample_distorted_bounding_box(tf::shape(large[0]), boxes, {5, 0.5})),
    CASE("tf.image.stateless_sample_distorted_bounding_box([40, 30, 3], boxes, [1, 2], area_range=[0.2, 0.4])",
         tf::image::stateless_sample_distorted_bounding_box({40, 30, 3}, boxes, {1, 2}, {.area_range = {0.2, 0.4}})),

    CASE("tf.image.draw_bounding_boxes(images, boxes[:, :2], [[1.0, 0, 0], [0, 0, 1]])",
         tf::image::draw_bounding_boxes(images, boxes(tf::all, tf::slice(0, 2)), {{1, 0, 0}, {0, 0, 1}})),
    CASE("tf.image.non_max_suppression(boxes[0], scores[0], 9)",
         tf::image::non_max_suppression(boxes[0], scores[0], 9)),
    CASE("tf.image.non_max_suppression(empty, empty[:, 0], 3)",
         tf::image::non_max_suppression(empty, empty(tf::all, 0), 3)),
    CASE("tf.image.non_max_suppression_overlaps(squares[0], mat[:, 0], 3, 0.2, -0.5)",
         tf::image::non_max_suppression_overlaps(squares[0], mat(tf::all, 0), 3, {0.2, -0.5})),
    CASE("tf.image.non_max_suppression_with_scores(boxes[0], scores[0], 6, 1.0, 0.1, 0.5)",
         tf::image::non_max_suppression_with_scores(boxes[0], scores[0], 6, {1, 0.1, 0.5})),
    CASE("tf.image.non_max_suppression_padded(boxes[1], scores[1], 10, 0.4, 0.2)",
         tf::image::non_max_suppression_padded(boxes[1], scores[1], 10, {0.4, 0.2})),
    CASE("tf.image.non_max_suppression_padded(boxes, scores, 14, pad_to_max_output_size=True)",
         tf::image::non_max_suppression_padded(boxes, scores, 14, {.pad_to_max_output_size = true})),
    CASE("tf.image.non_max_suppression_padded(tf.constant([[0.0, 0, 0, 0], [0, 0, 2, 2], [0, 0, 1, 2]]), "
         "tf.constant([3.0, 2, 1]), 3)",
         tf::image::non_max_suppression_padded(tf::constant({{0.0, 0, 0, 0}, {0, 0, 2, 2}, {0, 0, 1, 2}}),
                                               tf::constant({3.0, 2, 1}), 3)),
    CASE("tf.image.combined_non_max_suppression(boxes[:, :, None], large[:, :12, 0], 3, 5, 0.3)",
         tf::image::combined_non_max_suppression(boxes(tf::all, tf::all, tf::newaxis),
                                                 large(tf::all, tf::slice(0, 12), 0), 3, 5, {0.3})),

    CASE("tf.image.psnr(large, noisy[0], 1.0)", tf::image::psnr(large, noisy[0], 1.0)),
    CASE("tf.image.psnr(byte_images[0], byte_images[1], 255)", tf::image::psnr(byte_images[0], byte_images[1], 255)),
    CASE("tf.image.psnr(image, image[:1], 1)", tf::image::psnr(image, image[tf::slice(0, 1)], 1)).refused(),
    CASE("tf.image.ssim(large, noisy, 1)", tf::image::ssim(large, noisy, 1)),
    CASE("tf.image.ssim(large[0], noisy[0], 1, 4, 2.0, 0.02, 0.1, True)",
         tf::image::ssim(large[0], noisy[0], 1, {4, 2, 0.02, 0.1, true})),
    CASE("tf.image.ssim(images, images, 1)", tf::image::ssim(images, images, 1)).refused(),
    CASE("tf.image.ssim_multiscale(large, noisy, 1, [0.2, 0.3, 0.5], 5)",
         tf::image::ssim_multiscale(large, noisy, 1, {{0.2, 0.3, 0.5}, 5})),
    CASE("tf.image.ssim_multiscale(large[0], noisy[0], 1, filter_size=2)",
         tf::image::ssim_multiscale(large[0], noisy[0], 1, {.filter_size = 2})),
    CASE("tf.image.total_variation(images)", tf::image::total_variation(images)),
    CASE("tf.image.total_variation(ints)", tf::image::total_variation(ints)),
    CASE("tf.image.image_gradients(images)", tf::image::image_gradients(images)),
    CASE("tf.image.sobel_edges(images)", tf::image::sobel_edges(images)),
    CASE("tf.image.sobel_edges(image)", tf::image::sobel_edges(image)).refused(),
};

}  // namespace cases
