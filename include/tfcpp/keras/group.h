#pragma once

#include <map>
#include <string>
#include <utility>
#include <vector>

#include "tfcpp/core/tensor.h"

namespace tfcpp::keras {

/// One tensor, a list of them or a dict: what a layer or a model takes or returns. A dict is in the order of its keys.
template <class T>
class Group {
 public:
  Group() = default;
  Group(T one) : items_{std::move(one)} {}
  Group(std::vector<T> list) : items_(std::move(list)), is_list_(true) {}
  Group(std::initializer_list<T> list) : Group(std::vector(list)) {}
  Group(const std::map<std::string, T>& dict) {
    for (const auto& [key, item] : dict) {
      keys_.push_back(key);
      items_.push_back(item);
    }
  }
  Group(std::initializer_list<std::pair<const std::string, T>> dict) : Group(std::map(dict)) {}

  /// Other `items`, as many as `form` has, in its form.
  template <class Other>
  static Group like(const Group<Other>& form, const std::vector<T>& items) {
    Group group(items);
    group.keys_ = form.keys();
    group.is_list_ = form.is_list();
    return group;
  }
  template <class Function>
  auto map(Function function) const {
    std::vector<std::remove_cvref_t<decltype(function(items_[0]))>> results;
    results.reserve(size());
    for (const T& item : items_) results.push_back(function(item));
    return Group<typename decltype(results)::value_type>::like(*this, results);
  }

  bool is_list() const { return is_list_; }
  bool is_dict() const { return !keys_.empty(); }
  const std::vector<std::string>& keys() const { return keys_; }
  const std::vector<T>& items() const { return items_; }
  std::size_t size() const { return items_.size(); }
  bool empty() const { return items_.empty(); }
  auto begin() const { return items_.begin(); }
  auto end() const { return items_.end(); }
  auto begin() { return items_.begin(); }
  auto end() { return items_.end(); }

  const T& operator[](std::size_t index) const {
    if (index < size()) return items_[index];
    throw InvalidArgumentError("Expected at least ", index + 1, " tensors, got ", size());
  }
  const T& at(const std::string& key) const {
    for (std::size_t i = 0; i < keys_.size(); ++i) {
      if (keys_[i] == key) return items_[i];
    }
    throw NotFoundError("Expected a tensor named '", key, "', got ",
                        is_dict() ? tfcpp::detail::join(keys_) : "tensors without names");
  }

 private:
  std::vector<T> items_;
  std::vector<std::string> keys_;
  bool is_list_ = false;
};

using Tensors = Group<Tensor>;
using TensorSpecs = Group<TensorSpec>;
class KerasTensor;
using KerasTensors = Group<KerasTensor>;

}  // namespace tfcpp::keras
