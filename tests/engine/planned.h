#pragma once

#include <functional>

#include "engine/agreement.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/ops/random.h"

namespace tfcpp::testing {

/// Different numbers from -1 to 1 at each call.
inline Tensor noise(const Shape& shape) {
  static int count = 0;
  return random::stateless_uniform(shape, {++count, 7}, {.minval = -1, .maxval = 1});
}

using Body = std::function<Tensor(const std::vector<Tensor>&)>;

/// Checks a plan of `body` against libtensorflow, and returns what each of its steps is called.
inline std::vector<std::string> checked_steps(const std::vector<Tensor>& inputs, const Body& body, bool finite = true) {
  const auto traced = function(body);
  const Tensor first = traced(inputs);
  const Tensor second = traced(inputs);
  const auto reference = use_backend(Backend::tensorflow);
  const Reference expected{body(inputs), false, !finite};
  EXPECT_TRUE(agrees(first, expected)) << traced.explain();
  EXPECT_TRUE(agrees(second, expected));

  std::vector<std::string> names;
  const Explanation explanation = traced.explain();
  for (const std::string& step : explanation.plans.at(0).steps) {
    const std::size_t start = step.find(" = ") + 3;
    names.push_back(step.substr(start, step.find('(', start) - start));
  }
  return names;
}

}  // namespace tfcpp::testing
