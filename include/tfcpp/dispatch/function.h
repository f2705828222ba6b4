#pragma once

#include <any>
#include <functional>
#include <memory>
#include <string>
#include <typeinfo>
#include <utility>
#include <vector>

#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/dispatch/nest.h"
#include "tfcpp/dispatch/variable.h"

namespace tfcpp {

struct FunctionOptions {
  /// The shape and dtype of each tensor argument. One trace then serves every call that fits.
  std::vector<TensorSpec> input_signature{};
  std::string name = "function";
};

namespace detail {

template <class T>
concept PlainLeaf =
    std::is_arithmetic_v<T> || std::is_enum_v<T> || std::convertible_to<T, std::string_view> || std::same_as<T, Shape>;

/// A call's arguments, flattened. Two calls share a trace if their tensors are alike and all else is equal.
struct Arguments {
  std::vector<Tensor> tensors;
  std::string others;

  void operator()(const Tensor& tensor);
  void operator()(const Variable& variable);
  void operator()(const Shape& shape);
  void operator()(std::string_view text);
  template <class T>
    requires std::is_arithmetic_v<T> || std::is_enum_v<T>
  void operator()(const T& number) {
    others.append(reinterpret_cast<const char*>(&number), sizeof number);
  }
};

/// The part of a `Function` that does not depend on its C++ types.
class TraceCache {
 public:
  /// Runs the user's code on placeholders. It returns the result's tensors, and puts the whole result in `structure`.
  using Tracer = std::function<std::vector<Tensor>(const std::vector<Tensor>& placeholders, std::any& structure)>;
  struct Trace {
    ConcreteFunction function;
    std::any structure;
  };

  explicit TraceCache(FunctionOptions options);

  /// The trace to run for a call with `arguments`.
  std::shared_ptr<const Trace> get(const Arguments& arguments, const Tracer& tracer) const;
  void check_signature(const Arguments& arguments) const;
  Explanation explain() const;
  int tracing_count() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

/// A symbolic stand-in for an argument of `get_concrete_function`.
Tensor example_argument(const TensorSpec& spec);
template <class T>
const T& example_argument(const T& argument) {
  return argument;  // NOLINT(bugprone-return-const-ref-from-parameter): used within the caller's expression.
}

}  // namespace detail

/// A callable that is traced into a graph, once for each signature, and run by the engine. See `tf::function`.
template <class F>
class Function {
 public:
  Function(F body, FunctionOptions options)
      : body_(std::make_shared<F>(std::move(body))), traces_(std::move(options)) {}

  template <class... Args>
  auto operator()(const Args&... args) const {
    using Result = ResultFor<Args...>;
    const detail::Arguments arguments = flatten(args...);
    if (!executing_eagerly()) {
      traces_.check_signature(arguments);
      return inlined<Result>(args...);
    }
    const auto trace = trace_for(arguments, args...);
    const std::vector<Tensor> outputs = trace->function(arguments.tensors);
    if constexpr (!std::is_void_v<Result>)
      return nest::pack_sequence_as(std::any_cast<Result>(trace->structure), outputs);
  }

  /// The trace for such arguments. A `TensorSpec` may stand for a tensor.
  template <class... Args>
  ConcreteFunction get_concrete_function(const Args&... args) const {
    return [&](const auto&... examples) {
      const detail::Arguments arguments = flatten(examples...);
      trace_for(arguments, examples...);  // A first trace may create variables, and then is not the lasting one.
      return trace_for(arguments, examples...)->function;
    }(detail::example_argument(args)...);
  }

  /// The plans that calls have built so far.
  Explanation explain() const { return traces_.explain(); }
  /// How often the callable has been traced.
  int tracing_count() const { return traces_.tracing_count(); }

 private:
  template <class... Args>
  using Returned = std::remove_cvref_t<std::invoke_result_t<F&, const Args&...>>;
  template <class... Args>
  using ResultFor = std::conditional_t<std::same_as<Returned<Args...>, Variable>, Tensor, Returned<Args...>>;

  template <class Result, class... Args>
  Result inlined(const Args&... args) const {
    if constexpr (std::is_void_v<Result>) {
      detail::call_inlined([&] { return (*body_)(args...), std::vector<Tensor>(); });
    } else {
      std::optional<Result> result;
      const auto tensors = detail::call_inlined([&] { return nest::flatten(result.emplace((*body_)(args...))); });
      return nest::pack_sequence_as(result.value(), tensors);
    }
  }

  template <class... Args>
  static detail::Arguments flatten(const Args&... args) {
    detail::Arguments arguments;
    arguments(typeid(std::tuple<const Args&...>).name());
    (nest::for_each_leaf(args, arguments), ...);
    return arguments;
  }

  template <class... Args>
  auto trace_for(const detail::Arguments& arguments, const Args&... args) const {
    const auto tracer = [&](const std::vector<Tensor>& placeholders, std::any& structure) -> std::vector<Tensor> {
      const auto symbolic = nest::pack_sequence_as(std::tuple<std::decay_t<const Args>...>(args...), placeholders);
      if constexpr (std::is_void_v<ResultFor<Args...>>) {
        std::apply(*body_, symbolic);
        return {};
      } else {
        const ResultFor<Args...> result = std::apply(*body_, symbolic);
        auto check = []<class Leaf>(const Leaf&) {
          static_assert(std::same_as<Leaf, Tensor> || detail::PlainLeaf<Leaf>,
                        "A traced function returns tensors: alone, or in tuples, pairs, vectors and maps");
        };
        nest::for_each_leaf(result, check);
        structure = result;
        return nest::flatten(result);
      }
    };
    return traces_.get(arguments, std::ref(tracer));
  }

  std::shared_ptr<F> body_;
  detail::TraceCache traces_;
};

/// Python's `tf.function`. The C++ in `body` runs only while it is traced; calls run the ops that it made.
/// Arguments are tensors, variables, numbers and strings, alone or in tuples, vectors and maps. A new shape, dtype,
/// variable, number or string makes a new trace. `body` may create variables the first time that it runs.
template <class F>
Function<F> function(F body, FunctionOptions options = {}) {
  return {std::move(body), std::move(options)};
}

}  // namespace tfcpp
