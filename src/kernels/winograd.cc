#include "kernels/winograd.h"

#include <atomic>

#include "kernels/cpu.h"
#include "kernels/multiplier.h"
#include "kernels/thread_pool.h"
#include "kernels/winograd_transforms.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {
namespace {

class Winograd {
 public:
  Winograd(const Window& window, std::int64_t filters, int tile, const ProductOptions& options)
      : window_(window),
        filters_(filters),
        points_(count_points(tile)),
        options_(options),
        transforms_(winograd_transforms(tile)),
        stacked_(1, 1, points_ * window.channels, filters),
        input_stride_(whole_vectors(window.channels)),
        zeros_(window.channels) {
    const std::int64_t tiles = count_tiles(window, tile);
    shares_ = stacked_.divide(tiles, tiles * stacked_.depth(), options.threads);
    // A block's transformed tiles should stay in the cache, but each block reads all of the weights again.
    const auto room = static_cast<std::int64_t>(private_cache_bytes() / 3 / sizeof(float));
    const std::int64_t tile_rows = panel_routines().tile_rows;
    const std::int64_t fewest = (stacked_.packed_size() > 2 * room ? 5 : 2) * tile_rows;
    const std::int64_t most = std::max(room / points_ / (input_stride_ + stacked_.panel_width()), fewest);
    const std::int64_t rows = shares_.back().rows.size();
    block_tiles_ = std::min(rows, rounded_up(even_part(rows, most), tile_rows));
  }

  std::size_t scratch_bytes() const { return shares_.size() * share_size() * sizeof(float); }
  std::size_t packed_bytes() const { return stacked_.packed_size() * sizeof(float); }

  void pack(const float* filter, float* packed) const {
    const int parts = threads_for(stacked_.packed_size(), options_.threads);
    parallel_ranges(stacked_.all_panels().end, parts, [&](std::int64_t begin, std::int64_t end, int) {
      for (std::int64_t panel = begin; panel < end; ++panel) {
        const Band columns = columns_of(panel);
        const std::int64_t width = whole_vectors(columns.size());
        transforms_.filter(filter + columns.begin, window_.channels, filters_, columns.size(),
                           {packed + columns.begin * stacked_.depth(), width, window_.channels * width});
      }
    });
  }

  /// Returns false if a sum is not finite.
  bool run(const Frame& frame) const {
    std::atomic<bool> finite = true;
    parallel_ranges(std::ssize(shares_), static_cast<int>(shares_.size()), [&](std::int64_t share, std::int64_t, int) {
      const auto [rows, panels] = shares_[share];
      float* scratch = reinterpret_cast<float*>(frame.scratch) + share * share_size();
      for (std::int64_t first = rows.begin; first < rows.end; first += block_tiles_) {
        if (!run_block(frame, {first, std::min(first + block_tiles_, rows.end)}, panels, scratch)) finite = false;
      }
    });
    return finite;
  }

 private:
  Band columns_of(std::int64_t panel) const {
    return {panel * stacked_.panel_width(), std::min((panel + 1) * stacked_.panel_width(), filters_)};
  }

  Points block_at(float* data, std::int64_t row_stride) const { return Points::at(data, block_tiles_, row_stride); }

  std::int64_t share_size() const {
    return points_ *
           (block_at(nullptr, input_stride_).point_stride + block_at(nullptr, stacked_.panel_width()).point_stride);
  }

