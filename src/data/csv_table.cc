#include "data/csv_table.h"

#include <absl/strings/ascii.h>
#include <absl/strings/match.h>
#include <absl/strings/numbers.h>
#include <absl/strings/strip.h>

#include <cfloat>
#include <cmath>

namespace tfcpp::data {
namespace {

constexpr std::int64_t kBlockRows = 128;
constexpr const char* kTitleHint = "If other lines come before the table, set skip_lines";

std::string_view trimmed(std::string_view text) { return absl::StripAsciiWhitespace(text); }

/// How many fields there are before the empty ones at the end.
std::size_t filled_width(const CsvRow& row) {
  std::size_t width = row.fields.size();
  while (width > 0 && trimmed(row.fields[width - 1]).empty()) --width;
  return width;
}

std::vector<std::string> names_in(const CsvRow& header) {
  std::vector<std::string> names(filled_width(header));
  for (std::size_t i = 0; i < names.size(); ++i) names[i] = trimmed(header.fields[i]);
  return names;
}

template <class T>
bool parse(std::string& text, T& value) {
  if constexpr (std::same_as<T, std::string>) {
    value = std::move(text);
    return true;
  } else if constexpr (std::integral<T>) {
    return absl::SimpleAtoi(text, &value);
  } else if constexpr (std::same_as<T, float>) {
    return absl::SimpleAtof(text, &value);
  } else {
    return absl::SimpleAtod(text, &value);
  }
}

/// Calls `visit` with a value of the C++ type of a column's `dtype`.
template <class Visit>
void with_type(DType dtype, Visit visit) {
  if (dtype == int32) visit(std::int32_t());
  if (dtype == int64) visit(std::int64_t());
  if (dtype == float32) visit(float());
  if (dtype == float64) visit(double());
  if (dtype == string) visit(std::string());
}

/// Each of these holds whatever one before it does.
constexpr std::array kWideningTypes{int32, int64, float32, float64, string};

std::size_t narrowest_type(std::string text) {
  if (std::int32_t small = 0; parse(text, small)) return 0;
  if (std::int64_t large = 0; parse(text, large)) return 1;
  if (double real = 0; parse(text, real)) return std::isfinite(real) && std::abs(real) > FLT_MAX ? 3 : 2;
  return 4;
}

/// Whether text that does not parse is still a number to a reader, as "1,234.5", "12,5", "$3" and "40%" are.
bool is_formatted_number(std::string_view text) {
  std::string rest(trimmed(text));
  for (const std::string_view mark : {",", "'", "%", "$", "€", "£", "¥", "\u00A0", "\u202F", "\u2212"}) {
    for (std::size_t at = rest.find(mark); at != std::string::npos; at = rest.find(mark, at))
      rest.erase(at, mark.size());
  }
  const auto is_numeric = [](char c) { return absl::ascii_isdigit(c) || c == '.' || c == ' '; };
  const std::string_view digits = absl::StripPrefix(rest, "-");
  return rest.size() < trimmed(text).size() && std::ranges::all_of(digits, is_numeric) &&
         std::ranges::any_of(digits, absl::ascii_isdigit);
}

/// What the first rows say of a column.
struct Evidence {
  /// Whether it holds numbers that a few stray values, or their formatting, would turn into strings.
  bool is_doubtful() const {
    constexpr std::int64_t kNumbersPerStray = 20;
    return texts > 0 && (formatted == texts || (numbers >= 3 && texts <= 1 + numbers / kNumbersPerStray));
  }

  std::size_t type = 0;
  std::int64_t numbers = 0;
  std::int64_t texts = 0;
  std::int64_t formatted = 0;
  std::function<void()> refuse_first_text;
};

std::optional<CsvRow> next_sound_row(CsvTable& table, const CsvLayout& layout) {
  while (true) {
    try {
      return table.next();
    } catch (const InvalidArgumentError&) {
      if (!layout.ignore_errors) throw;
    }
  }
}

}  // namespace

CsvTable::CsvTable(const std::string& path, const CsvLayout& layout)
    : rows_(path, layout.dialect), na_value_(layout.na_value), first_(rows_.next()) {
  if (!first_ && layout.header) rows_.fail(1, "expected a header, but the file is empty");
  if (!first_) return;
  first_line_ = first_->line;
  written_width_ = first_->fields.size();
  if (layout.header) header_ = names_in(*first_);
  find_columns(*first_, layout);
  if (layout.header) first_.reset();
}

void CsvTable::find_columns(const CsvRow& first, const CsvLayout& layout) {
  width_ = layout.names.empty() ? written_width_ : header_.size();
  for (const std::string& name : layout.names) {
    auto found = std::ranges::find(header_, name);
    if (found == header_.end())
      found = std::ranges::find_if(header_, [&](const auto& other) { return absl::EqualsIgnoreCase(other, name); });
    if (found == header_.end())
      rows_.fail(first.line, "there is no column '", name, "' among: ", detail::join(header_), ". ", kTitleHint);
    if (std::ranges::count(header_, *found) > 1)
      rows_.fail(first.line, "two columns are named '", *found, "'. Give column_names. ", kTitleHint);
    positions_.push_back(found - header_.begin());
  }
  if (!layout.names.empty()) return;

  const std::size_t needed =
      layout.selected.empty() ? layout.count + layout.excluded.size() : layout.selected.back() + 1;
  if (layout.selected.empty()) width_ = needed;
  if (written_width_ < needed || filled_width(first) > width_)
    rows_.fail(first.line, "expected ", needed, " fields, got ", written_width_, ". ", kTitleHint);
  positions_.assign(layout.selected.begin(), layout.selected.end());
  for (std::size_t i = 0; layout.selected.empty() && i < width_; ++i) {
    if (!std::ranges::binary_search(layout.excluded, i)) positions_.push_back(i);
  }
}

std::optional<CsvRow> CsvTable::next() {
  std::optional<CsvRow> row = first_ ? std::exchange(first_, std::nullopt) : rows_.next();
  if (!row) return std::nullopt;
  // Only the first row's delimiters at the end excuse those of the others. One more may be a number's comma.
  const std::size_t size = row->fields.size();
  if (size < width_ || size > written_width_ || filled_width(*row) > width_)
    rows_.fail(row->line, "expected ", width_, " fields, as on line ", first_line_, ", got ", size, ". ", kTitleHint);
  std::vector<std::string> wanted(positions_.size());
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    if (row->fields[positions_[i]] != na_value_) wanted[i] = row->fields[positions_[i]];
  }
  return CsvRow{row->line, std::move(wanted)};
}

