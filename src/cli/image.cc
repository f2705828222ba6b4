#include "cli/image.h"

#include <algorithm>
#include <cmath>

#include "cli/image_header.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::cli {
namespace {

/// What an input asks of an image. -1 leaves a size to the image.
struct Layout {
  std::int64_t height = -1;
  std::int64_t width = -1;
  std::int64_t channels = -1;
  bool channels_first = false;
  int absent_axis = -1;  ///< Which of batch (0) and channels (3) an input of rank 3 lacks.
};

bool is_channel_count(std::int64_t size) { return size == 1 || size == 3 || size == 4; }

Layout layout_of(const Shape& shape) {
  if (!shape.has_rank()) return {};
  if (shape.rank() == 4) {
    if (is_channel_count(shape[3])) return {shape[1], shape[2], shape[3]};
    if (is_channel_count(shape[1])) return {shape[2], shape[3], shape[1], true};
    if (shape[3] < 0) return {shape[1], shape[2]};
  }
  if (shape.rank() == 3) {
    if (is_channel_count(shape[2])) return {shape[0], shape[1], shape[2], false, 0};
    if (shape[0] <= 1) return {shape[1], shape[2], 1, false, 3};
  }
  throw InvalidArgumentError("it is an image, and the input's shape ", shape,
                             " is not (batch, height, width, channels) with 1, 3 or 4 channels. Give a .npy file");
}

/// Decoded pixels, as the picture is meant to be seen.
class Picture {
 public:
  explicit Picture(const std::string& file)
      : palette_(bmp_palette(file)), orientation_(exif_orientation(file)), pixels_(decode(file)) {}

  /// A batch of one. A channel count of -1 is the picture's own, without alpha.
  Tensor with_channels(std::int64_t channels) const {
    const std::int64_t stored = pixels_.shape()[2];
    if (channels < 0) channels = stored < 3 && palette_.empty() ? 1 : 3;
    // Orientations 5 to 8 swap the axes. Within each half: as is, columns reversed, both reversed, rows reversed.
    const bool swapped = orientation_ > 4;
    const bool mirrored = (orientation_ - 1) % 4 == 1 || (orientation_ - 1) % 4 == 2;
    const bool flipped = (orientation_ - 1) % 4 >= 2;
    const std::int64_t height = pixels_.shape()[swapped ? 1 : 0];
    const std::int64_t width = pixels_.shape()[swapped ? 0 : 1];
    Tensor image = Tensor::uninitialized(uint8, {1, height, width, channels});
    std::uint8_t* next = image.mutable_values<std::uint8_t>().data();
    const auto values = pixels_.values<std::uint8_t>();
    for (std::int64_t row = 0; row < height; ++row) {
      for (std::int64_t column = 0; column < width; ++column) {
        const std::int64_t y = flipped ? height - 1 - row : row;
        const std::int64_t x = mirrored ? width - 1 - column : column;
        next = write_pixel(values.subspan((swapped ? x * height + y : y * width + x) * stored, stored), channels, next);
      }
    }
    return image;
  }

 private:
  static Tensor decode(const std::string& file) {
    try {
      return execute("DecodeImage", {constant(file)}, {{"expand_animations", false}})[0];
    } catch (const InvalidArgumentError& error) {
      throw DataLossError("the image is damaged or truncated: ", error.what());
    }
  }

  std::uint8_t* write_pixel(std::span<const std::uint8_t> pixel, std::int64_t channels, std::uint8_t* out) const {
    const Rgb color = !palette_.empty()  ? palette_[pixel[0]]
                      : pixel.size() < 3 ? Rgb{pixel[0], pixel[0], pixel[0]}
                                         : Rgb{pixel[0], pixel[1], pixel[2]};
    if (channels == 1) {
      *out = (299 * color[0] + 587 * color[1] + 114 * color[2] + 500) / 1000;  // ITU-R BT.601 luma.
      return out + 1;
    }
    std::ranges::copy(color, out);
    if (channels == 4) out[3] = pixel.size() % 2 == 0 ? pixel.back() : 255;
    return out + channels;
  }

  std::vector<Rgb> palette_;
  int orientation_;
  Tensor pixels_;
};

/// As `tf.image.resize` does by default.
Tensor resized(const Tensor& image, const Layout& layout, bool to_whole_numbers) {
  const std::array size{static_cast<int>(layout.height < 0 ? image.shape()[1] : layout.height),
                        static_cast<int>(layout.width < 0 ? image.shape()[2] : layout.width)};
  if (size[0] == image.shape()[1] && size[1] == image.shape()[2]) return image;
  Tensor result = execute("ResizeBilinear", {image, Tensor::copy_of(size)}, {{"half_pixel_centers", true}})[0];
  if (to_whole_numbers) {
    for (float& value : result.mutable_values<float>()) value = std::nearbyint(value);
  }
  return result;
}

}  // namespace

Tensor image_input(const std::string& file, const TensorSpec& input) {
  if (input.dtype == string) return reshape(constant(file), std::vector<std::int64_t>(std::abs(input.shape.rank()), 1));
  if (!is_floating(input.dtype) && (!is_integer(input.dtype) || input.dtype == int8))
    throw InvalidArgumentError("it is an image, and the model's ", input.dtype, " cannot hold pixels from 0 to 255");
  const Layout layout = layout_of(input.shape);
  const Tensor image =
      cast(resized(Picture(file).with_channels(layout.channels), layout, is_integer(input.dtype)), input.dtype);
  if (layout.channels_first) return transpose(image, {.perm = {0, 3, 1, 2}});
  return layout.absent_axis < 0 ? image : squeeze(image, {.axis = layout.absent_axis});
}

}  // namespace tfcpp::cli
