#include "engine/tiled_op.h"

#include "engine/schedule.h"
#include "engine/step_timer.h"
#include "kernels/thread_pool.h"

namespace tfcpp::engine {
namespace {

using kernels::aligned;
using kernels::Frame;

/// An output that is the sum over all tiles.
struct Total {
  std::size_t output;
  std::int64_t count;
  std::size_t element_size;
  kernels::Loop add;
  std::size_t offset;  // In a lane's totals.
};

/// The body, planned for one number of rows.
struct Tile {
  Ir body;
  Schedule schedule;
  std::size_t first_packing;
};

/// Each thread is a lane, which takes consecutive tiles. Its scratch memory holds the body's arena, then its running
/// totals, then one tile's share of them. Lane 0 keeps its totals in the outputs.
struct TiledKernel {
  std::int64_t rows = 0;
  std::int64_t tile_rows = 0;
  int lanes = 1;
  std::vector<Tile> tiles;                   // A full one, and the shorter last one if there is one.
  std::vector<std::size_t> input_row_bytes;  // 0 for what is not cut into rows.
  std::vector<std::size_t> output_row_bytes;
  std::vector<Total> totals;
  std::size_t arena_bytes = 0;
  std::size_t totals_bytes = 0;

  std::size_t lane_bytes() const { return arena_bytes + 2 * totals_bytes; }

  std::byte* running_total(const Frame& frame, int lane, const Total& total) const {
    return lane == 0 ? frame.out<std::byte>(total.output)
                     : frame.scratch + lane * lane_bytes() + arena_bytes + total.offset;
  }

  void run_tile(const Frame& frame, int lane, std::int64_t row, bool first_in_lane) const {
    const auto& [body, schedule, first_packing] = row + tile_rows <= rows ? tiles.front() : tiles.back();
    std::byte* arena = frame.scratch + lane * lane_bytes();
    std::byte* shares = arena + arena_bytes + totals_bytes;
    SmallVector<std::byte*, 128> slots(schedule.slot_count, nullptr);
    slots[kArenaSlot] = arena;
    for (std::size_t i = 0; i < input_row_bytes.size(); ++i) {
      slots[schedule.input_slots[i]] = const_cast<std::byte*>(frame.in<std::byte>(i)) + row * input_row_bytes[i];
    }
    for (std::size_t i = 0; i < output_row_bytes.size(); ++i)
      slots[schedule.outputs[i].slot] = frame.out<std::byte>(i) + row * output_row_bytes[i];
    for (const Total& total : totals) {
      slots[schedule.outputs[total.output].slot] =
          first_in_lane ? running_total(frame, lane, total) : shares + total.offset;
    }
    for_each_step(body,
                  [&](std::size_t i) { schedule.steps[i].run_kernel(slots.data(), frame.packed + first_packing); });
    if (first_in_lane) return;
    for (const Total& total : totals) {
      std::byte* sum = running_total(frame, lane, total);
      total.add(sum, sum, shares + total.offset, nullptr, total.count);
    }
  }

  void add_lanes(const Frame& frame) const {
    const int parts =
        kernels::threads_for(static_cast<std::int64_t>(totals_bytes / sizeof(float)) * (lanes - 1), lanes);
    kernels::parallel_for(parts, [&](int part) {
      for (const Total& total : totals) {
        const std::int64_t begin = total.count * part / parts;
        const std::size_t offset = begin * total.element_size;
        std::byte* sum = running_total(frame, 0, total) + offset;
        for (int lane = 1; lane < lanes; ++lane)
          total.add(sum, sum, running_total(frame, lane, total) + offset, nullptr,
                    total.count * (part + 1) / parts - begin);
      }
    });
  }

  void operator()(const Frame& frame) const {
    kernels::parallel_ranges(kernels::ceil_div(rows, tile_rows), lanes,
                             [&](std::int64_t begin, std::int64_t end, int lane) {
                               for (std::int64_t tile = begin; tile < end; ++tile)
                                 run_tile(frame, lane, tile * tile_rows, tile == begin);
                             });
    add_lanes(frame);
  }
};

}  // namespace

kernels::Kernel TiledOp::build(const OpView& /*view*/, const Specs& outputs, int threads) const {
  kernels::Kernel kernel;
  TiledKernel tiled;
  tiled.rows = rows_;
  tiled.tile_rows = tile_rows_;
  tiled.lanes = static_cast<int>(std::min<std::int64_t>(threads, kernels::ceil_div(rows_, tile_rows_)));

  for (const std::int64_t count : {tile_rows_, rows_ % tile_rows_}) {
    if (count == 0) continue;
    const Ir body = body_for(count);
    const Schedule& schedule = tiled.tiles.emplace_back(body, make_schedule(body, 1), kernel.packings.size()).schedule;
    // What the body packs are whole inputs, which are packed once for all tiles.
    for (const Step& step : schedule.steps) {
      for (const kernels::Packing& packing : step.kernel.packings)
        kernel.packings.push_back(schedule.lifted(step, packing));
    }

    tiled.arena_bytes = std::max(tiled.arena_bytes, schedule.arena_bytes);
  }

  const auto row_bytes = [&](ValueId id) { return is_split_[id] ? body_.bytes(id) / rows_ : 0; };
  std::ranges::transform(body_.inputs, std::back_inserter(tiled.input_row_bytes), row_bytes);
  std::ranges::transform(body_.outputs, std::back_inserter(tiled.output_row_bytes), row_bytes);
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    if (is_split_[body_.outputs[i]]) continue;
    const auto& [shape, dtype] = outputs[i];
    tiled.totals.push_back(
        {i, shape.num_elements(), size_of(dtype), kernels::find_loop("AddV2", dtype, dtype), tiled.totals_bytes});
    tiled.totals_bytes += aligned(body_.bytes(body_.outputs[i]));
  }

  kernel.scratch_bytes = tiled.lanes * tiled.lane_bytes();
  kernel.run = std::move(tiled);
  return kernel;
}

}  // namespace tfcpp::engine
