#include "tfcpp/data/csv.h"

#include "core/thread_state.h"
#include "data/csv_table.h"
#include "data/dataset_op.h"

namespace tfcpp::data {
namespace {

using Rows = DatasetOf<std::vector<Tensor>>;

/// libtensorflow's own reader names no line in its errors, and takes neither byte order marks nor blank lines.
Rows read_rows(const Tensor& filenames, const CsvLayout& layout, std::vector<CsvColumn> columns) {
  ElementSpec block(Kind::tuple);
  for (auto& [dtype, fallback] : columns) {
    if (fallback.defined() && fallback.size() == 0) fallback = {};
    const bool is_known = dtype == int32 || dtype == int64 || dtype == float32 || dtype == float64 || dtype == string;
    if (!is_known || (fallback.defined() && (fallback.is_symbolic() || fallback.size() != 1))) {
      throw InvalidArgumentError(
          "Expected CSV column ", block.items.size() + 1,
          " to be int32, int64, float32, float64 or string, with at most one default value, got ",
          fallback.defined() ? fallback.spec() : TensorSpec{{}, dtype});
    }
    block.add(TensorSpec{{-1}, dtype});
  }
  const auto open = [layout, columns](const std::vector<Tensor>& name) -> runtime::Callback {
    const auto blocks = std::make_shared<CsvBlocks>(name[0].item<std::string>(), layout, columns);
    return [blocks](const std::vector<Tensor>& /*nothing*/) { return (*blocks)(); };
  };
  return Rows(generate(Dataset::from_tensor_slices(filenames), open, block).unbatch());
}

void check_positions(const std::vector<std::int64_t>& positions, const char* what) {
  if (!positions.empty() &&
      (positions[0] < 0 || std::ranges::adjacent_find(positions, std::greater_equal()) != positions.end()))
    throw InvalidArgumentError("CsvDataset: expected ", what, " to rise from 0 or more, got ", detail::join(positions));
}

/// The names of the wanted columns, and where in each file they are.
std::vector<std::string> choose_columns(const std::vector<std::string>& paths, const MakeCsvOptions& options,
                                        CsvLayout& layout) {
  if (options.column_names.empty()) {
    if (!options.header) throw InvalidArgumentError("make_csv_dataset: without a header, it needs column_names");
    layout.names =
        options.select_columns.empty() ? read_column_names(paths[0], layout.dialect) : options.select_columns;
    return layout.names;
  }
  std::vector<std::string> names;
  for (const std::string& name : options.column_names) {
    if (std::ranges::count(options.column_names, name) > 1)
      throw InvalidArgumentError("make_csv_dataset: column_names has '", name, "' twice");
    if (options.select_columns.empty() || std::ranges::count(options.select_columns, name) > 0)
      names.push_back(name);
    else
      layout.excluded.push_back(&name - options.column_names.data());
  }
  layout.count = names.size();
  return names;
}

std::size_t position_of(const std::string& name, const std::vector<std::string>& names, const char* argument) {
  const auto found = std::ranges::find(names, name);
  if (found != names.end()) return found - names.begin();
  throw InvalidArgumentError("make_csv_dataset: ", argument, " has '", name,
                             "', but the columns are: ", detail::join(names));
}

}  // namespace

inline namespace experimental {

Rows CsvDataset(const Filenames& filenames, const std::vector<CsvColumn>& record_defaults, const CsvOptions& options) {
  check_positions(options.select_cols, "select_cols");
  check_positions(options.exclude_cols, "exclude_cols");
  if (!options.select_cols.empty() &&
      (options.select_cols.size() != record_defaults.size() || !options.exclude_cols.empty()))
    throw InvalidArgumentError(
        "CsvDataset: expected select_cols to match record_defaults in length, with no exclude_cols");
  CsvLayout layout{.dialect = {options.field_delim, options.use_quote_delim, options.skip_lines, options.require_utf8},
                   .header = options.header,
                   .na_value = options.na_value,
                   .selected = options.select_cols,
                   .excluded = options.exclude_cols,
                   .count = record_defaults.size()};
  // A lone column's semicolons and tabs are its text.
  if (!options.field_delim && record_defaults.size() == 1 && options.select_cols.empty() &&
      options.exclude_cols.empty())
    layout.dialect.delimiter = ',';
  if (!options.exclude_cols.empty() &&
      options.exclude_cols.back() >= std::ssize(record_defaults) + std::ssize(options.exclude_cols))
    throw InvalidArgumentError("CsvDataset: exclude_cols has ", options.exclude_cols.back(),
                               ", which is past the last column");
  return read_rows(filenames.tensor(), layout, record_defaults);
}

DatasetOf<Columns> make_csv_dataset(const Filenames& file_pattern, std::int64_t batch_size,
                                    const MakeCsvOptions& options) {
  const auto paths = [&] {
    const Scope eager = eager_scope();
    return matching_files(file_pattern).to_vector<std::string>();
  }();
  CsvLayout layout{.dialect = {options.field_delim, options.use_quote_delim, options.skip_lines, options.require_utf8},
                   .header = options.header,
                   .na_value = options.na_value,
                   .ignore_errors = options.ignore_errors};
  const std::vector<std::string> names = choose_columns(paths, options, layout);
  for (const std::string& name : options.select_columns) position_of(name, names, "select_columns");
  std::vector<CsvColumn> columns(names.size(), invalid);
  for (const auto& [name, column] : options.column_defaults)
    columns[position_of(name, names, "column_defaults")] = column;
  if (options.column_defaults.size() < names.size())
    infer_columns(paths, layout, options.num_rows_for_inference.value_or(INT64_MAX), columns);

  DatasetOf<> files = Dataset::from_tensor_slices(Tensor::copy_of(paths));
  if (options.shuffle) files = files.shuffle(paths.size(), {.seed = options.shuffle_seed});
  const auto read = [&](const Tensor& path) {
    const Rows rows = read_rows(Filenames(path).tensor(), layout, columns);
    return options.ignore_errors ? rows.ignore_errors() : rows;
  };
  const std::int64_t at_once = options.num_parallel_reads;
  Rows rows = at_once == 1 ? files.flat_map(read) : files.interleave(read, {at_once, 1, at_once, !options.sloppy});
  if (options.shuffle) rows = rows.shuffle(options.shuffle_buffer_size, {.seed = options.shuffle_seed});
  if (options.num_epochs != 1) rows = rows.repeat(options.num_epochs.value_or(-1));
  const auto by_name = [&](const std::vector<Tensor>& batch) {
    Columns named;
    for (std::size_t i = 0; i < names.size(); ++i) named[names[i]] = batch[i];
    return named;
  };
  return rows.batch(batch_size, {.drop_remainder = !options.num_epochs})
      .map(by_name)
      .prefetch(options.prefetch_buffer_size);
}

DatasetOf<std::tuple<Columns, Tensor>> make_csv_dataset(const Filenames& file_pattern, std::int64_t batch_size,
                                                        const std::string& label_name, const MakeCsvOptions& options) {
  const DatasetOf<Columns> batches = make_csv_dataset(file_pattern, batch_size, options);
  position_of(label_name, batches.element_spec().keys, "label_name");
  return batches.map([&](Columns columns) {
    const Tensor label = columns.extract(label_name).mapped();
    return std::tuple(columns, label);
  });
}

}  // namespace experimental
}  // namespace tfcpp::data
