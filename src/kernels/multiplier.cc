#include "kernels/multiplier.h"

#include <array>

#include "kernels/cpu.h"
#include "kernels/thread_pool.h"

namespace tfcpp::kernels {
namespace {

// While all of the weights stay in the cache, short blocks keep the left factor in the nearest one. Otherwise long
// blocks spread the cost of fetching each panel.
constexpr std::int64_t kShortBlockRows = 48;
constexpr std::int64_t kLongBlockRows = 480;
constexpr std::int64_t kRepackingBlockRows = 1920;  // Each block packs the panels again.

/// A panel and the one after it fit in a core's cache with room to spare.
std::int64_t most_panel_size() { return static_cast<std::int64_t>(private_cache_bytes() / 4 / sizeof(float)); }

}  // namespace

Multiplier::Multiplier(const RowLayout& layout, std::span<const Run> runs, std::int64_t columns, bool is_coarse)
    : layout_(layout),
      columns_(columns),
      width_(even_part(ceil_div(columns, routines_->lanes), routines_->most_vectors) * routines_->lanes) {
  for (const Run& run : runs) depth_ += run.length;
  // Rounding a row takes about as long as multiplying it by one vector of columns.
  const Run pairs{0, ceil_div<std::int64_t>(depth_, 2)};
  if (is_coarse && layout.step == 1 && columns > routines_->lanes && depth_ >= routines_->lanes * std::ssize(runs)) {
    unrounded_ = {layout, {runs.begin(), runs.end()}, depth_};
    layout_ = {.row_stride = depth_ = pairs.length};
    runs = {&pairs, 1};
  }
  const std::int64_t block_depth = even_part(depth_, most_panel_size() / width_);
  blocks_.push_back({});
  for (Run run : runs) {
    while (run.length > 0) {
      if (blocks_.back().depth == block_depth) blocks_.push_back({.first = blocks_.back().first + block_depth});
      const std::int64_t taken = std::min(run.length, block_depth - blocks_.back().depth);
      blocks_.back().runs.push_back({run.offset, taken});
      blocks_.back().depth += taken;
      run = {run.offset + taken * layout_.step, run.length - taken};
    }
  }
}

Multiplier::Multiplier(std::int64_t row_stride, std::int64_t column_stride, std::int64_t depth, std::int64_t columns,
                       bool is_coarse)
    : Multiplier({.row_stride = row_stride, .step = column_stride}, std::array{Run{0, depth}}, columns, is_coarse) {}

std::vector<Share> Multiplier::divide(std::int64_t rows, std::int64_t left_size, int threads) const {
  // What it costs, in multiplications, to fetch a weight, and to pass an element to another core.
  constexpr double kFetchCost = 8;
  constexpr double kExchangeCost = 32;
  const auto weights = static_cast<double>(depth_ * columns_);
  const std::int64_t panels = all_panels().end;
  // Few rows are bound by reading the weights, and take as long as a whole tile.
  threads = threads_to_multiply(weights * static_cast<double>(std::max(rows, routines_->tile_rows)), threads);

  std::int64_t down = 1;
  std::int64_t across = 1;
  double least = std::numeric_limits<double>::max();
  for (std::int64_t row_parts = 1; row_parts <= std::min<std::int64_t>(threads, rows); ++row_parts) {
    const std::int64_t panel_parts = std::min(threads / row_parts, panels);
    const auto own_weights = static_cast<double>(depth_ * std::min(columns_, ceil_div(panels, panel_parts) * width_));
    const double cost =
        own_weights * (static_cast<double>(ceil_div(rows, row_parts)) + kFetchCost) +
        (panel_parts == 1 ? 0
                          : kExchangeCost * static_cast<double>(ceil_div(left_size + rows * columns_, 2 * row_parts)));
    if (cost >= least) continue;
    least = cost;
    down = row_parts;
    across = panel_parts;
  }
  std::vector<Share> shares;
  for (std::int64_t y = 0; y < down; ++y) {
    for (std::int64_t x = 0; x < across; ++x)
      shares.push_back({{rows * y / down, rows * (y + 1) / down}, {panels * x / across, panels * (x + 1) / across}});
  }
  return shares;
}

std::int64_t Multiplier::packed_size() const { return depth_ * whole_vectors(columns_); }

void Multiplier::pack_panel(const Matrix& right, std::int64_t first, std::int64_t depth, std::int64_t columns,
                            float* panel) const {
  const auto from_row = [&](std::int64_t row) {
    return Matrix{right.data + row * right.row_stride, right.row_stride, right.column_stride};
  };
  if (in_pairs())
    routines_->pack_pairs(from_row(2 * first), std::min(2 * depth, unrounded_.depth - 2 * first), columns, panel);
  else
    routines_->pack(from_row(first), depth, columns, panel);
}

void Multiplier::pack(const Matrix& right, float* packed, int threads) const {
  parallel_ranges(all_panels().end, threads_for(packed_size(), threads),
                  [&](std::int64_t begin, std::int64_t end, int) {
                    for (std::int64_t column = begin * width_; column < end * width_; column += width_) {
                      pack_panel({right.data + column * right.column_stride, right.row_stride, right.column_stride}, 0,
                                 depth_, std::min(width_, columns_ - column), packed + column * depth_);
                    }
                  });
}

void Multiplier::unpack(const float* packed, float* right, std::int64_t row_stride, std::int64_t column_stride) const {
  for (std::int64_t first = 0; first < columns_; first += width_) {
    const std::int64_t count = std::min(width_, columns_ - first);
    for (std::int64_t row = 0; row < depth_; ++row, packed += whole_vectors(count)) {
      for (std::int64_t i = 0; i < count; ++i) right[row * row_stride + (first + i) * column_stride] = packed[i];
    }
  }
}

bool Multiplier::reads_in_place(const Matrix& right, std::int64_t rows, std::int64_t columns) const {
  // Rows that are far apart crowd into few sets of the cache, which matters only if they are read often.
  return !in_pairs() && right.column_stride == 1 && columns % routines_->lanes == 0 &&
         (rows <= 2 * routines_->tile_rows || blocks_[0].depth * right.row_stride <= 2 * most_panel_size());
}

std::int64_t Multiplier::most_block_rows(bool is_packed, std::int64_t panels) const {
  if (is_packed && panels * width_ * depth_ <= most_panel_size()) return kShortBlockRows;
  return is_packed || in_pairs() ? kLongBlockRows : kRepackingBlockRows;
}

std::size_t Multiplier::scratch_bytes(std::int64_t rows) const {
  return in_pairs() ? aligned(std::min(rows, kLongBlockRows) * depth_ * sizeof(float)) : 0;
}

std::size_t Multiplier::scratch_bytes(const Matrix& right, std::int64_t rows) const {
  return scratch_bytes(rows) +
         (reads_in_place(right, rows, columns_) ? 0 : aligned(blocks_[0].depth * width_ * sizeof(float)));
}

bool Multiplier::is_one_plain_row(const Factors& factors, Band rows) const {
  return rows.end == 1 && factors.packed != nullptr && !factors.accumulates && !in_pairs() && writes_once() &&
         layout_.step == 1 && blocks_[0].runs.size() == 1 && width_ == routines_->most_vectors * routines_->lanes;
}

void Multiplier::run(Factors factors, Share share, std::byte* scratch) const {
  if (is_one_plain_row(factors, share.rows)) {
    const Band whole{share.panels.begin, std::min(share.panels.end, columns_ / width_)};
    share.panels.begin = whole.end;
    routines_->multiply_one_row(factors.left + factors.left_offset + blocks_[0].runs[0].offset, depth_, factors.packed,
                                whole, factors.finish, factors.out);

    if (share.panels.size() == 0) return;
  }
  const std::int64_t block_rows =
      rounded_up(even_part(share.rows.size(), most_block_rows(factors.packed != nullptr, share.panels.size())),
                 routines_->tile_rows);
  PanelProduct given{
      .left = factors.left, .left_offset = factors.left_offset, .layout = unrounded_.layout, .runs = unrounded_.runs};
  auto* const rounded = reinterpret_cast<float*>(std::exchange(scratch, scratch + scratch_bytes(share.rows.size())));
  for (std::int64_t row = share.rows.begin; row < share.rows.end; row += block_rows) {
    const Band rows{row, std::min(row + block_rows, share.rows.end)};
    if (in_pairs()) {
      given.rows = rows;
      routines_->round_rows(given, depth_, rounded);
      factors.left = rounded;
      factors.left_offset = -row * depth_;
    }
    for (std::int64_t panel = share.panels.begin; panel < share.panels.end; ++panel) {
      for (const DepthBlock& block : blocks_)
        run_block(factors, rows, panel, block, panel + 1 == share.panels.end && &block == &blocks_.back(), scratch);
    }
  }
}

void Multiplier::run_block(const Factors& factors, Band rows, std::int64_t panel, const DepthBlock& block, bool is_last,
                           std::byte* scratch) const {
  const std::int64_t column = panel * width_;
  const std::int64_t columns = std::min(width_, columns_ - column);
  std::int64_t stride = whole_vectors(columns);
  const float* weights = nullptr;
  std::size_t ahead = 0;
  if (factors.packed != nullptr) {
    weights = factors.packed + column * depth_ + block.first * stride;
    ahead = is_last ? 0 : block.depth * stride;
  } else {
    const auto [data, row_stride, column_stride] = factors.right;
    if (reads_in_place(factors.right, rows.size(), columns)) {
      weights = data + block.first * row_stride + column;
      stride = row_stride;
    } else {
      pack_panel({data + column * column_stride, row_stride, column_stride}, block.first, block.depth, columns,
                 reinterpret_cast<float*>(scratch));
      weights = reinterpret_cast<float*>(scratch);
    }
  }
  const bool finishes = &block == &blocks_.back();
  routines_->multiply({
      .left = factors.left,
      .left_offset = factors.left_offset,
      .layout = layout_,
      .rows = rows,
      .runs = block.runs,
      .panel = weights,
      .panel_stride = stride,
      .columns = columns,
      .ahead = {weights + ahead, ahead},
      .out = factors.out + rows.begin * factors.out_stride + column,
      .out_stride = factors.out_stride,
      .accumulates = factors.accumulates || block.first > 0,
      .finish = finishes ? factors.finish.from(column, rows.begin * factors.residual_stride + column) : Finish(),
      .residual_stride = factors.residual_stride,
      .in_pairs = in_pairs(),
  });
}

}  // namespace tfcpp::kernels
