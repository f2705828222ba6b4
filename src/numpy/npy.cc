#include "numpy/npy.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <iterator>

#include "numpy/header.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"

namespace tfcpp::np {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::string_view kMagic = "\x93NUMPY";
constexpr std::size_t kHeaderAlignment = 64;

/// A source that knows how much is left, so that nothing is allocated for bytes that are not there.
class Input {
 public:
  Input(const ReadBytes& read, std::uint64_t size) : read_(read), left_(size) {}

  std::uint64_t left() const { return left_; }

  void read(std::span<std::byte> bytes) {
    if (!bytes.empty()) read_(bytes);
    left_ -= bytes.size();
  }

  std::string text(std::size_t count) {
    if (count > left_)
      throw DataLossError("it is truncated: its header needs ", count, " more bytes, and ", left_, " are left");
    std::string text(count, '\0');
    read(std::as_writable_bytes(std::span(text)));
    return text;
  }

 private:
  const ReadBytes& read_;
  std::uint64_t left_;
};

Header read_header(Input& input) {
  const std::string magic = input.text(std::min<std::uint64_t>(kMagic.size(), input.left()));
  if (magic.starts_with("PK")) throw InvalidArgumentError("it is a zip archive. Read a .npz file with np::load_npz");
  if (magic != kMagic) throw DataLossError("it is not a .npy file: it does not start with NumPy's signature");
  const int version = static_cast<unsigned char>(input.text(2)[0]);
  if (version < 1 || version > 3) throw UnimplementedError("its format is version ", version, ", not 1, 2 or 3");
  const std::string length_bytes = input.text(version == 1 ? 2 : 4);
  std::uint32_t length = 0;
  std::memcpy(&length, length_bytes.data(), length_bytes.size());
  return parse_header(input.text(length));
}

void swap_bytes(std::span<std::byte> bytes, std::size_t word) {
  for (std::size_t i = 0; i < bytes.size(); i += word) std::ranges::reverse(bytes.subspan(i, word));
}

std::string utf8_from_utf32(std::span<const std::byte> bytes) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); i += sizeof(std::uint32_t)) {
    std::uint32_t point = 0;
    std::memcpy(&point, &bytes[i], sizeof point);
    if (point > 0x10FFFF || (point >= 0xD800 && point <= 0xDFFF)) {
      throw DataLossError("a string holds ", point, ", which is not a Unicode character");
    }
    const unsigned trailing = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
    const unsigned lead = trailing == 0 ? 0 : 0xFF80U >> trailing;
    text += static_cast<char>(lead | (point >> (6 * trailing)));
    for (unsigned k = trailing; k-- > 0;) text += static_cast<char>(0x80U | ((point >> (6 * k)) & 0x3FU));
  }
  return text;
}

void read_strings(Input& input, const Header& header, Tensor& array) {
  for (std::string& item : array.mutable_values<std::string>()) {
    item = input.text(header.item_size);
    if (header.unicode) {
      const auto bytes = std::as_writable_bytes(std::span(item));
      if (header.big_endian) swap_bytes(bytes, sizeof(char32_t));
      item = utf8_from_utf32(bytes);
    }
    item.resize(item.find_last_not_of('\0') + 1);
    item.shrink_to_fit();
  }
}

void read_numbers(Input& input, const Header& header, Tensor& array) {
  const auto bytes = array.mutable_bytes();
  input.read(bytes);
  if (header.big_endian) swap_bytes(bytes, header.item_size / (is_complex(array.dtype()) ? 2 : 1));
  // NumPy takes any byte as a bool, and C++ only 0 and 1.
  if (array.dtype() == bool_)
    std::ranges::replace_if(bytes, [](std::byte b) { return b != std::byte{0}; }, std::byte{1});
}

/// The strings as the rows of a byte matrix, padded with NULs.
Tensor pad_strings(std::span<const std::string> items) {
  std::int64_t width = 1;
  for (const std::string& item : items) {
    if (item.ends_with('\0')) throw InvalidArgumentError("a string ends with a NUL, which NumPy would drop");
    width = std::max(width, std::ssize(item));
  }
  Tensor rows = Tensor::uninitialized(uint8, {std::ssize(items), width});
  std::uint8_t* next = rows.mutable_values<std::uint8_t>().data();
  for (const std::string& item : items)
    next = std::fill_n(std::ranges::copy(item, next).out, width - std::ssize(item), 0);
  return rows;
}

}  // namespace

Tensor decode(const ReadBytes& read, std::uint64_t size) {
  Input input(read, size);
  const Header header = read_header(input);
  const Shape& shape = header.spec.shape;
  if (static_cast<std::uint64_t>(shape.num_elements()) > input.left() / header.item_size) {
    throw DataLossError("it is truncated: its header promises ", header.spec, " at ", header.item_size,
                        " bytes an element, and only ", input.left(), " bytes follow");
  }
  const bool transposed = header.fortran_order && shape.rank() > 1;
  const Dims reversed(std::reverse_iterator(shape.end()), std::reverse_iterator(shape.begin()));
  Tensor array = Tensor::uninitialized(header.spec.dtype, transposed ? reversed : shape);
  (array.dtype() == string ? read_strings : read_numbers)(input, header, array);
  if (!transposed) return array;
  const Scope eager = init_scope();
  return transpose(array);
}

Encoded encode(const Tensor& array) {
  const bool strings = array.dtype() == string;
  array.buffer();  // Refuses a symbolic tensor before any file is touched.
  const Tensor elements = strings ? pad_strings(array.values<std::string>()) : array;
  std::string dictionary = format_header(array.spec(), strings ? elements.shape()[1] : size_of(array.dtype()));

  // Version 1 is always enough, since the rank is bounded.
  const std::string start = std::string(kMagic) + '\1' + '\0';
  const std::size_t unpadded = start.size() + sizeof(std::uint16_t) + dictionary.size() + 1;
  dictionary += std::string(kHeaderAlignment - unpadded % kHeaderAlignment, ' ') + '\n';
  const std::size_t length = dictionary.size();
  return {start + static_cast<char>(length % 256) + static_cast<char>(length / 256) + dictionary, elements};
}

}  // namespace tfcpp::np
