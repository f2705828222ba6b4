#include "keras/datasets/pickle.h"

#include <array>
#include <cstring>
#include <unordered_map>
#include <utility>

#include "tfcpp/core/error.h"

namespace tfcpp::keras::datasets {
namespace {

void require_kind(Pickle::Value value, Pickle::Kind kind) {
  constexpr std::array names{"None", "an integer", "a string", "a list", "a dict", "a class", "an object"};
  if (value.kind == kind) return;
  throw DataLossError("expected the pickle to hold ", names[static_cast<int>(kind)], ", got ",
                      names[static_cast<int>(value.kind)]);
}

}  // namespace

/// Pickle's stack machine. The comments give the names of its opcodes.
class Pickle::Reader {
 public:
  Reader(std::string_view bytes, std::deque<Node>& nodes) : rest_(bytes), nodes_(nodes) {}

  Value run() {
    for (char opcode = 0; (opcode = take(1)[0]) != '.';) step(opcode);
    return top();
  }

 private:
  void step(char opcode) {
    // clang-format off
    switch (opcode) {
      case '\x80': take(1); break;  // PROTO
      case '\x95': take(8); break;  // FRAME
      case '(': marks_.push_back(stack_.size()); break;
      case 'N': stack_.emplace_back(); break;
      case '\x88': push_integer(1); break;  // NEWTRUE
      case '\x89': push_integer(0); break;  // NEWFALSE
      case 'K': push_integer(number<std::uint8_t>()); break;  // BININT1
      case 'M': push_integer(number<std::uint16_t>()); break;  // BININT2
      case 'J': push_integer(number<std::int32_t>()); break;  // BININT
      case '\x8a': push_long(take(number<std::uint8_t>())); break;  // LONG1
      case 'U': case 'C': case '\x8c': push_text<std::uint8_t>(); break;  // SHORT_BINSTRING, -BYTES, -UNICODE
      case 'T': case 'B': case 'X': push_text<std::uint32_t>(); break;  // BINSTRING, -BYTES, -UNICODE
      case '\x8d': case '\x8e': push_text<std::uint64_t>(); break;  // BINUNICODE8, BINBYTES8
      case ']': case ')': collect(Kind::list, 0); break;  // EMPTY_LIST, EMPTY_TUPLE
      case '}': collect(Kind::dict, 0); break;  // EMPTY_DICT
      case '\x85': collect(Kind::list, 1); break;  // TUPLE1
      case '\x86': collect(Kind::list, 2); break;  // TUPLE2
      case '\x87': collect(Kind::list, 3); break;  // TUPLE3
      case 't': collect(Kind::list, since_mark()); break;  // TUPLE
      case 'a': extend(Kind::list, 1); break;  // APPEND
      case 'e': extend(Kind::list, since_mark()); break;  // APPENDS
      case 's': extend(Kind::dict, 2); break;  // SETITEM
      case 'u': extend(Kind::dict, since_mark()); break;  // SETITEMS
      case 'q': remember(number<std::uint8_t>()); break;  // BINPUT
      case 'r': remember(number<std::uint32_t>()); break;  // LONG_BINPUT
      case '\x94': remember(memo_.size()); break;  // MEMOIZE
      case 'h': recall(number<std::uint8_t>()); break;  // BINGET
      case 'j': recall(number<std::uint32_t>()); break;  // LONG_BINGET
      case 'c': push_line(); push_line(); collect(Kind::global, 2); break;  // GLOBAL
      case '\x93': collect(Kind::global, 2); break;  // STACK_GLOBAL
      case 'R': collect(Kind::call, 2); break;  // REDUCE
      case 'b': extend(Kind::call, 1); break;  // BUILD
      default: throw DataLossError("expected a pickle of integers, strings, lists, dicts and arrays, got its opcode ",
                                   +static_cast<std::uint8_t>(opcode));
    }
    // clang-format on
  }

  static void require(bool holds) {
    if (!holds) throw DataLossError("the pickle is truncated or damaged");
  }

