// TensorFlow's TensorList ops. A call that is out of the ordinary is left to libtensorflow.
#include "core/schema.h"
#include "engine/decline.h"
#include "engine/eager.h"
#include "engine/object_ops.h"
#include "engine/ops/shape_rules.h"
#include "engine/tensor_list.h"

namespace tfcpp::engine {
namespace {

using Result = std::optional<Tensors>;

// Only libtensorflow judges whether a longer list fits in memory.
constexpr std::int64_t kMaxLength = 1 << 24;

const Tensor& input(const OpView& view, std::size_t index) { return *view.inputs[index].value; }

TensorList list_input(const OpView& view) {
  const TensorList* list = TensorList::of(input(view, 0));
  const AttrValue* dtype = view.attrs.find("element_dtype");
  require(list != nullptr && (dtype == nullptr || dtype->get<DType>() == list->dtype));
  return *list;
}

std::int64_t int_input(const OpView& view, std::size_t index, std::int64_t least = 0) {
  require(view.shape(index).rank() == 0 && scalar_int(view, index) >= least && scalar_int(view, index) <= kMaxLength);
  return scalar_int(view, index).value();
}

Shape shape_input(const OpView& view, std::size_t index) {
  const auto shape = element_shape(view, index);
  require(shape.has_value());
  return shape.value();
}

Dims index_inputs(const OpView& view, std::size_t index) {
  require(view.shape(index).rank() == 1);
  return view.ints(index).value();
}

Tensor get(const TensorList& list, std::int64_t index, const Shape& shape) {
  require(index >= 0 && index < list.length);
  Tensor item = list.at(index, shape);
  require(item.defined());
  return item;
}

void set(TensorList& list, std::int64_t index, const Tensor& item, bool may_grow) {
  require(index >= 0 && index <= kMaxLength && (may_grow || index < list.length) &&
          list.element_shape.is_compatible_with(item.shape()));
  list.items = list.items.with(index, item);
  list.length = std::max(list.length, index + 1);
}

void truncate(TensorList& list, std::int64_t length) {
  for (; list.length > length; --list.length) {
    list.items = list.items.with(list.length - 1, {});
    list.zero_like = list.zero_like.with(list.length - 1, {});
  }
}

Dims up_to(std::int64_t count) {
  Dims indices(count, 0);
  std::iota(indices.begin(), indices.end(), 0);
  return indices;
}

Tensor scatter_rows(TensorList list, const Tensor& rows, const Dims& indices) {
  require(is_plain(rows.dtype()) && rows.rank() > 0 && rows.shape()[0] == std::ssize(indices));
  const std::byte* next = rows.bytes().data();
  for (const std::int64_t index : indices) {
    Tensor row = Tensor::uninitialized(rows.dtype(), splice(rows.shape(), 0, 1, {}));
    std::copy_n(next, row.bytes().size(), row.mutable_bytes().data());
    next += row.bytes().size();
    set(list, index, row, true);
  }
  return list.tensor();
}

Tensor gather_rows(const TensorList& list, const Dims& indices, Shape shape) {
  require(is_plain(list.dtype) && shape.is_compatible_with(list.element_shape));
  shape = shape.merge_with(list.element_shape);
  for (const std::int64_t index : indices) {
    const Tensor item = shape.is_fully_defined() || index < 0 ? Tensor() : list.at(index);
    if (item.defined() && shape.is_compatible_with(item.shape())) shape = item.shape();
  }
  require(shape.is_fully_defined());
  Tensor rows = Tensor::uninitialized(list.dtype, splice(shape, 0, 0, {std::ssize(indices)}));
  std::byte* next = rows.mutable_bytes().data();
  for (const std::int64_t index : indices) {
    const Tensor item = get(list, index, shape);
    require(item.shape() == shape);
    next = std::ranges::copy(item.bytes(), next).out;
  }
  return rows;
}

Tensors reserve(const OpView& view) {
  return {TensorList(view.attr<DType>("element_dtype"), shape_input(view, 0), int_input(view, 1)).tensor()};
}

Tensors empty(const OpView& view) {
  require(int_input(view, 1, -1) == -1);  // No limit on its length.
  return {TensorList(view.attr<DType>("element_dtype"), shape_input(view, 0), 0).tensor()};
}

Tensors from_tensor(const OpView& view) {
  require(view.shape(0).rank() > 0);
  return {scatter_rows({view.dtype(0), shape_input(view, 1), 0}, input(view, 0), up_to(view.shape(0)[0]))};
}

Tensors scatter(const OpView& view) { return {scatter_rows(list_input(view), input(view, 1), index_inputs(view, 2))}; }
Tensors gather(const OpView& view) {
  return {gather_rows(list_input(view), index_inputs(view, 1), shape_input(view, 2))};
}
Tensors get_item(const OpView& view) { return {get(list_input(view), int_input(view, 1), shape_input(view, 2))}; }
Tensors zeros_like(const OpView& view) { return {list_input(view).zeros_like().tensor()}; }

Tensors length(const OpView& view) {
  return {Tensor::copy_of(std::array{static_cast<std::int32_t>(list_input(view).length)}, Shape())};
}

Tensors stack(const OpView& view) {
  const TensorList list = list_input(view);
  require(may_equal(view.attr<std::int64_t>("num_elements"), list.length));
  return {gather_rows(list, up_to(list.length), shape_input(view, 1))};
}

Tensors set_item(const OpView& view) {
  TensorList list = list_input(view);
  set(list, int_input(view, 1), input(view, 2), view.attr<bool>("resize_if_index_out_of_bounds"));
  return {list.tensor()};
}

Tensors push_back(const OpView& view) {
  TensorList list = list_input(view);
  set(list, list.length, input(view, 1), true);
  return {list.tensor()};
}

Tensors pop_back(const OpView& view) {
  TensorList list = list_input(view);
  const Tensor item = get(list, list.length - 1, shape_input(view, 1));
  truncate(list, list.length - 1);
  return {list.tensor(), item};
}

Tensors resize(const OpView& view) {
  TensorList list = list_input(view);
  truncate(list, int_input(view, 1));
  list.length = int_input(view, 1);
  return {list.tensor()};
}

Tensor add_items(const Tensor& a, const Tensor& b) {
  static const OpDef& add_n = schema::get("AddN");
  Tensors sum;
  require(try_run(add_n, Tensors{a, b}, {}, sum));
  return sum[0];
}

Tensors add_lists(const OpView& view) {
  TensorList sum = list_input(view);
  for (const InputView& other : view.inputs.subspan(1)) {
    const TensorList* list = TensorList::of(*other.value);
    require(list != nullptr && list->dtype == sum.dtype && list->length == sum.length &&
            list->element_shape.is_compatible_with(sum.element_shape));
    sum.items = sum.items.merged(list->items, add_items);
  }
  return {sum.tensor()};
}

template <Tensors (*Op)(const OpView&)>
Result or_decline(const OpView& view) {
  try {
    return Op(view);
  } catch (const Decline&) {
    return std::nullopt;
  }
}

}  // namespace

ObjectOps list_ops() {
  return {
      {"EmptyTensorList", or_decline<empty>},
      {"TensorListReserve", or_decline<reserve>},
      {"TensorListFromTensor", or_decline<from_tensor>},
      {"TensorListScatterIntoExistingList", or_decline<scatter>},
      {"TensorListGather", or_decline<gather>},
      {"TensorListStack", or_decline<stack>},
      {"TensorListGetItem", or_decline<get_item>},
      {"TensorListSetItem", or_decline<set_item>},
      {"TensorListPushBack", or_decline<push_back>},
      {"TensorListPopBack", or_decline<pop_back>},
      {"TensorListLength", or_decline<length>},
      {"TensorListResize", or_decline<resize>},
      {"ZerosLike", or_decline<zeros_like>},
      {"AddN", or_decline<add_lists>},
  };
}

}  // namespace tfcpp::engine
