// Lays a tensor's elements out in brackets and lines, as NumPy does.
#include <ostream>

#include "core/format_elements.h"
#include "tfcpp/core/tensor.h"

namespace tfcpp {
namespace {

// NumPy's defaults.
constexpr std::int64_t kSummaryThreshold = 1000;
constexpr std::int64_t kEdgeItems = 3;
constexpr std::size_t kLineWidth = 75;

constexpr std::int64_t kGap = -1;

class Printer {
 public:
  explicit Printer(const Tensor& tensor) : shape_(tensor.shape()) {
    std::vector<std::int64_t> positions;
    collect(0, 0, positions);
    texts_ = format_elements(tensor, positions);
  }

  std::string print(int axis = 0) {
    if (axis == shape_.rank()) return texts_[next_++];
    const std::string indent(axis + 1, ' ');
    const bool innermost = axis + 1 == shape_.rank();
    std::string text = "[";
    std::size_t column = indent.size();
    for (const std::int64_t index : shown(axis)) {
      const std::string item = index == kGap ? "..." : print(axis + 1);
      if (index != 0 && !innermost) {
        text += std::string(shape_.rank() - axis - 1, '\n') + indent;
      } else if (index != 0 && column + 1 + item.size() + shape_.rank() > kLineWidth) {
        text.erase(text.find_last_not_of(' ') + 1);
        text += '\n' + indent;
        column = indent.size();
      } else if (index != 0) {
        text += ' ';
        ++column;
      }
      text += item;
      column += item.size();
    }
    return text + ']';
  }

 private:
  /// The indices on `axis` that are printed, with `kGap` for those left out.
  std::vector<std::int64_t> shown(int axis) const {
    const std::int64_t size = shape_[axis];
    const bool summarise = shape_.num_elements() > kSummaryThreshold && size > 2 * kEdgeItems;
    std::vector<std::int64_t> indices;
    for (std::int64_t i = 0; i < size; ++i) {
      if (summarise && i == kEdgeItems) {
        indices.push_back(kGap);
        i = size - kEdgeItems;
      }
      indices.push_back(i);
    }
    return indices;
  }

  void collect(int axis, std::int64_t position, std::vector<std::int64_t>& positions) const {
    if (axis == shape_.rank()) {
      positions.push_back(position);
      return;
    }
    for (const std::int64_t index : shown(axis)) {
      if (index != kGap) collect(axis + 1, position * shape_[axis] + index, positions);
    }
  }

  Shape shape_;
  std::vector<std::string> texts_;
  std::size_t next_ = 0;
};

}  // namespace

std::string to_string(const Tensor& tensor) {
  if (!tensor.defined()) return "None";
  if (tensor.is_symbolic()) return "<symbolic " + tensor.name() + '>';
  const DType dtype = tensor.dtype();
  const bool has_no_cpp_type =
      dtype == resource || dtype == variant || (dtype >= float8_e5m2 && dtype <= float8_e5m2fnuz);
  if (has_no_cpp_type) return detail::concat('<', dtype, '>');
  return tensor.size() == 0 ? "[]" : Printer(tensor).print();
}

std::ostream& operator<<(std::ostream& out, const Tensor& tensor) {
  const std::string values = to_string(tensor);
  if (!tensor.defined()) return out << values;
  const bool several_lines = values.find('\n') != std::string::npos;
  return out << "tf.Tensor(" << (several_lines ? "\n" : "") << values << ", shape=" << tensor.shape()
             << ", dtype=" << tensor.dtype() << ')';
}

}  // namespace tfcpp
