// The gradients that are whole functions: those of control flow, and users' own.
#include <mutex>

#include "autodiff/rule.h"
#include "core/immortal.h"
#include "core/schema.h"

namespace tfcpp {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<std::string, GradientFunction> functions{
      {"If", autodiff::if_gradient},
      {"StatelessIf", autodiff::if_gradient},
      {"While", autodiff::while_gradient},
      {"StatelessWhile", autodiff::while_gradient},
  };
};

Registry& registry() {
  static const Immortal<Registry> instance;
  return *instance;
}

}  // namespace

const GradientFunction& autodiff::gradient_function(const std::string& op_type) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().functions.find(op_type);
  if (found == registry().functions.end()) {
    throw NotFoundError("Op ", op_type,
                        " has no gradient rule. Give it one with tf::register_gradient or, if no gradient should flow "
                        "through it, use tf::stop_gradient");
  }
  return found->second;
}

void register_gradient(const std::string& op_type, GradientFunction function) {
  if (!function) throw InvalidArgumentError("register_gradient: expected a function for op ", op_type);
  const std::scoped_lock lock(registry().mutex);
  if (autodiff::rules().contains(schema::get(op_type).name) ||
      !registry().functions.emplace(op_type, std::move(function)).second) {
    throw AlreadyExistsError("Op ", op_type, " already has a gradient rule");
  }
}

void no_gradient(const std::string& op_type) {
  register_gradient(op_type, [](const GradientContext& context) { return std::vector<Tensor>(context.inputs.size()); });
}

}  // namespace tfcpp
