#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace tfcpp {

/// The options of an op that has only a name. A name matters in a graph, and nowhere else.
struct NameOptions {
  std::string name{};
};

/// One axis or several: `1` or `{1, 2}`. The default, Python's `None`, is every axis.
class Axes {
 public:
  Axes() = default;
  template <std::integral T>
  Axes(T axis) : Axes({static_cast<std::int64_t>(axis)}) {}
  Axes(std::initializer_list<std::int64_t> axes) : axes_(axes), given_(true) {}
  Axes(std::vector<std::int64_t> axes) : axes_(std::move(axes)), given_(true) {}

  bool given() const { return given_; }
  const std::vector<std::int64_t>& list() const { return axes_; }

 private:
  std::vector<std::int64_t> axes_;
  bool given_ = false;
};

/// A window's size or stride: one number for every spatial axis, or one for each.
class Extents {
 public:
  template <std::integral T>
  Extents(T size) : sizes_{static_cast<std::int64_t>(size)} {}
  Extents(std::initializer_list<std::int64_t> sizes) : sizes_(sizes) {}
  Extents(std::vector<std::int64_t> sizes) : sizes_(std::move(sizes)) {}

  const std::vector<std::int64_t>& list() const { return sizes_; }
  /// One positive size for each of `rank` axes. `what` names the argument in an error.
  std::vector<std::int64_t> expand(int rank, std::string_view what) const;

 private:
  std::vector<std::int64_t> sizes_;
};

namespace detail {
/// The position of `text` among `names`, whatever its case.
std::size_t find_choice(std::string_view what, std::span<const std::string_view> names, std::string_view text);
}  // namespace detail

/// One of a closed set, given as its constant or as Python's string.
/// `Set` has an enum `Value`, the `names` in the same order, and `what` to call it in an error.
template <class Set>
class Choice : public Set {
 public:
  using Value = typename Set::Value;

  Choice(Value value) : value_(value) {}
  Choice(const char* text) : Choice(std::string(text)) {}
  Choice(const std::string& text) : value_(static_cast<Value>(detail::find_choice(Set::what, Set::names, text))) {}

  operator Value() const { return value_; }
  std::string name() const { return std::string(Set::names[value_]); }

 private:
  Value value_;
};

struct PaddingSet {
  enum Value : std::uint8_t { valid, same };
  static constexpr std::array<std::string_view, 2> names{"VALID", "SAME"};
  static constexpr std::string_view what = "padding";
};
using Padding = Choice<PaddingSet>;

}  // namespace tfcpp
