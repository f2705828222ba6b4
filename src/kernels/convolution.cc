// A convolution is a matrix product whose left factor is read straight from the images.
#include "kernels/convolution.h"

#include "kernels/cpu.h"
#include "kernels/multiplier.h"
#include "kernels/padded_images.h"
#include "kernels/thread_pool.h"
#include "kernels/winograd.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {
namespace {

/// Raw pixels are mostly an offset that the network takes away, so rounding them costs more accuracy than any other.
bool may_round(const Window& window, const ProductOptions& options) {
  constexpr std::int64_t kMostColours = 4;
  return options.is_coarse && window.channels > kMostColours;
}

class DirectConvolution {
 public:
  DirectConvolution(const Window& window, std::int64_t filters, std::int64_t groups, const ProductOptions& options)
      : images_(window),
        padded_(window.is_padded()),
        filters_(filters),
        groups_(groups),
        group_channels_(window.channels / groups),
        options_(options),
        multiplier_(images_.layout(), images_.runs(group_channels_), filters / groups, may_round(window, options)),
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
        padding_bytes_ = std::max(padding_bytes_, aligned(size * sizeof(float)));
      });
    }
    scratch_bytes_ = padding_bytes_ + multiplier_.scratch_bytes(window.batch * window.output_pixels());
  }

  Kernel kernel() const {
    const auto pack = [*this](const void* filter, std::byte* packed) {
      for (std::int64_t group = 0; group < groups_; ++group) {
        multiplier_.pack({static_cast<const float*>(filter) + group * (filters_ / groups_), filters_, 1},
                         reinterpret_cast<float*>(packed) + group * multiplier_.packed_size(), options_.threads);
      }
    };
    decltype(Packing::unpack) unpack = [*this](const std::byte* packed, void* filter) {
      for (std::int64_t group = 0; group < groups_; ++group) {
        multiplier_.unpack(reinterpret_cast<const float*>(packed) + group * multiplier_.packed_size(),
                           static_cast<float*>(filter) + group * (filters_ / groups_), filters_, 1);
      }
    };
    if (multiplier_.in_pairs()) unpack = nullptr;
    return {.run =
                [*this](const Frame& frame) {
                  parallel_ranges(std::ssize(shares_), static_cast<int>(shares_.size()),
                                  [&](std::int64_t share, std::int64_t, int) { run(frame, share); });
                },
            .scratch_bytes = shares_.size() * scratch_bytes_,
            .packings = {{1, groups_ * multiplier_.packed_size() * sizeof(float),
                          detail::concat(multiplier_.in_pairs() ? "pairs " : "filter ", multiplier_.depth(), ' ',
                                         filters_, ' ', groups_),
                          pack, unpack}},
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
                        {pixels, shares_[share].panels}, frame.scratch + share * scratch_bytes_ + padding_bytes_);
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
  std::size_t padding_bytes_ = 0;
  std::size_t scratch_bytes_ = 0;  // Of one share.
};

}  // namespace

Kernel convolution(const Window& window, std::int64_t filters, std::int64_t groups, const ProductOptions& options) {
  if (groups > 1 && groups == window.channels && groups == filters) return depthwise_convolution(window, options);
  Kernel direct = DirectConvolution(window, filters, groups, options).kernel();
  // While a filter is trained, the larger tile's rounding flips ReLUs, which grows into losses that are not
  // TensorFlow's.
  const int tile = groups == 1 ? winograd_tile(window, filters, options, options.steady_weights ? 4 : 2) : 0;
  return tile == 0 ? direct : winograd_convolution(window, filters, tile, options, std::move(direct));
}

}  // namespace tfcpp::kernels
