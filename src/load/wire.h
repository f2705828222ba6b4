#pragma once

#include <string_view>

#include "saving/byte_reader.h"

namespace tfcpp::loading {

/// One field of a serialized protobuf message.
struct Field {
  std::uint64_t number;
  std::string_view content;  // Of a string or a message. Empty for a number.
  std::string_view whole;    // With its tag, so that it parses as a message with just this field.
};

/// Visits a message's fields without parsing them, since most of a stored model is never used.
template <class Visit>
void for_each_field(std::string_view message, Visit visit) {
  enum WireType : std::uint8_t { kVarint = 0, kFixed64 = 1, kSized = 2, kFixed32 = 5 };
  for (saving::ByteReader reader(message); !reader.rest().empty();) {
    const std::string_view start = reader.rest();
    const std::uint64_t tag = reader.varint();
    const std::uint64_t type = tag & 7U;
    std::string_view content;
    if (type == kSized)
      content = reader.take(reader.varint());
    else if (type == kVarint)
      reader.varint();
    else if (type == kFixed64 || type == kFixed32)
      reader.take(type == kFixed64 ? 8 : 4);
    else
      throw DataLossError("it is corrupt, or is not a protobuf message");
    visit(Field{tag >> 3U, content, start.substr(0, start.size() - reader.rest().size())});
  }
}

/// The content of the last field with this number. Empty if there is none.
inline std::string_view field_of(std::string_view message, std::uint64_t number) {
  std::string_view content;
  for_each_field(message, [&](const Field& field) {
    if (field.number == number) content = field.content;
  });
  return content;
}

}  // namespace tfcpp::loading
