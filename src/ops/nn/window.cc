#include "ops/nn/window.h"

namespace tfcpp::nn {

Layout::Layout(int spatial_rank, DataFormat format) : rank_(spatial_rank), channels_first_(has_channels_first(format)) {
  if (rank_ < 1 || rank_ > 3) throw InvalidArgumentError("Expected one, two or three spatial axes, got ", rank_);
}

Ints Layout::window(const Extents& extents, std::string_view what) const {
  if (std::ssize(extents.list()) == rank_ + 2) return arranged<std::int64_t>(extents.expand(rank_ + 2, what), 1);
  Ints full(op_rank() + 2, 1);
  std::ranges::copy(extents.expand(rank_, what), full.end() - 1 - rank_);
  return full;
}

Ints Layout::amounts(const WindowPadding& padding) const {
  if (padding.mode()) return {};
  if (std::ssize(padding.amounts()) != rank_ + 2)
    throw InvalidArgumentError("Expected padding for each of ", rank_ + 2, " axes, got ", padding.amounts().size());
  Ints flat;
  for (const auto& pair : arranged(padding.amounts(), {0, 0})) flat.insert(flat.end(), pair.begin(), pair.end());
  if (std::ranges::min(flat) < 0 || std::max({flat[0], flat[1], flat.end()[-2], flat.back()}) > 0)
    throw InvalidArgumentError("Expected padding that is not negative, and none on the batch or the channels");
  return flat;
}

Tensor Layout::filters(const Tensor& given) const { return rank_ == 1 ? expand_dims(given, 0) : given; }

Tensor Layout::apply(const Tensor& input, const std::string& name,
                     const std::function<Tensor(const Tensor&, const std::string&)>& op) const {
  const int rank = rank_ + 2;
  if (rank_ > 1 && !channels_first_ && input.rank() <= rank) return op(input, name);
  Tensor x = input.shape().has_rank() ? input : ensure_shape(input, Dims(rank, -1));
  if (x.rank() < rank)
    throw InvalidArgumentError("Expected a batch, channels and ", rank_, " spatial axes, got shape ", x.shape());

  Lengths batch;
  if (x.rank() > rank) {
    for (int axis = 0; axis <= x.rank() - rank; ++axis) batch.push_back(length_of(x, axis));
    x = reshape_axes(x, 0, static_cast<int>(batch.size()), {product(batch)});
  }
  if (channels_first_) x = move_axis(x, 1, -1);
  x = rank_ == 1 ? squeeze(op(expand_dims(x, 1), ""), {.axis = 1}) : op(x, "");
  if (channels_first_) x = move_axis(x, -1, 1);
  return named(batch.empty() ? x : reshape_axes(x, 0, 1, batch), name);
}

Window::Window(const Layout& layout, const Extents& stride, const WindowPadding& pad, const Extents& dilation)
    : strides(layout.window(stride, "strides")),
      dilations(layout.window(dilation, "dilations")),
      padding(pad.mode() ? pad.mode()->name() : "EXPLICIT"),
      amounts(layout.amounts(pad)) {}

bool Window::is_dilated() const { return std::ranges::max(dilations) > 1; }

Blocks::Blocks(const Window& window, const Lengths& input, const Lengths& size)
    : plain_(window), strides_(window.strides), input_shape_(input) {
  if (std::max({strides_.front(), strides_.back(), window.dilations.front(), window.dilations.back()}) > 1)
    throw InvalidArgumentError("Expected strides and dilations of 1 on the batch and the channels");
  plain_.strides = plain_.dilations = Ints(strides_.size(), 1);
  plain_.padding = "VALID";
  plain_.amounts.clear();

  Lengths paddings;
  Lengths crops;
  for (std::size_t axis = 1; axis <= size.size(); ++axis) {
    const std::int64_t dilation = window.dilations[axis];
    Length before = window.amounts.empty() ? 0 : window.amounts[2 * axis];
    Length after = window.amounts.empty() ? 0 : window.amounts[2 * axis + 1];
    if (window.padding == "SAME") {
      const Length last_start = (divide_up(input[axis], strides_[axis]) - 1) * strides_[axis];
      const Length total = max(last_start + (size[axis - 1] - 1) * dilation + 1 - input[axis], 0);
      before = total / 2;
      after = total - before;
    }
    const Length padded = input[axis] + before + after;
    input_shape_[axis] = divide_up(padded, dilation);
    input_shape_[0] = input_shape_[0] * dilation;
    const Length extra = input_shape_[axis] * dilation - padded;
    paddings.insert(paddings.end(), {before, after + extra});
    crops.insert(crops.end(), {0, extra});
  }
  block_shape_ = index_vector(std::span(window.dilations).subspan(1, size.size()));
  paddings_ = reshape(pack_lengths(paddings), {-1, 2});
  crops_ = reshape(pack_lengths(crops), {-1, 2});
}

Tensor Blocks::split_input(const Tensor& x) const { return space_to_batch(x, block_shape_, paddings_); }
Tensor Blocks::join_input(const Tensor& x) const { return batch_to_space(x, block_shape_, paddings_); }

Tensor Blocks::join_output(const Tensor& y) const {
  Tensor joined = batch_to_space(y, block_shape_, crops_);
  if (std::ranges::max(strides_) == 1) return joined;
  std::vector<Index> steps(strides_.size(), all);
  for (std::size_t axis = 0; axis < steps.size(); ++axis) steps[axis].step = strides_[axis];
  return joined.subscript(steps);
}

Tensor Blocks::split_output(const Tensor& y) const {
  if (std::ranges::max(strides_) > 1)
    throw InvalidArgumentError("A transposed convolution takes strides or dilations above 1, but not both");
  return space_to_batch(y, block_shape_, crops_);
}

}  // namespace tfcpp::nn