void CsvTable::fail(std::int64_t line, std::size_t column, const std::string& cause) const {
  const std::size_t position = positions_[column];
  rows_.fail(line, "field ", position + 1, position < header_.size() ? " (" + header_[position] + ") " : " ", cause);
}

std::vector<std::string> read_column_names(const std::string& path, const CsvDialect& dialect) {
  CsvRows rows(path, dialect);
  const std::optional<CsvRow> header = rows.next();
  if (!header) rows.fail(1, "expected a header, but the file is empty");
  return names_in(*header);
}

void infer_columns(const std::vector<std::string>& paths, const CsvLayout& layout, std::int64_t row_count,
                   std::vector<CsvColumn>& columns) {
  std::vector<Evidence> evidence(columns.size());
  for (auto path = paths.begin(); path != paths.end() && row_count > 0; ++path) {
    const auto table = std::make_shared<CsvTable>(*path, layout);
    for (std::optional<CsvRow> row; row_count > 0 && (row = next_sound_row(*table, layout)); --row_count) {
      for (std::size_t i = 0; i < columns.size(); ++i) {
        const std::string& text = row->fields[i];
        if (trimmed(text).empty()) continue;
        const std::size_t type = narrowest_type(text);
        Evidence& seen = evidence[i];
        seen.type = std::max(seen.type, type);
        ++(kWideningTypes[type] == string ? seen.texts : seen.numbers);
        if (kWideningTypes[type] == string && is_formatted_number(text)) ++seen.formatted;
        if (seen.texts == 0 || seen.refuse_first_text) continue;
        seen.refuse_first_text = [table, line = row->line, i, text] {
          table->fail(line, i,
                      "is '" + text +
                          "', not a plain number, in a column of numbers. Correct it, set na_value, or give the "
                          "column's type in column_defaults");
        };
      }
    }
  }
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (columns[i].dtype != invalid) continue;
    const Evidence& seen = evidence[i];
    if (seen.is_doubtful()) seen.refuse_first_text();
    const DType type = seen.numbers > 0 ? kWideningTypes[seen.type] : string;
    columns[i] = type == string ? CsvColumn("") : CsvColumn(Literal(0).to_tensor(type));
  }
}

void CsvBlocks::store(CsvRow& row, std::int64_t position, std::vector<Tensor>& block) const {
  for (std::size_t i = 0; i < columns_.size(); ++i) {
    with_type(columns_[i].dtype, [&]<class T>(const T& /*type*/) {
      std::string& text = row.fields[i];
      T& value = block[i].mutable_values<T>()[position];
      if (std::same_as<T, std::string> ? !text.empty() : !trimmed(text).empty()) {
        if (!parse(text, value)) table_.fail(row.line, i, detail::concat("is '", text, "', which is no ", dtype_of<T>));
      } else if (columns_[i].default_value.defined()) {
        value = columns_[i].default_value.item<T>();
      } else {
        table_.fail(row.line, i, "is empty, and has no default");
      }
    });
  }
}

std::optional<std::vector<Tensor>> CsvBlocks::operator()() {
  std::vector<Tensor> block;
  block.reserve(columns_.size());
  for (const CsvColumn& column : columns_) block.push_back(Tensor::uninitialized(column.dtype, {kBlockRows}));
  std::int64_t count = 0;
  try {
    for (std::optional<CsvRow> row; !error_ && count < kBlockRows && (row = table_.next()); ++count)
      store(*row, count, block);
  } catch (const Error&) {
    error_ = std::current_exception();
  }
  if (count == 0 && error_) std::rethrow_exception(std::exchange(error_, nullptr));
  if (count == 0) return std::nullopt;
  for (Tensor& column : block) column = Tensor(column.dtype(), {count}, column.buffer());
  return block;
}

}  // namespace tfcpp::data
