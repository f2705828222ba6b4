// At each point, the filter's gradient is a product of the transformed images and the transformed gradient, summed over
// all tiles.
#include <atomic>

#include "kernels/cpu.h"
#include "kernels/multiplier.h"
#include "kernels/thread_pool.h"
#include "kernels/winograd.h"
#include "kernels/winograd_transforms.h"

namespace tfcpp::kernels {
namespace {

/// Each thread takes some of the input channels. They go through all tiles together, a block at a time.
class FilterGradient {
 public:
  FilterGradient(const Window& window, std::int64_t filters, int tile, int threads)
      : window_(window),
        filters_(filters),
        points_(count_points(tile)),
        tiles_(count_tiles(window, tile)),
        transforms_(winograd_transforms(tile)),
        panel_width_(Multiplier(1, 1, 1, filters).panel_width()),
        parts_(threads_to_multiply(
            static_cast<double>(points_ * tiles_) * static_cast<double>(window.channels * filters), threads)),
        zeros_(std::max(window.channels, filters)) {
    // Each block reads and writes all sums again, so it is not short even if it then outgrows the cache.
    constexpr std::int64_t kFewestTiles = 32;
    const auto room = static_cast<std::int64_t>(parts_ * private_cache_bytes() / 3 / sizeof(float));
    block_tiles_ = even_part(tiles_, std::max(room / points_ / (window.channels + filters), parts_ * kFewestTiles));
  }

  std::size_t scratch_bytes() const {
    const auto [inputs, gradients, sums] = places(nullptr);
    return points_ * (inputs.point_stride + gradients.point_stride + sums.point_stride) * sizeof(float);
  }

  /// Returns false if a sum is not finite.
  bool run(const Frame& frame) const {
    const Places at = places(reinterpret_cast<float*>(frame.scratch));
    for (std::int64_t first = 0; first < tiles_; first += block_tiles_) {
      const std::int64_t count = std::min(block_tiles_, tiles_ - first);
      parallel_ranges(count, parts_, [&](std::int64_t begin, std::int64_t end, int) {
        const Band tiles{first + begin, first + end};
        transforms_.input(window_, frame.in<float>(0), tiles, zeros_.data(), from_row(at.inputs, begin));
        transforms_.output_gradient(window_, frame.in<float>(2), filters_, tiles, zeros_.data(),
                                    from_row(at.gradients, begin));
      });
      parallel_ranges(window_.channels, parts_, [&](std::int64_t begin, std::int64_t end, int) {
        add_products(at, {begin, end}, count, first > 0);
      });
    }
    std::atomic<bool> finite = true;
    parallel_ranges(window_.channels, parts_, [&](std::int64_t begin, std::int64_t end, int) {
      if (!transforms_.filter_gradient(from_row(at.sums, begin), {begin, end}, window_.channels, filters_,
                                       frame.out<float>()))
        finite = false;
    });
    return finite;
  }

 private:
  struct Places {
    Points inputs, gradients, sums;
  };

  static Points from_row(Points points, std::int64_t row) {
    points.data += row * points.row_stride;
    return points;
  }

  Places places(float* scratch) const {
    const auto take = [&](std::int64_t rows, std::int64_t columns) {
      const Points points = Points::at(scratch, rows, whole_vectors(columns));
      if (scratch != nullptr) scratch += points_ * points.point_stride;
      return points;
    };
    return {take(block_tiles_, window_.channels), take(block_tiles_, filters_), take(window_.channels, filters_)};
  }

  void add_products(const Places& at, Band channels, std::int64_t tiles, bool accumulates) const {
    const Run depth{0, tiles};
    for (std::int64_t point = 0; point < points_; ++point) {
      for (std::int64_t column = 0; column < filters_; column += panel_width_) {
        panel_routines().multiply({
            .left = at.inputs.data + point * at.inputs.point_stride,
            .layout = {.row_stride = 1, .step = at.inputs.row_stride},
            .rows = channels,
            .runs = {&depth, 1},
            .panel = at.gradients.data + point * at.gradients.point_stride + column,
            .panel_stride = at.gradients.row_stride,
            .columns = whole_vectors(std::min(panel_width_, filters_ - column)),
            .out = from_row(at.sums, channels.begin).data + point * at.sums.point_stride + column,
            .out_stride = at.sums.row_stride,
            .accumulates = accumulates,
        });
      }
    }
  }

  Window window_;
  std::int64_t filters_;
  std::int64_t points_;
  std::int64_t tiles_;
  WinogradTransforms transforms_;
  std::int64_t panel_width_;
  int parts_;
  std::vector<float> zeros_;
  std::int64_t block_tiles_;
};

}  // namespace

Kernel winograd_filter_gradient(const Window& window, std::int64_t filters, int tile, int threads,
                                std::function<Kernel()> direct) {
  const FilterGradient gradient(window, filters, tile, threads);
  return {.run =
              [gradient, direct = std::move(direct)](const Frame& frame) {
                if (!gradient.run(frame)) run_once(direct(), frame.inputs, frame.outputs);
              },
          .scratch_bytes = gradient.scratch_bytes()};
}

}  // namespace tfcpp::kernels
