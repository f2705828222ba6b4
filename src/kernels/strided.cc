#include "kernels/strided.h"

#include <numeric>

#include "kernels/transpose.h"
#include "kernels/with_element.h"

namespace tfcpp::kernels {

Dims dense_strides(const Shape& shape) {
  Dims strides(shape.rank(), 1);
  for (int axis = shape.rank() - 1; axis > 0; --axis) strides[axis - 1] = strides[axis] * shape[axis];
  return strides;
}

StridedView::StridedView(const Dims& dims, const Dims& strides, std::int64_t offset) : offset_(offset) {
  for (std::size_t axis = 0; axis < dims.size(); ++axis) {
    if (dims[axis] == 1) continue;
    if (!dims_.empty() && strides_.back() == dims[axis] * strides[axis]) {
      dims_.back() *= dims[axis];
      strides_.back() = strides[axis];
    } else {
      dims_.push_back(dims[axis]);
      strides_.push_back(strides[axis]);
    }
  }
  if (dims_.empty()) dims_ = strides_ = {1};
}

StridedView StridedView::broadcast(const Shape& from, const Shape& to) {
  Dims strides(to.rank() - from.rank(), 0);
  const Dims dense = dense_strides(from);
  for (int axis = 0; axis < from.rank(); ++axis) strides.push_back(from[axis] == 1 ? 0 : dense[axis]);
  return {to.dims(), strides};
}

std::int64_t StridedView::size() const {
  return std::reduce(dims_.begin(), dims_.end(), std::int64_t{1}, std::multiplies());
}

template <class T>
void StridedView::read_as(const T* source, std::int64_t first, std::int64_t count, T* out) const {
  const std::size_t last = dims_.size() - 1;
  Dims position(dims_.size(), 0);
  std::int64_t at = offset_;
  for (std::size_t axis = dims_.size(); first > 0 && axis-- > 0; first /= dims_[axis]) {
    position[axis] = first % dims_[axis];
    at += position[axis] * strides_[axis];
  }
  const std::int64_t stride = strides_[last];
  while (count > 0) {
    const std::int64_t run = std::min(count, dims_[last] - position[last]);
    if (stride == 1)
      std::copy_n(source + at, run, out);
    else if (stride == -1)
      std::reverse_copy(source + at - run + 1, source + at + 1, out);
    else if (stride == 0)
      std::fill_n(out, run, source[at]);
    else
      for (std::int64_t i = 0; i < run; ++i) out[i] = source[at + i * stride];
    out += run;
    count -= run;
    position[last] += run;
    at += run * stride;
    for (std::size_t axis = last; axis > 0 && position[axis] == dims_[axis]; --axis) {
      at += strides_[axis - 1] - dims_[axis] * strides_[axis];
      position[axis] = 0;
      ++position[axis - 1];
    }
  }
}

std::optional<StridedView> StridedView::as_pixels() const {
  constexpr std::int64_t kChannels = 3;
  if (dims_.back() != kChannels || strides_.back() != 1 || offset_ % kChannels != 0) return std::nullopt;
  Dims strides(strides_.begin(), strides_.end() - 1);
  for (std::int64_t& stride : strides) {
    if (stride % kChannels != 0) return std::nullopt;
    stride /= kChannels;
  }
  return StridedView({dims_.begin(), dims_.end() - 1}, strides, offset_ / kChannels);
}

std::optional<std::int64_t> StridedView::as_block() const {
  return strides_ == Dims{1} ? std::optional(offset_) : std::nullopt;
}

void StridedView::read_lines(const void* source, std::size_t element_size, Band lines, void* out) const {
  constexpr std::int64_t kSide = 32;
  const std::int64_t length = dims_.back();
  const std::int64_t stride = strides_.back();
  for (std::int64_t first = lines.begin; first < lines.end; first += kSide) {
    const std::int64_t count = std::min(kSide, lines.end - first);
    std::array<std::int64_t, kSide> starts;
    for (std::int64_t i = 0; i < count; ++i) {
      starts[i] = offset_;
      std::int64_t rest = first + i;
      for (std::size_t axis = dims_.size() - 1; axis-- > 0; rest /= dims_[axis])
        starts[i] += rest % dims_[axis] * strides_[axis];
    }
    const auto are_adjacent = [&](std::int64_t i) {
      return starts[i + 1] == starts[i] + 1 && starts[i + 2] == starts[i] + 2 && starts[i + 3] == starts[i] + 3;
    };
    with_element(element_size, [&]<class T>(T) {
      for (std::int64_t column = 0; column < length; column += kSide) {
        const std::int64_t width = std::min(kSide, length - column);
        std::int64_t i = 0;
        for (; sizeof(T) == sizeof(float) && width % 4 == 0 && i + 4 <= count && are_adjacent(i); i += 4) {
          const float* from = static_cast<const float*>(source) + starts[i] + column * stride;
          float* to = static_cast<float*>(out) + (first + i) * length + column;
          for (std::int64_t j = 0; j < width; j += 4) transpose_4_by_4(from + j * stride, stride, to + j, length);
        }
        for (; i < count; ++i) {
          const T* from = static_cast<const T*>(source) + starts[i] + column * stride;
          T* to = static_cast<T*>(out) + (first + i) * length + column;
          for (std::int64_t j = 0; j < width; ++j) to[j] = from[j * stride];
        }
      }
    });
  }
}

void StridedView::read(const void* source, std::size_t element_size, std::int64_t first, std::int64_t count,
                       void* out) const {
  with_element(element_size,
               [&]<class T>(T) { this->read_as(static_cast<const T*>(source), first, count, static_cast<T*>(out)); });
}

void repeat(const void* element, std::size_t element_size, std::int64_t count, void* out) {
  with_element(element_size,
               [&]<class T>(T) { std::fill_n(static_cast<T*>(out), count, *static_cast<const T*>(element)); });
}

}  // namespace tfcpp::kernels