  std::string_view take(std::size_t count) {
    require(count <= rest_.size());
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  template <class T>
  T number() {
    T value = 0;
    const std::string_view bytes = take(sizeof value);
    std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  Value top() const {
    require(!stack_.empty());
    return stack_.back();
  }

  std::vector<Value> pop(std::size_t count) {
    require(count <= stack_.size());
    std::vector<Value> items(stack_.end() - static_cast<std::ptrdiff_t>(count), stack_.end());
    stack_.resize(stack_.size() - count);
    return items;
  }

  std::size_t since_mark() {
    require(!marks_.empty() && marks_.back() <= stack_.size());
    const std::size_t count = stack_.size() - marks_.back();
    marks_.pop_back();
    return count;
  }

  void push_integer(std::int64_t value) { stack_.push_back({Kind::integer, value}); }

  void push_long(std::string_view bytes) {
    std::int64_t value = !bytes.empty() && static_cast<std::int8_t>(bytes.back()) < 0 ? -1 : 0;
    if (bytes.size() > sizeof value) throw DataLossError("expected the pickle's integers to fit in 64 bits");
    std::memcpy(&value, bytes.data(), bytes.size());
    push_integer(value);
  }

  void push(Kind kind, Node node) {
    stack_.push_back({kind, std::ssize(nodes_)});
    nodes_.push_back(std::move(node));
  }

  template <class Length>
  void push_text() {
    push(Kind::text, {.text = take(number<Length>())});
  }

  void push_line() {
    push(Kind::text, {.text = take(rest_.find('\n'))});
    take(1);
  }

  void collect(Kind kind, std::size_t count) { push(kind, {.items = pop(count)}); }

  void extend(Kind kind, std::size_t count) {
    const std::vector<Value> added = pop(count);
    require_kind(top(), kind);
    std::vector<Value>& items = nodes_[top().number].items;
    items.insert(items.end(), added.begin(), added.end());
  }

  void remember(std::size_t key) { memo_[key] = top(); }

  void recall(std::size_t key) {
    require(memo_.contains(key));
    stack_.push_back(memo_[key]);
  }

  std::string_view rest_;
  std::deque<Node>& nodes_;
  std::vector<Value> stack_;
  std::vector<std::size_t> marks_;
  std::unordered_map<std::size_t, Value> memo_;
};

Pickle::Pickle(std::string_view bytes) : root_(Reader(bytes, nodes_).run()) {}

const Pickle::Node& Pickle::node(Value value, Kind kind) const {
  require_kind(value, kind);
  return nodes_[value.number];
}

std::vector<int> Pickle::integers(Value list) const {
  std::vector<int> numbers;
  numbers.reserve(this->list(list).size());
  for (const Value item : this->list(list)) {
    require_kind(item, Kind::integer);
    if (!std::in_range<int>(item.number)) throw DataLossError("expected a smaller integer, got ", item.number);
    numbers.push_back(static_cast<int>(item.number));
  }
  return numbers;
}

Pickle::Value Pickle::at(Value dict, std::string_view key) const {
  const std::vector<Value>& items = node(dict, Kind::dict).items;
  for (std::size_t i = 0; i + 1 < items.size(); i += 2) {
    if (text(items[i]) == key) return items[i + 1];
  }
  throw DataLossError("expected the pickle to have the key '", key, "'");
}

Pickle::Array Pickle::array(Value value) const {
  const std::vector<Value>& call = node(value, Kind::call).items;
  const std::string_view function = text(node(call[0], Kind::global).items[1]);
  if (function != "_reconstruct" || call.size() != 3 || list(call[2]).size() != 5)
    throw DataLossError("expected the pickle to hold a NumPy array, got a call of ", function);
  const std::vector<Value>& state = list(call[2]);  // The version, shape, dtype, Fortran order and elements.
  const std::vector<Value>& dtype = list(node(state[2], Kind::call).items[1]);
  if (dtype.empty() || state[3].number != 0) throw DataLossError("expected a row-major array with a plain dtype");
  const std::vector<int> dims = integers(state[1]);
  return {Dims(dims.begin(), dims.end()), text(dtype[0]), state[4]};
}

}  // namespace tfcpp::keras::datasets
