#include "data/csv_rows.h"

#include <absl/strings/ascii.h>
#include <utf8_validity.h>
#include <zlib.h>

#include <algorithm>
#include <utility>

#include "tfcpp/core/file.h"

namespace tfcpp::data {
namespace {

constexpr unsigned kBlockBytes = 64 << 10;

bool ends_line(int c) { return c == '\n' || c == '\r' || c < 0; }

bool is_blank(const std::string& field) { return absl::StripAsciiWhitespace(field).empty(); }

}  // namespace

CsvRows::CsvRows(std::string path, const CsvDialect& dialect)
    : path_(std::move(path)), dialect_(dialect), file_(gzopen(path_.c_str(), "rbe"), gzclose) {
  if (!file_) detail::throw_errno(errno, "Cannot read '" + path_ + "'");
  read_preamble();
  detect_dialect();
}

bool CsvRows::read_block() {
  if (!file_) return false;
  buffer_.erase(0, std::exchange(position_, 0));
  const std::size_t held = buffer_.size();
  buffer_.resize(held + kBlockBytes);
  const int count = gzread(file_.get(), &buffer_[held], kBlockBytes);
  buffer_.resize(held + std::max(count, 0));
  int code = Z_OK;
  const std::string reason = gzerror(file_.get(), &code);
  const int number = errno;
  if (code == Z_OK && count > 0) return true;
  file_ = nullptr;
  if (code == Z_OK) return false;
  buffer_.clear();
  if (code == Z_ERRNO) detail::throw_errno(number, "Cannot read '" + path_ + "'");
  throw DataLossError("'" + path_ + "', after line ", line_ - 1, ": the compressed data is damaged (", reason, ")");
}

bool CsvRows::take(std::string_view text) {
  for (std::size_t i = 0; i < text.size(); ++i) {
    if (peek(i) != static_cast<unsigned char>(text[i])) return false;
  }
  position_ += text.size();
  return true;
}

bool CsvRows::take_line_end() {
  if (!take("\r\n") && !take("\n") && !take("\r")) return false;
  ++line_;
  return true;
}

void CsvRows::skip_line() {
  while (!ends_line(peek())) ++position_;
  take_line_end();
}

void CsvRows::read_preamble() {
  if (take("\xFF\xFE") || take("\xFE\xFF")) fail(1, "the file is in UTF-16. Save it as UTF-8");
  take("\xEF\xBB\xBF");
  // Excel's way to name the delimiter.
  if (!ends_line(peek(4)) && ends_line(peek(5)) && take("sep=")) {
    dialect_.delimiter = dialect_.delimiter.value_or(peek());
    skip_line();
  }
  while (line_ <= dialect_.skip_lines && peek() >= 0) skip_line();
  while (take_line_end()) continue;
}

void CsvRows::detect_dialect() {
  std::string unquoted;  // The first row, without what is in quotes.
  bool in_quotes = false;
  for (std::size_t i = 0; peek(i) >= 0 && (in_quotes || !ends_line(peek(i))); ++i) {
    if (!in_quotes) unquoted += static_cast<char>(peek(i));
    if (dialect_.quotes && peek(i) == '"') in_quotes = !in_quotes;
  }
  for (const char candidate : {',', '\t', ';'}) {
    if (!dialect_.delimiter && unquoted.find(candidate) != std::string::npos) dialect_.delimiter = candidate;
  }
  const char delimiter = dialect_.delimiter.emplace(dialect_.delimiter.value_or(','));
  // A space after every delimiter is layout. Anywhere else it is a part of its field.
  for (std::size_t at = unquoted.find(delimiter); at != std::string::npos; at = unquoted.find(delimiter, at + 1)) {
    skips_spaces_ = delimiter != ' ' && unquoted[at + 1] == ' ';
    if (!skips_spaces_) break;
  }
}

void CsvRows::read_quoted(std::string& field) {
  const std::int64_t opened = line_;
  while (true) {
    const int c = peek();
    if (c < 0) fail(opened, "a quote opens here and never closes");
    ++position_;
    if (c == '"' && !take("\"")) break;
    if (c == '\n' || (c == '\r' && peek() != '\n')) ++line_;
    field += static_cast<char>(c);
  }
  while (peek() == ' ' && dialect_.delimiter != ' ') ++position_;
  if (ends_line(peek()) || static_cast<char>(peek()) == dialect_.delimiter) return;
  skip_line();
  fail(opened, "text follows the closing quote of \"", field.substr(0, 40), "\". Write a quote inside quotes twice");
}

std::optional<CsvRow> CsvRows::read_row() {
  if (peek() < 0) return std::nullopt;
  const char delimiter = dialect_.delimiter.value();
  CsvRow row{line_, {}};
  row.fields.reserve(width_);
  do {
    std::string& field = row.fields.emplace_back();
    if (skips_spaces_ && row.fields.size() > 1) take(" ");
    if (dialect_.quotes && take("\"")) read_quoted(field);
    for (int c = peek(); !ends_line(c) && static_cast<char>(c) != delimiter; c = peek()) field += buffer_[position_++];
  } while (take({&delimiter, 1}));
  take_line_end();

  for (const std::string& field : row.fields) {
    if (dialect_.require_utf8 && (field.find('\0') != std::string::npos || !utf8_range::IsStructurallyValid(field)))
      fail(row.line, "field ", &field - row.fields.data() + 1,
           " is not UTF-8 text. Save the file as UTF-8, or read bytes with {.require_utf8 = false}");
  }
  return row;
}

std::optional<CsvRow> CsvRows::next() {
  while (!held_) {
    std::optional<CsvRow> row = read_row();
    if (!row) return std::nullopt;
    if (!std::ranges::all_of(row->fields, is_blank))
      held_ = std::move(row);
    else if (width_ == 1 || (width_ > 1 && row->fields.size() > 1))
      empty_lines_.push_back(row->line);
  }
  if (width_ == 0) width_ = held_->fields.size();
  if (empty_lines_.empty()) return std::exchange(held_, std::nullopt);
  CsvRow empty{empty_lines_.front(), std::vector<std::string>(width_)};
  empty_lines_.pop_front();
  return empty;
}

}  // namespace tfcpp::data
