#include "core/drawing/layout.h"

#include <algorithm>
#include <limits>
#include <optional>
#include <ranges>
#include <utility>

namespace tfcpp::drawing {
namespace {

constexpr double kRowGap = 40;
constexpr double kColumnGap = 24;
constexpr int kOrderingSweeps = 4;
constexpr int kBalancingSweeps = 40;
/// How much harder than other links a long one pulls itself straight.
constexpr double kLaneStiffness = 8;

/// A box, or the place where the links from one box pass through a row.
struct Slot {
  Rectangle area{};
  std::size_t row = 0;
  bool is_lane = false;
  std::vector<std::size_t> above{};
  std::vector<std::size_t> below{};
};

class Layout {
 public:
  Layout(const std::vector<Rectangle>& boxes, const std::vector<Link>& links) : lanes_(boxes.size()) {
    slots_.reserve(boxes.size());
    for (const Rectangle& box : boxes) slots_.push_back({box});
    assign_rows(links);
    for (const Link& link : links) connect(link);
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      rows_.resize(std::max(rows_.size(), slots_[i].row + 1));
      rows_[slots_[i].row].push_back(i);
    }
    reduce_crossings();
    for (int sweep = 0; sweep < kBalancingSweeps; ++sweep) {
      for (const auto& row : rows_) balance(row);
      for (const auto& row : rows_ | std::views::reverse) balance(row);
    }
    straighten();
  }

  Placement finish(const std::vector<Link>& links) {
    Placement placement;
    double left = std::numeric_limits<double>::infinity();
    for (const Slot& slot : slots_) left = std::min(left, slot.area.center.x - slot.area.width / 2);
    for (const auto& row : rows_) {
      const double top = row_heights_.empty() ? 0 : placement.height + kRowGap;
      double& height = row_heights_.emplace_back();
      for (const std::size_t i : row) height = std::max(height, slots_[i].area.height);
      for (const std::size_t i : row) {
        Rectangle& area = slots_[i].area;
        area.center = {area.center.x - left, top + height / 2};
        placement.width = std::max(placement.width, area.center.x + area.width / 2);
      }
      placement.height = top + height;
    }
    for (std::size_t i = 0; i < lanes_.size(); ++i) placement.boxes.push_back(slots_[i].area);
    for (const Link& link : links) placement.routes.push_back(route(link));
    return placement;
  }

 private:
  /// A box goes just below its lowest source. One without sources goes just above its highest target.
  void assign_rows(std::vector<Link> links) {
    std::ranges::sort(links);
    for (const auto [from, to] : links) slots_[to].row = std::max(slots_[to].row, slots_[from].row + 1);
    std::vector<std::size_t> highest_target(slots_.size());
    for (const auto [from, to] : links) {
      if (highest_target[from] == 0 || slots_[to].row < highest_target[from]) highest_target[from] = slots_[to].row;
    }
    for (std::size_t i = 0; i < slots_.size(); ++i) {
      if (slots_[i].row == 0 && highest_target[i] > 0) slots_[i].row = highest_target[i] - 1;
    }
  }

  void join(std::size_t upper, std::size_t lower) {
    slots_[upper].below.push_back(lower);
    slots_[lower].above.push_back(upper);
  }

  std::size_t rows_crossed(const Link& link) const { return slots_[link.to].row - slots_[link.from].row - 1; }

  /// The slot from which a link enters its target.
  std::size_t last_slot(const Link& link) const {
    return rows_crossed(link) == 0 ? link.from : lanes_[link.from][rows_crossed(link) - 1];
  }

  /// The links from one box share a lane, and each leaves it above its target.
  void connect(const Link& link) {
    std::vector<std::size_t>& lane = lanes_[link.from];
    while (lane.size() < rows_crossed(link)) {
      const std::size_t previous = lane.empty() ? link.from : lane.back();
      lane.push_back(slots_.size());
      slots_.push_back({.row = slots_[previous].row + 1, .is_lane = true});
      join(previous, lane.back());
    }
    join(last_slot(link), link.to);
  }

  double& x_of(std::size_t slot) { return slots_[slot].area.center.x; }

  /// Sorts each row by the mean rank of its neighbours, downwards and upwards in turn.
  void reduce_crossings() {
    const auto sort_row = [&](std::vector<std::size_t>& row, std::vector<std::size_t> Slot::* side) {
      for (const std::size_t i : row) {
        const auto& neighbours = slots_[i].*side;
        if (!neighbours.empty()) x_of(i) = 0;
        for (const std::size_t other : neighbours) x_of(i) += x_of(other) / static_cast<double>(neighbours.size());
      }
      std::ranges::stable_sort(row, {}, [&](std::size_t i) { return x_of(i); });
      double rank = -static_cast<double>(row.size()) / 2;
      for (const std::size_t i : row) x_of(i) = ++rank;
    };
    for (int sweep = 0; sweep < kOrderingSweeps; ++sweep) {
      for (auto& row : rows_ | std::views::reverse) sort_row(row, &Slot::below);
      for (auto& row : rows_) sort_row(row, &Slot::above);
    }
  }

  /// Slots that touch and so move together.
  struct Block {
    double weight = 0;
    double moment = 0;
    std::size_t count = 1;
    double position() const { return moment / weight; }
  };

