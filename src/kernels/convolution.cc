// A convolution is a matrix product whose left factor is read straight from the images.
#include "kernels/convolution.h"

#include "kernels/cpu.h"
#include "kernels/multiplier.h"
#include "kernels/thread_pool.h"
#include "kernels/winograd.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {
namespace {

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

 private:
  Window window_;
  std::int64_t height_;
  std::int64_t line_size_;
};

class DirectConvolution {
 public:
  DirectConvolution(const Window& window, std::int64_t filters, std::int64_t groups, const ProductOptions& options)
      : images_(window),
        padded_(window.is_padded()),
        filters_(filters),
        groups_(groups),
        group_channels_(window.channels / groups),
        options_(options),
        multiplier_(images_.layout(), images_.runs(group_channels_), filters / groups),
        shares_(multiplier_.divide(window.batch * window.output_pixels(),
                                   window.batch * window.input_pixels() * group_channels_, options.threads)) {
    // Padding is written for a few lines at a time, so that they are still in the cache when they are read.
    constexpr std::int64_t kFewestPixels = 480;
    const std::int64_t line_bytes = images_.line_size() * window.height.stride * std::int64_t{sizeof(float)};
    const auto lines = static_cast<std::int64_t>(private_cache_bytes() / 8) / line_bytes;
    chunk_pixels_ = std::max(lines, ceil_div(kFewestPixels, window.width.output)) * window.width.output;
    if (!padded_ && groups == 1) chunk_pixels_ = INT32_MAX;
    for (const Share& share : shares_) {
      for_each_chunk(share, [&](Band pixels) {
        const std::int64_t size = padded_ ? images_.lines_for(pixels).size() * images_.line_size() : 0;
        scratch_bytes_ = std::max(scratch_bytes_, aligned(size * sizeof(float)));
      });
    }
  }

  Kernel kernel() const {
    const auto pack = [*this](const void* filter, std::byte* packed) {
      for (std::int64_t group = 0; group < groups_; ++group) {
        multiplier_.pack({static_cast<const float*>(filter) + group * (filters_ / groups_), filters_, 1},
                         reinterpret_cast<float*>(packed) + group * multiplier_.packed_size(), options_.threads);
      }
    };
    const auto unpack = [*this](const std::byte* packed, void* filter) {
      for (std::int64_t group = 0; group < groups_; ++group) {
        multiplier_.unpack(reinterpret_cast<const float*>(packed) + group * multiplier_.packed_size(),
                           static_cast<float*>(filter) + group * (filters_ / groups_), filters_, 1);
      }
    };
    return {.run =
                [*this](const Frame& frame) {
                  parallel_ranges(std::ssize(shares_), static_cast<int>(shares_.size()),
                                  [&](std::int64_t share, std::int64_t, int) { run(frame, share); });
                },
            .scratch_bytes = shares_.size() * scratch_bytes_,
            .packings = {{1, groups_ * multiplier_.packed_size() * sizeof(float),
                          detail::concat("filter ", multiplier_.depth(), ' ', filters_, ' ', groups_), pack, unpack}},
            .overwrites = multiplier_.writes_once() ? options_.epilogue.overwrites() : std::vector<Overwrite>()};
  }

 private:
  template <class Body>
  void for_each_chunk(const Share& share, Body body) const {
    const std::int64_t pixels = even_part(share.rows.size(), chunk_pixels_);
    for (std::int64_t first = share.rows.begin; first < share.rows.end; first += pixels)
      body(Band{first, std::min(first + pixels, share.rows.end)});
  }

  void run(const Frame& frame, std::int64_t share) const {
    auto* scratch = reinterpret_cast<float*>(frame.scratch + share * scratch_bytes_);
    for_each_chunk(shares_[share], [&](Band pixels) {
      const Band lines = padded_ ? images_.lines_for(pixels) : Band{0, 0};
      images_.write(frame.in<float>(0), lines, scratch);
      for (std::int64_t group = 0; group < groups_; ++group) {
        const std::int64_t filter = group * (filters_ / groups_);
        multiplier_.run({.left = padded_ ? scratch : frame.in<float>(0),
                         .left_offset = group * group_channels_ - lines.begin * images_.line_size(),
                         .packed = reinterpret_cast<const float*>(frame.packed[0]) + group * multiplier_.packed_size(),
                         .out = frame.out<float>() + filter,
                         .out_stride = filters_,
                         .finish = options_.epilogue.in(frame).from(filter, filter)},
                        {pixels, shares_[share].panels}, nullptr);
      }
    });
  }

  PaddedImages images_;
  bool padded_;
  std::int64_t filters_;
  std::int64_t groups_;
  std::int64_t group_channels_;
  ProductOptions options_;
  Multiplier multiplier_;
  std::vector<Share> shares_;
  std::int64_t chunk_pixels_;
  std::size_t scratch_bytes_ = 0;  // Of one share.
};

}  // namespace

Kernel convolution(const Window& window, std::int64_t filters, std::int64_t groups, const ProductOptions& options) {
  if (groups > 1 && groups == window.channels && groups == filters) return depthwise_convolution(window, options);
  Kernel direct = DirectConvolution(window, filters, groups, options).kernel();
  // While a filter is trained, rounding that flips one ReLU would grow into losses that are not TensorFlow's.
  const int tile = groups == 1 && options.steady_weights ? winograd_tile(window, filters, options) : 0;
  return tile == 0 ? direct : winograd_convolution(window, filters, tile, options, std::move(direct));
}

}  // namespace tfcpp::kernels
