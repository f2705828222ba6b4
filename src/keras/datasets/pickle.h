#pragma once

#include <cstdint>
#include <deque>
#include <string_view>
#include <vector>

#include "tfcpp/core/shape.h"

namespace tfcpp::keras::datasets {

/// The data in one of Python's pickles, of protocol 2 to 4. Nothing is run: a call is only written down.
class Pickle {
 public:
  enum class Kind : std::uint8_t { none, integer, text, list, dict, global, call };
  /// An integer, or the number of a node. Bytes are text, a tuple is a list and a bool is an integer.
  struct Value {
    Kind kind = Kind::none;
    std::int64_t number = 0;
  };
  /// A NumPy array, whose elements are text unless they are objects, and then a list.
  struct Array {
    Shape shape;
    std::string_view dtype;
    Value elements;
  };

  /// `bytes` must outlive it.
  explicit Pickle(std::string_view bytes);

  Value root() const { return root_; }
  // Each throws if the value is of another kind.
  std::string_view text(Value value) const { return node(value, Kind::text).text; }
  const std::vector<Value>& list(Value value) const { return node(value, Kind::list).items; }
  std::vector<int> integers(Value list) const;
  Value at(Value dict, std::string_view key) const;
  Array array(Value value) const;

 private:
  class Reader;
  /// A dict's items are its keys and values in turn. A call's are the function, the arguments and the later state.
  struct Node {
    std::string_view text{};
    std::vector<Value> items{};
  };

  const Node& node(Value value, Kind kind) const;

  std::deque<Node> nodes_;
  Value root_;
};

}  // namespace tfcpp::keras::datasets
