// The cases that op_cases.txt cannot spell: those with functions, variables or written ops.
#pragma once

#include "autodiff/gradient_case.h"
#include "tfcpp/autodiff/custom_gradient.h"
#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/nn.h"

namespace tfcpp::testing {

using X = const Inputs&;

/// `read` of a variable that holds `x`, with the variable's gradient passed on to `x`.
inline Tensor through_variable(const Tensor& x, const std::function<Tensor(const Tensor&)>& read) {
  static const Variable variable(zeros({2, 3}, {float64}), {.trainable = false});
  return custom_gradient([=](const Tensor& value) {
    variable.assign(value);
    return std::pair(read(variable.handle()), [=](const Tensor& upstream) {
      GradientTape tape;
      tape.watch(variable);
      return tape.gradient(read(variable.handle()), variable, {.output_gradients = upstream});
    });
  })(x);
}

inline Tensor read_by(const char* type, const Tensor& x, const Tensor& indices, Attrs attrs = {}) {
  attrs.set("dtype", float64);
  return through_variable(x, [=](const Tensor& handle) {
    return execute(type, indices.defined() ? Inputs{handle, indices} : Inputs{handle}, attrs)[0];
  });
}

inline FunctionRef of_two(const ConcreteFunction::Body& body) {
  return ConcreteFunction(body, {{Shape::unknown(), float64}, {Shape::unknown(), float64}});
}

/// A raw If, Case or call. `selector` is undefined for a call.
inline Tensor raw_branch(const std::string& type, const Tensor& selector, Inputs x) {
  const std::vector functions{of_two([](X v) { return Inputs{sin(v[0] * v[1])}; }),
                              of_two([](X v) { return Inputs{exp(v[0])}; }),
                              of_two([](X v) { return Inputs{tanh(v[0]) * v[1]}; })};
  Attrs attrs = type.ends_with("Case") ? Attrs{{"branches", functions}}
                : type.ends_with("If") ? Attrs{{"then_branch", functions[0]}, {"else_branch", functions[1]}}
                                       : Attrs{{"f", functions[2]}};
  attrs.set("Tout", std::vector{float64});
  if (selector.defined()) x.insert(x.begin(), selector);
  return execute(type, x, attrs)[0];
}

inline Tensor raw_loop(const std::string& type, X x) {
  return execute(type, x,
                 {{"cond", of_two([](X v) { return Inputs{reduce_min(v[1]) < 2.5}; })},
                  {"body", of_two([](X v) { return Inputs{sin(v[0] * v[1]), v[1] + 1}; })}})[0];
}

inline std::vector<GradientCase> gradient_cases() {
  std::vector<GradientCase> cases;
  // A case that is named after an op type checks that op's rule.
  const auto add = [&](const std::string& name, const std::vector<Shape>& shapes, const Scalar& function) {
    GradientCase& test = cases.emplace_back(GradientCase{.name = name, .function = function, .ops = {name}});
    for (const Shape& shape : shapes) test.inputs.push_back(draw(shape, -2, 2, test.inputs.size()));
  };
  const std::vector<Shape> matrix{{2, 3}};
  const std::vector<Shape> matrix_and_row{{2, 3}, {3}};
  // clang-format off
  add("ReadVariableOp", matrix, [](X x) { return read_by("ReadVariableOp", x[0], {}); });
  add("ResourceGather", matrix, [](X x) { return read_by("ResourceGather", x[0], constant({{1, 1}, {0, 1}})); });
  add("ResourceGather", matrix, [](X x) { return read_by("ResourceGather", x[0], constant({{2, 2}, {0, 1}}), {{"batch_dims", 1}}); });
  add("ResourceGatherNd", matrix, [](X x) { return read_by("ResourceGatherNd", x[0], constant({{1, 2}, {0, 1}})); });

  for (const char* type : {"If", "StatelessIf"}) {
    add(type, matrix_and_row, [=](X x) { return raw_branch(type, constant(true), x) * raw_branch(type, constant(false), x); });
  }
  for (const char* type : {"Case", "StatelessCase"}) {
    add(type, matrix_and_row, [=](X x) { return raw_branch(type, constant(1), x) * raw_branch(type, constant(-1), x); });
  }
  for (const char* type : {"PartitionedCall", "StatefulPartitionedCall"})
    add(type, matrix_and_row, [=](X x) { return raw_branch(type, {}, x); });
  for (const char* type : {"While", "StatelessWhile"}) add(type, matrix_and_row, [=](X x) { return raw_loop(type, x); });

  add("cond", matrix_and_row, [](X x) {
    const auto branch = [&](const Tensor& pred) {
      return cond(pred, [&] { return sin(x[0]) * x[1]; }, [&] { return exp(x[0]); });
    };
    return branch(x[1][0] > 0) * branch(x[1][0] <= 0); });
  add("while_loop", matrix_and_row, [](X x) {
    return while_loop([](const Tensor&) { return constant(true); },
                      [&](const Tensor& h) { return tanh(h * x[1]) + x[0]; }, x[0], {.maximum_iterations = 3}); });
  add("a loop that grows", matrix, [](X x) {
    return while_loop([](const Tensor& h) { return size(h) < 20; },
                      [](const Tensor& h) { return concat({h, sin(h)}, 0); }, x[0], {{Shape::unknown()}}); });
  add("nested loops", {{2, 3}, {}}, [](X x) {
    const auto step = [&](const Tensor& a, const Tensor& b) {
      return cond(b > 0, [&] { return sin(a * b); }, [&] { return a * x[1]; });
    };
    return map_fn([&](const Tensor& row) { return scan(step, row); }, x[0]); });
  add("TensorArray", {{2, 3}, {2, 3}}, [](X x) {
    const auto array = TensorArray(float64, {.dynamic_size = true}).unstack(x[0]).scatter({1, 2}, x[1]);
    return concat({array.write(3, array.read(0) * array.read(1)).stack(), array.gather({2, 2, 0})}, 0); });

  add("custom_gradient", matrix_and_row, [](X x) {
    return custom_gradient([](const Tensor& a, const Tensor& b) {
      const Tensor e = exp(a);
      return std::pair(stop_gradient(e * b), [=](const Tensor& upstream) {
        return std::pair(upstream * e * b, reduce_sum(upstream * e, {.axis = 0}));
      });
    })(x[0], x[1]); });
  add("softmax cross entropy", {{2, 3}, {2, 3}}, [](X x) { return nn::softmax_cross_entropy_with_logits(x[0], x[1]); });
  add("sigmoid cross entropy", {{2, 3}, {2, 3}}, [](X x) { return nn::sigmoid_cross_entropy_with_logits(x[0], x[1]); });
  // clang-format on
  return cases;
}

}  // namespace tfcpp::testing
