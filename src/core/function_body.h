#pragma once

#include <span>
#include <string>
#include <vector>

#include "tfcpp/core/attr.h"

namespace tfcpp {

namespace proto {
class FunctionDefLibrary;
}

/// What the back ends need from a function that is an op's attribute.
class FunctionBody {
 public:
  virtual ~FunctionBody() = default;

  /// Adds the function, and those that it calls, unless `library` has them.
  virtual void add_to(proto::FunctionDefLibrary& library) const = 0;
};

/// Every function among `attrs`.
std::vector<FunctionRef> functions_in(const Attrs& attrs);

}  // namespace tfcpp
