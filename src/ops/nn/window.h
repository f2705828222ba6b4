#pragma once

#include <functional>

#include "ops/lengths.h"
#include "tfcpp/ops/nn.h"

/// What the ops that slide a window share.
namespace tfcpp::nn {

using Ints = std::vector<std::int64_t>;

inline bool has_channels_first(DataFormat format) { return format >= DataFormat::ncw; }

/// Translates between the caller's axes and the ops'. On a CPU those take only channels last, one batch axis, and two
/// or three spatial axes, so a single axis gets a height of 1.
class Layout {
 public:
  Layout(int spatial_rank, DataFormat format);

  /// The number of spatial axes that the op sees.
  int op_rank() const { return std::max(rank_, 2); }
  /// A number for each of the op's axes. `what` names the argument in an error.
  Ints window(const Extents& extents, std::string_view what) const;
  /// The amounts before and after each of the op's axes, if they are given.
  Ints amounts(const WindowPadding& padding) const;
  Tensor filters(const Tensor& given) const;
  /// Puts items for the caller's axes in the op's order.
  template <class T>
  std::vector<T> arranged(std::vector<T> items, const T& for_new_axis) const {
    if (channels_first_) std::rotate(items.begin() + 1, items.begin() + 2, items.end());
    if (rank_ == 1) items.insert(items.begin() + 1, for_new_axis);
    return items;
  }

  /// Calls `op` with the input in the op's layout and the name to give its result, and converts that back.
  Tensor apply(const Tensor& input, const std::string& name,
               const std::function<Tensor(const Tensor&, const std::string&)>& op) const;

 private:
  int rank_;
  bool channels_first_;
};

/// The attributes of a sliding window, in the op's layout.
struct Window {
  Window(const Layout& layout, const Extents& stride, const WindowPadding& pad, const Extents& dilation = 1);

  bool is_dilated() const;

  Ints strides;
  Ints dilations;
  std::string padding;
  Ints amounts;
};

/// A dilated window is a plain one on interleaved blocks of the input, which go to the batch axis. That serves the ops
/// whose kernels have no dilations.
class Blocks {
 public:
  /// `input` is the shape in the op's layout. `size` is the window's along each spatial axis.
  Blocks(const Window& window, const Lengths& input, const Lengths& size);

  /// The window to slide over the blocks.
  const Window& window() const { return plain_; }
  /// The shape of `split_input`.
  const Lengths& input_shape() const { return input_shape_; }
  Tensor split_input(const Tensor& x) const;
  Tensor join_output(const Tensor& y) const;
  // The adjoints of those two.
  Tensor split_output(const Tensor& y) const;
  Tensor join_input(const Tensor& x) const;

 private:
  Window plain_;
  Ints strides_;
  Tensor block_shape_;
  Tensor paddings_;
  Tensor crops_;
  Lengths input_shape_;
};

}  // namespace tfcpp::nn
