#include "numpy/header.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <set>

#include "tfcpp/core/error.h"

namespace tfcpp::np {
namespace {

struct TypeCode {
  std::string_view code;
  DType dtype;
};

constexpr auto kTypeCodes = std::to_array<TypeCode>({
    {"b1", bool_},
    {"i1", int8},
    {"i2", int16},
    {"i4", int32},
    {"i8", int64},
    {"u1", uint8},
    {"u2", uint16},
    {"u4", uint32},
    {"u8", uint64},
    {"f2", float16},
    {"f4", float32},
    {"f8", float64},
    {"c8", complex64},
    {"c16", complex128},
});

/// Reads the few Python literals that a header holds.
class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  bool accept(std::string_view token) {
    skip_spaces();
    if (!rest_.starts_with(token)) return false;
    rest_.remove_prefix(token.size());
    return true;
  }

  void expect(std::string_view token) {
    if (!accept(token)) fail(detail::concat("'", token, "'"));
  }

  /// Calls `read_item` for each item of a comma-separated list.
  template <class ReadItem>
  void list(std::string_view open, std::string_view close, ReadItem read_item) {
    expect(open);
    while (!accept(close)) {
      read_item();
      if (accept(",")) continue;
      expect(close);
      return;
    }
  }

  std::string_view quoted() {
    const char quote = accept("'") ? '\'' : accept("\"") ? '"' : '\0';
    const std::size_t end = rest_.find(quote);
    if (quote == '\0' || end == std::string_view::npos) fail("a string");
    const std::string_view text = rest_.substr(0, end);
    rest_.remove_prefix(end + 1);
    return text;
  }

  bool boolean() {
    if (accept("True")) return true;
    if (!accept("False")) fail("True or False");
    return false;
  }

  std::int64_t size() {
    skip_spaces();
    std::int64_t value = 0;
    const auto [end, error] = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value);
    if (error != std::errc() || value < 0) fail("a size");
    rest_.remove_prefix(end - rest_.data());
    accept("L");  // Python 2 wrote long integers so.
    return value;
  }

  [[noreturn]] void fail(const std::string& expected) const {
    throw DataLossError("its header is malformed: expected ", expected, " at \"", rest_.substr(0, 24), "\"");
  }

 private:
  void skip_spaces() { rest_.remove_prefix(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size())); }

  std::string_view rest_;
};

void parse_descr(Scanner& scanner, Header& header) {
  if (scanner.accept("[")) {
    throw UnimplementedError("it is a structured array. Save each field as an array of its own");
  }
  const std::string_view descr = scanner.quoted();
  const std::string_view code = descr.substr(std::min(descr.find_first_not_of("<>|="), descr.size()));
  header.big_endian = descr.starts_with('>');
  header.unicode = code.starts_with('U');
  if (code.starts_with('O')) {
    throw UnimplementedError("it is an object array, which only Python can unpickle. Convert it with astype first");
  }
  if (header.unicode || code.starts_with('S')) {
    const std::int64_t width = Scanner(code.substr(1)).size();
    if (width == 0 || width > INT32_MAX) throw DataLossError("its strings cannot be ", width, " characters wide");
    header.spec.dtype = string;
    header.item_size = width * (header.unicode ? sizeof(char32_t) : 1);
    return;
  }
  const auto* found = std::ranges::find(kTypeCodes, code, &TypeCode::code);
  if (found == kTypeCodes.end()) {
    throw UnimplementedError("its dtype '", descr, "' is not one of TensorFlow's",
                             code == "V2" ? ". NumPy saves bfloat16 so: convert it to float32 first" : "");
  }
  header.spec.dtype = found->dtype;
  header.item_size = size_of(found->dtype);
}

std::string format_descr(DType dtype, std::size_t item_size) {
  if (dtype == string) return detail::concat("|S", item_size);
  const auto* found = std::ranges::find(kTypeCodes, dtype, &TypeCode::dtype);
  if (found == kTypeCodes.end()) {
    throw InvalidArgumentError("NumPy has no dtype ", dtype, ". Convert the tensor with tf::cast first");
  }
  return detail::concat(item_size == 1 ? '|' : '<', found->code);
}

}  // namespace

Header parse_header(std::string_view dictionary) {
  Header header;
  Scanner scanner(dictionary);
  std::set<std::string_view> keys;
  scanner.list("{", "}", [&] {
    const std::string_view key = scanner.quoted();
    keys.insert(key);
    scanner.expect(":");
    if (key == "descr") {
      parse_descr(scanner, header);
    } else if (key == "fortran_order") {
      header.fortran_order = scanner.boolean();
    } else if (key == "shape") {
      Dims dims;
      scanner.list("(", ")", [&] { dims.push_back(scanner.size()); });
      header.spec.shape = dims;
    } else {
      throw DataLossError("its header has the unknown key '", key, "'");
    }
  });
  if (keys.size() != 3) {
    throw DataLossError("its header needs descr, fortran_order and shape, and has only: ", detail::join(keys));
  }
  return header;
}

std::string format_header(const TensorSpec& spec, std::size_t item_size) {
  return detail::concat("{'descr': '", format_descr(spec.dtype, item_size),
                        "', 'fortran_order': False, 'shape': ", spec.shape, ", }");
}

}  // namespace tfcpp::np
