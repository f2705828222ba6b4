#pragma once

#include <cstdint>
#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tfcpp/core/error.h"

struct gzFile_s;

namespace tfcpp::data {

struct CsvDialect {
  std::optional<char> delimiter;
  bool quotes = true;
  std::int64_t skip_lines = 0;
  bool require_utf8 = true;
};

struct CsvRow {
  std::int64_t line = 0;  // Where it starts, from 1.
  std::vector<std::string> fields;
};

/// Splits a file into rows of text. Blank lines are dropped, and so are the rows of empty fields at either end.
class CsvRows {
 public:
  CsvRows(std::string path, const CsvDialect& dialect);

  /// After an error it goes on with the next row, if the file can still be read.
  std::optional<CsvRow> next();

  template <class... Parts>
  [[noreturn]] void fail(std::int64_t line, const Parts&... parts) const {
    throw InvalidArgumentError("'" + path_ + "', line ", line, ": ", parts...);
  }

 private:
  /// The byte `ahead` places on, or -1 past the end.
  int peek(std::size_t ahead = 0) {
    while (position_ + ahead >= buffer_.size()) {
      if (!read_block()) return -1;
    }
    return static_cast<unsigned char>(buffer_[position_ + ahead]);
  }
  bool read_block();
  bool take(std::string_view text);
  bool take_line_end();
  void skip_line();
  void read_preamble();
  void detect_dialect();
  void read_quoted(std::string& field);
  std::optional<CsvRow> read_row();

  std::string path_;
  CsvDialect dialect_;
  std::shared_ptr<gzFile_s> file_;
  std::string buffer_;
  std::size_t position_ = 0;
  std::int64_t line_ = 1;
  bool skips_spaces_ = false;
  std::size_t width_ = 0;  // Of the first row.
  /// Rows of empty fields count only once a row with a value follows them. That row waits in `held_`.
  std::deque<std::int64_t> empty_lines_;
  std::optional<CsvRow> held_;
};

}  // namespace tfcpp::data
