#pragma once

#include <vector>

#include "kernels/panel.h"
#include "kernels/window.h"

namespace tfcpp::kernels {

/// The images with their padding written out, and stacked into one tall image.
class PaddedImages {
 public:
  explicit PaddedImages(const Window& window)
      : window_(window), height_(window.height.padded()), line_size_(window.width.padded() * window.channels) {}

  RowLayout layout() const {
    return {.row_stride = window_.width.stride * window_.channels,
            .rows_per_line = window_.width.output,
            .line_stride = window_.height.stride * line_size_,
            .lines_per_image = window_.height.output,
            .image_stride = height_ * line_size_};
  }

  /// The first `channels` channels under each tap, with neighbours joined.
  std::vector<Run> runs(std::int64_t channels) const {
    std::vector<Run> runs;
    for (std::int64_t y = 0; y < window_.height.size; ++y) {
      for (std::int64_t x = 0; x < window_.width.size; ++x) {
        const std::int64_t offset =
            y * window_.height.dilation * line_size_ + x * window_.width.dilation * window_.channels;
        if (!runs.empty() && runs.back().offset + runs.back().length == offset)
          runs.back().length += channels;
        else
          runs.push_back({offset, channels});
      }
    }
    return runs;
  }

  std::int64_t line_size() const { return line_size_; }

  /// The lines that these output pixels read.
  Band lines_for(Band pixels) const {
    const auto top = [&](std::int64_t pixel) {
      const std::int64_t line = pixel / window_.width.output;
      return line / window_.height.output * height_ + line % window_.height.output * window_.height.stride;
    };
    return {top(pixels.begin), top(pixels.end - 1) + window_.height.span()};
  }

  void write(const float* images, Band lines, float* out) const {
    const std::int64_t before = window_.width.pad_before * window_.channels;
    const std::int64_t inside = window_.width.input * window_.channels;
    for (std::int64_t line = lines.begin; line < lines.end; ++line, out += line_size_) {
      const std::int64_t y = line % height_ - window_.height.pad_before;
      float* rest = out;
      if (y >= 0 && y < window_.height.input) {
        rest = std::copy_n(images + (line / height_ * window_.height.input + y) * inside, inside,
                           std::fill_n(out, before, 0.F));
      }
      std::fill(rest, out + line_size_, 0.F);
    }
  }

  /// Undoes `write`, for one whole image.
  void crop(const float* padded, float* image) const {
    const std::int64_t inside = window_.width.input * window_.channels;
    padded += window_.height.pad_before * line_size_ + window_.width.pad_before * window_.channels;
    for (std::int64_t y = 0; y < window_.height.input; ++y)
      std::copy_n(padded + y * line_size_, inside, image + y * inside);
  }

 private:
  Window window_;
  std::int64_t height_;
  std::int64_t line_size_;
};

}  // namespace tfcpp::kernels
