#pragma once

#include <cstdint>

#include "saving/table.h"

namespace tfcpp::saving {

void append_varint(std::string& bytes, std::uint64_t number);
template <class Number>
void append_little_endian(std::string& bytes, Number number) {
  bytes.append(reinterpret_cast<const char*>(&number), sizeof number);
}

/// The file that `parse_table` reads.
std::string format_table(const Table& table);

}  // namespace tfcpp::saving
