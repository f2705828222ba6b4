#pragma once

#include "tfcpp/data/dataset.h"

/// CSV files in UTF-8, plain or gzipped. An error names the file, the line and the cause.
namespace tfcpp::data::inline experimental {

/// A column's type: int32, int64, float32, float64 or string. A dtype requires a value in every row, and a value is
/// the default for an empty field.
struct CsvColumn {
  CsvColumn(DType required) : dtype(required) {}
  CsvColumn(const Tensor& fallback) : dtype(fallback.dtype()), default_value(fallback) {}
  template <std::convertible_to<Literal> T>
  CsvColumn(const T& fallback) : CsvColumn(Literal(fallback).to_tensor()) {}

  DType dtype;
  Tensor default_value;
};

struct CsvOptions {
  /// Whether each file's first row is left out.
  bool header = false;
  /// Unset, it is a comma, unless the first row has none and has semicolons or tabs.
  std::optional<char> field_delim{};
  bool use_quote_delim = true;
  /// A field that counts as empty.
  std::string na_value{};
  /// Rising positions of the columns to read, or else of those to leave out.
  std::vector<std::int64_t> select_cols{};
  std::vector<std::int64_t> exclude_cols{};
  /// How many lines of each file come before the table.
  std::int64_t skip_lines = 0;
  /// If false, strings are read as bytes, whatever their encoding.
  bool require_utf8 = true;
};

/// A scalar for each column of each row.
DatasetOf<std::vector<Tensor>> CsvDataset(const Filenames& filenames, const std::vector<CsvColumn>& record_defaults,
                                          const CsvOptions& options = {});

struct MakeCsvOptions {
  /// Unset, they come from each file's header.
  std::vector<std::string> column_names{};
  /// By name. Other columns get the narrowest type that fits their first rows, and default to 0 or "".
  std::map<std::string, CsvColumn> column_defaults{};
  /// Unset, they are all the columns. A header may have them in any order and letter case.
  std::vector<std::string> select_columns{};
  std::optional<char> field_delim{};
  bool use_quote_delim = true;
  std::string na_value{};
  bool header = true;
  /// Unset, the rows repeat for ever.
  std::optional<std::int64_t> num_epochs{};
  bool shuffle = true;
  std::int64_t shuffle_buffer_size = 10000;
  std::optional<std::int64_t> shuffle_seed{};
  std::int64_t prefetch_buffer_size = AUTOTUNE;
  std::int64_t num_parallel_reads = 1;
  /// Whether parallel reads may give their rows in any order.
  bool sloppy = false;
  /// Empty for all of them.
  std::optional<std::int64_t> num_rows_for_inference = 100;
  bool ignore_errors = false;
  std::int64_t skip_lines = 0;
  bool require_utf8 = true;
};

using Columns = std::map<std::string, Tensor>;

/// Batches of columns, by name.
DatasetOf<Columns> make_csv_dataset(const Filenames& file_pattern, std::int64_t batch_size,
                                    const MakeCsvOptions& options = {});
/// The same, with one column set apart.
DatasetOf<std::tuple<Columns, Tensor>> make_csv_dataset(const Filenames& file_pattern, std::int64_t batch_size,
                                                        const std::string& label_name,
                                                        const MakeCsvOptions& options = {});

}  // namespace tfcpp::data::inline experimental
