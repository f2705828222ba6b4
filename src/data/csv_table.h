#pragma once

#include "data/csv_rows.h"
#include "tfcpp/data/csv.h"

namespace tfcpp::data {

/// Which of a file's columns are read.
struct CsvLayout {
  CsvDialect dialect;
  bool header = false;
  std::string na_value{};
  /// Columns are found by these names in the header, if there are any.
  std::vector<std::string> names{};
  /// Or else they are at these positions, or else they are `count` columns around the excluded ones.
  std::vector<std::int64_t> selected{};
  std::vector<std::int64_t> excluded{};
  std::size_t count = 0;
  /// Whether inference passes over the rows that cannot be read.
  bool ignore_errors = false;
};

/// One file's rows, cut down to the wanted columns.
class CsvTable {
 public:
  CsvTable(const std::string& path, const CsvLayout& layout);

  /// A missing value is an empty field. After an error it goes on with the next row.
  std::optional<CsvRow> next();
  /// Throws an error that names a line and one of the wanted columns.
  [[noreturn]] void fail(std::int64_t line, std::size_t column, const std::string& cause) const;

 private:
  void find_columns(const CsvRow& first, const CsvLayout& layout);

  CsvRows rows_;
  std::string na_value_;
  std::optional<CsvRow> first_;
  std::int64_t first_line_ = 0;
  std::size_t written_width_ = 0;  // The fields of the first row.
  std::size_t width_ = 0;          // Those of them that are the table's, and not empty ones at the end.
  std::vector<std::string> header_;
  std::vector<std::size_t> positions_;
};

/// The names in a file's first row.
std::vector<std::string> read_column_names(const std::string& path, const CsvDialect& dialect);

/// Gives each column of dtype `invalid` the narrowest type that fits the first `row_count` rows of the files.
void infer_columns(const std::vector<std::string>& paths, const CsvLayout& layout, std::int64_t row_count,
                   std::vector<CsvColumn>& columns);

/// Reads a table into typed columns, some rows at a time.
class CsvBlocks {
 public:
  CsvBlocks(const std::string& path, const CsvLayout& layout, std::vector<CsvColumn> columns)
      : table_(path, layout), columns_(std::move(columns)) {}

  /// A vector for each column. An error comes after all the rows before it.
  std::optional<std::vector<Tensor>> operator()();

 private:
  void store(CsvRow& row, std::int64_t position, std::vector<Tensor>& block) const;

  CsvTable table_;
  std::vector<CsvColumn> columns_;
  std::exception_ptr error_;
};

}  // namespace tfcpp::data
