#include "tfcpp/core/literal.h"

#include <utility>

#include "core/visit_dtype.h"
#include "tfcpp/core/operand.h"

namespace tfcpp {
namespace {

/// The dtype that holds values of both natural dtypes.
DType widest(DType a, DType b) {
  const auto order = [](DType dtype) {
    const int family = is_complex(dtype) ? 3 : is_floating(dtype) ? 2 : is_integer(dtype) ? 1 : 0;
    return std::pair(family, size_of(dtype));
  };
  return order(a) < order(b) ? b : a;
}

template <class To, class From>
To convert(const From& value, DType dtype) {
  constexpr bool integer = std::integral<From> && !std::same_as<From, bool>;
  constexpr bool real = integer || std::floating_point<From>;
  if constexpr (std::same_as<To, From> || (ComplexElement<To> && ComplexElement<From>) ||
                (std::floating_point<To> && real)) {
    return static_cast<To>(value);
  } else if constexpr (ComplexElement<To> && real) {
    return To(static_cast<typename To::value_type>(value));
  } else if constexpr (ShortFloat<To> && real) {
    return To(static_cast<float>(value));
  } else if constexpr (std::integral<To> && !std::same_as<To, bool> && integer) {
    if (!std::in_range<To>(value)) throw InvalidArgumentError("The integer ", value, " does not fit in ", dtype);
    return static_cast<To>(value);
  } else {
    throw InvalidArgumentError("Cannot convert the ", dtype_of<From>, " value ", value, " to ", dtype,
                               ". Write a value of that kind, or use tf::cast");
  }
}

}  // namespace

Literal::Literal(const char* text) : natural_(string) {
  if (text == nullptr) throw InvalidArgumentError("Cannot make a string tensor from a null pointer");
  scalars_.emplace_back(std::string(text));
}

Literal::Literal(std::initializer_list<Literal> items) {
  Dims dims{std::ssize(items)};
  for (const Literal& item : items) {
    const Literal& first = *items.begin();
    if (item.shape_ != first.shape_) {
      throw InvalidArgumentError("A literal's rows must have one shape, got ", first.shape_, " and ", item.shape_);
    }
    if (&item == &first) {
      for (const std::int64_t dim : item.shape_) dims.push_back(dim);
    }
    natural_ = &item == &first ? item.natural_ : widest(natural_, item.natural_);
    scalars_.insert(scalars_.end(), item.scalars_.begin(), item.scalars_.end());
  }
  shape_ = dims;
}

Tensor Literal::to_tensor(DType dtype) const {
  if (dtype == invalid) dtype = natural_;
  Tensor tensor = Tensor::uninitialized(dtype, shape_);
  visit_dtype(dtype, [&]<class T>(const T&) {
    T* out = tensor.mutable_values<T>().data();
    for (const Scalar& scalar : scalars_) {
      *out++ = std::visit([&](const auto& value) { return convert<T>(value, dtype); }, scalar);
    }
  });
  return tensor;
}

DType Operand::common_dtype(const Operand& a, const Operand& b) {
  if (!a.literal_) return a.tensor()->dtype();
  if (!b.literal_) return b.tensor()->dtype();
  return widest(a.literal_->natural_dtype(), b.literal_->natural_dtype());
}

}  // namespace tfcpp
