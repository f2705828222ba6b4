#include "tfcpp/saving/module.h"

#include "saving/tracked.h"

namespace tfcpp {

Module::Module(const NameOptions& options) : name_(options.name.empty() ? "module" : options.name) {}

Variable Module::register_variable(const std::string& name, const Variable& variable) {
  add({name, variable});
  return variable;
}

void Module::add(const TrackedChild& child) {
  if (child.name.empty() || children_.contains(child.name))
    throw InvalidArgumentError("Module '", name_, "': expected an unused name for a part, got '", child.name, "'");
  restore_late({child});
  children_.emplace(child.name, child.value);
}

std::vector<Variable> Module::variables() const { return saving::Contents(*this).variables; }
std::vector<Variable> Module::trainable_variables() const { return saving::Contents(*this).trainable_variables; }
std::vector<Variable> Module::non_trainable_variables() const {
  return saving::Contents(*this).non_trainable_variables;
}

std::vector<const Module*> Module::submodules() const {
  std::vector<const Module*> modules;
  for (const Trackable* object : saving::Contents(*this).objects) {
    if (const auto* inner = dynamic_cast<const Module*>(object)) modules.push_back(inner);
  }
  return modules;
}

std::vector<TrackedChild> Module::trackable_children() const { return saving::children_of(children_); }

}  // namespace tfcpp