  bool run_block(const Frame& frame, Band tiles, Band panels, float* scratch) const {
    const Points inputs = block_at(scratch, input_stride_);
    const Points sums = block_at(scratch + points_ * inputs.point_stride, stacked_.panel_width());
    transforms_.input(window_, frame.in<float>(0), tiles, zeros_.data(), inputs);

    const Run depth{0, window_.channels};
    bool finite = true;
    for (std::int64_t panel = panels.begin; panel < panels.end; ++panel) {
      const Band columns = columns_of(panel);
      const std::int64_t width = whole_vectors(columns.size());
      const std::size_t size = window_.channels * width;
      PanelProduct product{.left = inputs.data,
                           .layout = {.row_stride = inputs.row_stride},
                           .rows = {0, tiles.size()},
                           .runs = {&depth, 1},
                           .panel = reinterpret_cast<const float*>(frame.packed[0]) + columns.begin * stacked_.depth(),
                           .panel_stride = width,
                           .columns = width,
                           .out = sums.data,
                           .out_stride = sums.row_stride};
      for (std::int64_t point = 0; point < points_; ++point) {
        product.ahead = {product.panel + size, point + 1 < points_ ? size : 0};
        panel_routines().multiply(product);
        product.left_offset += inputs.point_stride;
        product.panel += size;
        product.out += sums.point_stride;
      }
      finite &= transforms_.output(window_, sums, tiles, filters_, columns.size(),
                                   options_.epilogue.in(frame).from(columns.begin, columns.begin),
                                   frame.out<float>() + columns.begin);
    }
    return finite;
  }

  Window window_;
  std::int64_t filters_;
  std::int64_t points_;
  ProductOptions options_;
  WinogradTransforms transforms_;
  Multiplier stacked_;  // For the panels of all points' weights, one matrix above the other.
  std::int64_t input_stride_;
  std::vector<float> zeros_;
  std::vector<Share> shares_;
  std::int64_t block_tiles_;
};

}  // namespace

int winograd_tile(const Window& window, std::int64_t filters, const ProductOptions& options, int largest) {
  const auto suits = [](const Slide& slide) { return slide.size == 3 && slide.stride == 1 && slide.dilation == 1; };
  if (!suits(window.height) || !suits(window.width)) return 0;

  // In multiplications: transforming one number, and bringing one weight from memory.
  constexpr double kTransformCost = 6;
  constexpr double kFetchCost = 32;
  constexpr double kLeastGain = 1.2;
  const auto weights = static_cast<double>(window.channels * filters);
  const auto edges = static_cast<double>(whole_vectors(window.channels) + whole_vectors(filters));
  const auto cost_of_products = [&](std::int64_t points, std::int64_t rows) {
    const double size = weights * static_cast<double>(points);
    const bool is_cached = size * sizeof(float) <= static_cast<double>(private_cache_bytes()) / 2;
    return size * (std::max(static_cast<double>(rows), is_cached ? 0 : kFetchCost) +
                   (options.steady_weights ? 0 : kTransformCost));
  };
  double least = cost_of_products(9, window.batch * window.output_pixels()) / (options.is_coarse ? 2 : kLeastGain);
  int best = 0;
  for (int tile = 2; tile <= largest; tile += 2) {
    const std::int64_t tiles = count_tiles(window, tile);
    const double cost = cost_of_products(count_points(tile), tiles) +
                        kTransformCost * static_cast<double>(count_points(tile) * tiles) * edges;
    if (cost >= least) continue;
    least = cost;
    best = tile;
  }

  return best;
}

Kernel winograd_convolution(const Window& window, std::int64_t filters, int tile, const ProductOptions& options,
                            Kernel direct) {
  const auto winograd = std::make_shared<const Winograd>(window, filters, tile, options);
  const auto pack = [=](const void* filter, std::byte* packed) {
    winograd->pack(static_cast<const float*>(filter), reinterpret_cast<float*>(packed));
  };
  return {.run =
              [winograd, direct = std::move(direct)](const Frame& frame) {
                if (!winograd->run(frame)) run_once(direct, frame.inputs, frame.outputs);
              },
          .scratch_bytes = winograd->scratch_bytes(),
          .packings = {{1, winograd->packed_bytes(),
                        detail::concat("winograd ", tile, ' ', window.channels, ' ', filters), pack}}};
}

}  // namespace tfcpp::kernels
