#include "saving/slices.h"

#include <algorithm>
#include <bit>

namespace tfcpp::saving {
namespace {

/// A number whose bytes sort as it does: a one bit for each byte, then the number, most significant byte first.
std::string sortable(std::int64_t number) {
  auto bits = static_cast<std::uint64_t>(number);
  const unsigned size = std::bit_width(number < 0 ? ~bits : bits) / 7 + 1;
  if (size > sizeof bits) throw DataLossError("it is corrupt: a slice has the extent ", number);
  bits ^= ((std::uint64_t{1} << size) - 1) << (7 * size);
  std::string bytes;
  for (unsigned i = size; i-- > 0;) bytes += static_cast<char>(bits >> (8 * i));
  return bytes;
}

/// The element of `whole` at which row `row` of the slice starts.
std::int64_t row_start(std::int64_t row, const Shape& part, const proto::TensorSlice& slice, const Shape& whole) {
  std::int64_t position = row * part[-1];
  std::int64_t start = 0;
  std::int64_t stride = 1;
  for (int axis = whole.rank(); axis-- > 0;) {
    start += (slice.extent(axis).start() + position % part[axis]) * stride;
    position /= part[axis];
    stride *= whole[axis];
  }
  return start;
}

bool fits(const Tensor& part, const proto::TensorSlice& slice, const Tensor& whole) {
  if (part.dtype() != whole.dtype() || part.rank() != whole.rank() || slice.extent_size() != whole.rank()) return false;
  for (int axis = 0; axis < whole.rank(); ++axis) {
    const std::int64_t start = slice.extent(axis).start();
    if (start < 0 || start > whole.shape()[axis] - part.shape()[axis]) return false;
  }
  return true;
}

}  // namespace

std::string slice_key(const std::string& name, const proto::TensorSlice& slice) {
  std::string key = '\0' + name + '\0' + '\1';
  key += slice.extent().empty() ? std::string{'\0'} : std::string{'\1', static_cast<char>(slice.extent_size())};
  for (const auto& extent : slice.extent())
    key += sortable(extent.start()) + sortable(extent.has_length() ? extent.length() : -1);
  return key;
}

void place_slice(const Tensor& part, const proto::TensorSlice& slice, Tensor& whole) {
  if (!fits(part, slice, whole))
    throw DataLossError("it is corrupt: a slice of ", part.spec(), " lies outside ", whole.spec());
  if (part.size() == whole.size()) {
    whole = part;
    return;
  }
  const auto copy_rows = [&](auto from, auto to, std::size_t units_per_element) {
    const std::size_t length = part.shape()[-1] * units_per_element;
    for (std::int64_t row = 0; row * length < from.size(); ++row) {
      const std::int64_t start = row_start(row, part.shape(), slice, whole.shape());
      std::ranges::copy(from.subspan(row * length, length), to.subspan(start * units_per_element).begin());
    }
  };
  if (whole.dtype() == string)
    copy_rows(part.values<std::string>(), whole.mutable_values<std::string>(), 1);
  else
    copy_rows(part.bytes(), whole.mutable_bytes(), size_of(whole.dtype()));
}

}  // namespace tfcpp::saving
