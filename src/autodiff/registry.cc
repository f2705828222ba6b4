// The gradients that users register.
#include <mutex>

#include "autodiff/rule.h"
#include "core/immortal.h"
#include "core/schema.h"

namespace tfcpp {
namespace {

struct Registry {
  std::mutex mutex;
  std::map<std::string, GradientFunction> functions;
};

Registry& registry() {
  static const Immortal<Registry> instance;
  return *instance;
}

const GradientFunction& gradient_function(const std::string& op_type) {
  const std::scoped_lock lock(registry().mutex);
  const auto found = registry().functions.find(op_type);
  if (found == registry().functions.end()) {
    throw NotFoundError("Op ", op_type,
                        " has no gradient rule. Give it one with tf::register_gradient or, if no gradient should flow "
                        "through it, use tf::stop_gradient");
  }
  return found->second;
}

}  // namespace

std::vector<Tensor> autodiff::registered_gradients(S s) {
  return checked_gradients(gradient_function(s.type())(s.context()), s.op.inputs, s.type());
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

std::vector<std::string> op_types_with_gradients() {
  std::vector<std::string> types;
  const std::scoped_lock lock(registry().mutex);
  std::ranges::merge(std::views::keys(autodiff::rules()), std::views::keys(registry().functions),
                     std::back_inserter(types));
  return types;
}

}  // namespace tfcpp