  /// Where a slot's neighbours would have it, less `offset`.
  Block pull_on(std::size_t i, double offset) {
    constexpr double kInertia = 1e-3;
    Block block{kInertia, kInertia * (x_of(i) - offset)};
    for (const auto* neighbours : {&slots_[i].above, &slots_[i].below}) {
      for (const std::size_t other : *neighbours) {
        const double weight = slots_[i].is_lane == slots_[other].is_lane ? kLaneStiffness : 1;
        block.weight += weight;
        block.moment += weight * (x_of(other) - offset);
      }
    }
    return block;
  }

  /// Moves a row's slots as near to their neighbours as order and spacing allow: least squares, by pooling adjacent
  /// violators.
  void balance(const std::vector<std::size_t>& row) {
    std::vector<double> offsets;
    std::vector<Block> blocks;
    double edge = 0;
    for (const std::size_t i : row) {
      offsets.push_back(edge + slots_[i].area.width / 2);
      edge += slots_[i].area.width + kColumnGap;
      Block block = pull_on(i, offsets.back());
      for (; !blocks.empty() && blocks.back().position() > block.position(); blocks.pop_back()) {
        const Block& left = blocks.back();
        block = {left.weight + block.weight, left.moment + block.moment, left.count + block.count};
      }
      blocks.push_back(block);
    }
    std::size_t next = 0;
    for (const Block& block : blocks) {
      for (const std::size_t end = next + block.count; next < end; ++next)
        x_of(row[next]) = block.position() + offsets[next];
    }
  }

  /// The one box among a box's neighbours, or the one lane among a lane's.
  std::optional<std::size_t> only_like(std::size_t i, const std::vector<std::size_t>& neighbours) const {
    const auto is_like = [&](std::size_t other) { return slots_[other].is_lane == slots_[i].is_lane; };
    if (std::ranges::count_if(neighbours, is_like) != 1) return std::nullopt;
    return *std::ranges::find_if(neighbours, is_like);
  }

  /// For each slot, the top of the unbranched run that it is in. Runs do not cross.
  std::vector<std::size_t> find_columns() {
    std::vector<std::size_t> columns(slots_.size());
    for (const auto& row : rows_) {
      double taken = -std::numeric_limits<double>::infinity();
      for (const std::size_t i : row) {
        const auto upper = only_like(i, slots_[i].above);
        const bool continues = upper && only_like(*upper, slots_[*upper].below) && x_of(*upper) > taken;
        columns[i] = continues ? columns[*upper] : i;
        if (continues) taken = x_of(*upper);
      }
    }
    return columns;
  }

  /// Puts each run on one vertical line. Overlaps are undone once to the right and once to the left, and then averaged.
  void straighten() {
    const std::vector<std::size_t> columns = find_columns();
    std::vector<double> rightward(slots_.size());
    std::vector<double> counts(slots_.size());
    for (std::size_t i = 0; i < slots_.size(); ++i)
      rightward[columns[i]] += (x_of(i) - rightward[columns[i]]) / ++counts[columns[i]];
    std::vector<double> leftward = rightward;
    for (bool moved = true; std::exchange(moved, false);) {
      for (const auto& row : rows_) {
        for (std::size_t k = 1; k < row.size(); ++k) {
          const auto [a, b] = std::pair(columns[row[k - 1]], columns[row[k]]);
          const double distance = (slots_[row[k - 1]].area.width + slots_[row[k]].area.width) / 2 + kColumnGap;
          moved = moved || rightward[b] < rightward[a] + distance || leftward[a] > leftward[b] - distance;
          rightward[b] = std::max(rightward[b], rightward[a] + distance);
          leftward[a] = std::min(leftward[a], leftward[b] - distance);
        }
      }
    }
    for (std::size_t i = 0; i < slots_.size(); ++i) x_of(i) = (rightward[columns[i]] + leftward[columns[i]]) / 2;
  }

  /// Links that enter one box fan out from its middle, in the order in which they come.
  double entry_x(const Link& link) {
    const Slot& target = slots_[link.to];
    const double middle = target.area.center.x;
    const double x = x_of(last_slot(link));
    if (x == middle || target.above.size() == 1) return middle;
    const auto place = std::ranges::count_if(target.above, [&](std::size_t i) {
      return x < middle ? x <= x_of(i) && x_of(i) < middle : middle < x_of(i) && x_of(i) <= x;
    });
    const double spacing = std::min(kColumnGap, target.area.width / 2 / static_cast<double>(target.above.size() + 1));
    return middle + (x < middle ? -spacing : spacing) * static_cast<double>(place);
  }

  std::vector<Point> route(const Link& link) {
    const Slot& from = slots_[link.from];
    const Slot& to = slots_[link.to];
    std::vector<Point> points;
    const auto descend = [&](const Slot& slot, double x, double start, double end) {
      points.push_back({x, slot.area.center.y + start / 2});
      if (end != start) points.push_back({x, slot.area.center.y + end / 2});
    };
    descend(from, from.area.center.x, from.area.height, row_heights_[from.row]);
    for (const std::size_t i : lanes_[link.from] | std::views::take(rows_crossed(link)))
      descend(slots_[i], x_of(i), -row_heights_[slots_[i].row], row_heights_[slots_[i].row]);
    descend(to, entry_x(link), -row_heights_[to.row], -to.area.height);
    return points;
  }

  std::vector<Slot> slots_;                      // The boxes, and then the lanes' slots.
  std::vector<std::vector<std::size_t>> lanes_;  // For each box, its slots in the rows below it.
  std::vector<std::vector<std::size_t>> rows_;
  std::vector<double> row_heights_;
};

}  // namespace

Placement place(const std::vector<Rectangle>& boxes, const std::vector<Link>& links) {
  return Layout(boxes, links).finish(links);
}

}  // namespace tfcpp::drawing
