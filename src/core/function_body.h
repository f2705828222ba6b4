#pragma once

#include <span>
#include <string>
#include <vector>

#include "tfcpp/core/attr.h"
#include "tfcpp/core/explanation.h"

namespace tfcpp {

namespace proto {
class FunctionDefLibrary;
}

/// What the back ends need from a function that is an op's attribute.
class FunctionBody {
 public:
  virtual ~FunctionBody() = default;

  /// Runs it on the engine.
  virtual std::vector<Tensor> run(std::span<const Tensor> inputs) const = 0;
  virtual std::vector<Shape> result_shapes() const = 0;
  /// Adds the plans that `run` has built.
  virtual void explain(Explanation& explanation) const = 0;
  /// Adds the function, and those that it calls, unless `library` has them.
  virtual void add_to(proto::FunctionDefLibrary& library) const = 0;
};

/// Every function among `attrs`.
std::vector<FunctionRef> functions_in(const Attrs& attrs);

}  // namespace tfcpp
