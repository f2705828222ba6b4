#pragma once

#include <map>
#include <string>
#include <vector>

#include "tfcpp/core/options.h"
#include "tfcpp/saving/trackable.h"

namespace tfcpp {

/// A named container of variables and other modules. Derive from it, and register each part under the name that the
/// attribute would have in Python. A part that is registered after a restore gets its saved value at once.
class Module : public Trackable {
 public:
  explicit Module(const NameOptions& options = {});

  const std::string& name() const { return name_; }

  // Each returns its argument, so that it can initialise a member.
  Variable register_variable(const std::string& name, const Variable& variable);
  /// Takes anything that converts to `Tracked`: a module by reference or by `shared_ptr`, a Keras layer or optimizer,
  /// an asset, or a vector or map of these or of variables.
  template <class T>
  T register_module(const std::string& name, T&& part) {
    add({name, part});
    return std::forward<T>(part);
  }

  /// Its own variables in the order of their names, and then those of its parts, each once.
  std::vector<Variable> variables() const;
  std::vector<Variable> trainable_variables() const;
  std::vector<Variable> non_trainable_variables() const;
  /// The modules inside it, at any depth.
  std::vector<const Module*> submodules() const;

  std::vector<TrackedChild> trackable_children() const override;

 private:
  void add(const TrackedChild& child);

  std::string name_;
  std::map<std::string, Tracked> children_;
};

}  // namespace tfcpp
