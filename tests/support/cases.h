#pragma once

#include <span>
#include <type_traits>
#include <vector>

#include "tfcpp/dispatch/nest.h"
#include "tfcpp/ops/array.h"

namespace tf = tfcpp;

/// What a file of tests/parity/cases/ is written with. It defines `cases::table` inside this namespace.
namespace cases {

/// A case's value, flattened as `tf.nest.flatten` does it. C++ integers become int64 and reals float64, a shape its
/// dimensions, and a dtype its name. An undefined tensor or an empty optional is Python's `None`.
struct Results {
  template <class T>
  Results(const T& value) {
    add(value);
  }

  std::vector<tf::Tensor> tensors;

 private:
  template <class... Parts>
  void add_each(const Parts&... parts) {
    (add(parts), ...);
  }

  template <class T>
  void add(const T& value) {
    using tf::Tensor;
    if constexpr (requires { value.components(); }) {
      add(value.components());
    } else if constexpr (std::is_convertible_v<const T&, Tensor>) {
      tensors.push_back(value);
    } else if constexpr (std::same_as<T, bool> || std::convertible_to<T, std::string_view>) {
      add(tf::Literal(value).to_tensor());
    } else if constexpr (std::is_arithmetic_v<T>) {
      add(tf::Literal(value).to_tensor(std::integral<T> ? tf::int64 : tf::float64));
    } else if constexpr (std::same_as<T, tf::DType>) {
      add(tf::dtype_name(value));
    } else if constexpr (std::same_as<T, tf::Shape>) {
      add(value.has_rank() ? Tensor::copy_of(value.dims()) : Tensor());
    } else if constexpr (tf::nest::Optional<T>) {
      value ? add(*value) : add(Tensor());
    } else if constexpr (requires { typename T::mapped_type; }) {
      for (const auto& entry : value) add(entry.second);
    } else if constexpr (std::ranges::range<T>) {
      for (const auto& item : value) add(item);
    } else if constexpr (tf::nest::TupleLike<T>) {
      std::apply([this](const auto&... items) { this->add_each(items...); }, value);
    } else {
      static_assert(tf::nest::TensorStruct<T>, "Give the parts of this result as a tuple");
      add(tf::nest::fields_of(value));
    }
  }
};

/// The ways to run a case. Each case runs in every mode up to its last.
enum class Mode : std::uint8_t { eager, traced, unknown_dimensions };

struct Case {
  const char* python;
  const char* cpp;
  Results (*evaluate)();
  Mode last_mode = Mode::unknown_dimensions;
  bool is_refused = false;
  double tolerance = 0;

  /// For what cannot be traced in Python either.
  constexpr Case eager_only() const { return {python, cpp, evaluate, Mode::eager, is_refused, tolerance}; }
  /// For what needs known dimensions in Python too.
  constexpr Case static_shapes() const { return {python, cpp, evaluate, Mode::traced, is_refused, tolerance}; }
  /// Both sides must raise an error.
  constexpr Case refused() const { return {python, cpp, evaluate, last_mode, true, tolerance}; }
  /// The relative and absolute tolerance, where the two sides rightly use different arithmetic.
  constexpr Case within(double bound) const { return {python, cpp, evaluate, last_mode, is_refused, bound}; }
};

extern const std::vector<Case> table;

/// The tensor that holds the input `name`: its value, or while a case is traced, the function's argument.
const tf::Tensor& input(const char* name);

}  // namespace cases

/// A Python expression and its C++ twin.
#define CASE(python, ...) (::cases::Case{python, #__VA_ARGS__, []() -> ::cases::Results { return __VA_ARGS__; }})

/// Declares an input that Python defines, in `INPUTS` of case_inputs.py or of the area's own Python file.
#define INPUT(name) inline const tf::Tensor& name = ::cases::input(#name)  // NOLINT(misc-use-internal-linkage)

namespace cases {

INPUT(floats);
INPUT(floats2);
INPUT(positives);
INPUT(fractions);
INPUT(doubles);
INPUT(halves);
INPUT(complexes);
INPUT(ints);
INPUT(ints2);
INPUT(longs);
INPUT(bytes);
INPUT(bools);
INPUT(bools2);
INPUT(specials);
INPUT(strings);
INPUT(scalar);
INPUT(int_scalar);
INPUT(string_scalar);
INPUT(empty);
INPUT(empty_ints);
INPUT(vec);
INPUT(vec2);
INPUT(ids);
INPUT(mat);
INPUT(mat2);
INPUT(squares);
INPUT(definite);
INPUT(images);
INPUT(byte_images);

}  // namespace cases
