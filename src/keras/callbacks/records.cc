// The callbacks that keep files of a model or of its figures.
#include <algorithm>
#include <cerrno>
#include <cmath>
#include <filesystem>
#include <format>
#include <fstream>
#include <ranges>

#include "keras/support/assignments.h"
#include "keras/training/progress_bar.h"
#include "keras/training/ranks.h"
#include "tfcpp/core/file.h"
#include "tfcpp/distribute/distribute.h"
#include "tfcpp/keras/callbacks.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/array.h"

namespace tfcpp::keras::callbacks {
namespace {

namespace fs = std::filesystem;

/// As Python prints a float.
std::string float_text(double value) {
  if (!std::isfinite(value)) return std::isnan(value) ? "nan" : std::format("{}", value);
  const bool is_plain = value == 0 || (std::abs(value) >= 1e-4 && std::abs(value) < 1e16);
  std::array<char, 32> digits{};
  const auto format = is_plain ? std::chars_format::fixed : std::chars_format::scientific;
  const std::string text(digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), value, format).ptr);
  return is_plain && value == std::floor(value) ? text + ".0" : text;
}

using Counts = std::map<std::string, std::int64_t>;

/// The text of a field such as "loss:.2f".
std::string field_text(const std::string& field, const Counts& counts, const Logs& logs) {
  const std::string name = field.substr(0, field.find(':'));
  const std::string format = '{' + field.substr(name.size()) + '}';
  try {
    if (counts.contains(name)) return std::vformat(format, std::make_format_args(counts.at(name)));
    if (logs.contains(name))
      return name == field ? float_text(logs.at(name)) : std::vformat(format, std::make_format_args(logs.at(name)));
  } catch (const std::format_error& error) {
    throw InvalidArgumentError("{", field, "} has a ", error.what());
  }
  throw InvalidArgumentError("expected a field to be one of ", detail::join(std::views::keys(counts)), ", ",
                             detail::join(std::views::keys(logs)), ", got '", name, "'");
}

/// Python's `str.format`.
std::string with_fields(const std::string& pattern, const Counts& counts, const Logs& logs) {
  std::string text;
  for (std::size_t i = 0; i < pattern.size(); ++i) {
    const char next = pattern[i];
    if (next != '{' && next != '}') {
      text += next;
    } else if (pattern[i + 1] == next) {
      text += pattern[i++];
    } else {
      const std::size_t end = pattern.find('}', i + 1);
      if (next == '}' || end == std::string::npos) throw InvalidArgumentError("a brace has no partner. Write it twice");
      text += field_text(pattern.substr(i + 1, end - i - 1), counts, logs);
      i = end;
    }
  }
  return text;
}

Fit& running_fit(const Model& model) {
  if (Fit* fit = Trainer::of(model).running_fit) return *fit;
  throw FailedPreconditionError("BackupAndRestore works only in `fit`");
}

bool is_there(const fs::path& path) {
  std::error_code error;
  const bool found = fs::exists(path, error);
  if (error) detail::throw_errno(error.value(), "Cannot read '" + path.string() + "'");
  return found;
}

void rename_file(const fs::path& from, const fs::path& to) {
  std::error_code error;
  fs::rename(from, to, error);
  if (error) detail::throw_errno(error.value(), "Cannot rename '" + from.string() + "' to '" + to.string() + "'");
}

void remove_file(const fs::path& path) {
  std::error_code error;
  fs::remove(path, error);
  if (error) detail::throw_errno(error.value(), "Cannot remove '" + path.string() + "'");
}

fs::path latest_backup(const std::string& folder) { return fs::path(folder) / "latest.npz"; }
fs::path previous_backup(const std::string& folder) { return fs::path(folder) / "previous.npz"; }

/// Returns the progress: the epoch, the batch, and the three numbers of the feed's position.
Tensor restore(const fs::path& path, const std::vector<Variable>& state) {
  const auto saved = np::load_npz(path);
  std::vector<Tensor> values;
  while (saved.contains(std::to_string(values.size()))) values.push_back(saved.at(std::to_string(values.size())));
  if (!saved.contains("progress") || saved.at("progress").spec() != TensorSpec{{5}, int64})
    throw DataLossError("BackupAndRestore: '", path.string(), "' is not a backup");
  Assignments assignments;
  assignments.add(state, values,
                  "BackupAndRestore: '" + path.string() + "' is from another model. Delete it to start anew");
  assignments.commit();
  return saved.at("progress");
}

/// Undefined if there is no backup.
Tensor restore_newest(const std::string& folder, const std::vector<Variable>& state) {
  detail::make_folder_for(latest_backup(folder));
  const bool has_previous = is_there(previous_backup(folder));
  if (!has_previous && !is_there(latest_backup(folder))) return {};
  try {
    return restore(latest_backup(folder), state);
  } catch (const Error&) {
    if (!has_previous) throw;
    return restore(previous_backup(folder), state);
  }
}

/// A spreadsheet would compute a name that starts like a formula.
std::string as_text(const std::string& name) { return name.find_first_of("=+-@\t\r") == 0 ? '\'' + name : name; }

std::string csv_cell(const std::string& text, const std::string& separator) {
  if (text.find_first_of(separator + "\"\r\n") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char letter : text) quoted.append(letter == '"' ? 2 : 1, letter);
  return quoted + '"';
}

}  // namespace

ModelCheckpoint::ModelCheckpoint(std::string filepath, const ModelCheckpointOptions& options)
    : MonitorCallback(options.monitor, options.mode), filepath_(std::move(filepath)), options_(options) {
  const char* const ending = options.save_weights_only ? ".weights.h5" : ".keras";
  if (!filepath_.ends_with(ending)) {
    throw InvalidArgumentError("ModelCheckpoint: ", options.save_weights_only ? "with" : "without",
                               " save_weights_only, expected a path that ends in ", ending, ", got '", filepath_, "'");
  }
  set_best(options.initial_value_threshold);
}

void ModelCheckpoint::on_train_batch_end(std::int64_t batch, const BatchLogs& logs) {
  if (options_.save_freq.is_due_after(++batches_)) save(batch, logs.all());
}

void ModelCheckpoint::on_epoch_end(int epoch, Logs& logs) {
  epoch_ = epoch;
  if (options_.save_freq.is_epoch()) save({}, logs);
}

void ModelCheckpoint::save(std::optional<std::int64_t> batch, const Logs& logs) {
  const auto say = [&](const auto&... words) {
    if (options_.verbose > 0) print_line(detail::concat("Epoch ", epoch_ + 1, ": ", words...));
  };
  const std::optional<double> value = options_.save_best_only ? monitored(logs) : std::nullopt;
  if (value && !improves(*value, best())) {
    say(options_.monitor, " is ", *value, ", which is no improvement");
    return;
  }
  // An epoch without validation must not replace the best model.
  if (options_.save_best_only && !value && best()) return;

  Counts counts{{"epoch", epoch_ + 1}};
  if (batch) counts["batch"] = *batch + 1;
  const std::string path = detail::explaining("ModelCheckpoint cannot fill in", filepath_,
                                              [&] { return with_fields(filepath_, counts, logs); });
  if (distribute::is_chief()) detail::make_folder_for(path);
  options_.save_weights_only ? model().save_weights(path) : model().save(path);
  if (value) set_best(value);
  say("saved ", path);
}

Handle<ModelCheckpoint> model_checkpoint(const std::string& filepath, const ModelCheckpointOptions& options) {
  return make<ModelCheckpoint>(filepath, options);
}

BackupAndRestore::BackupAndRestore(std::string backup_dir, const BackupAndRestoreOptions& options)
    : folder_(std::move(backup_dir)), options_(options) {
  if (folder_.empty()) throw InvalidArgumentError("BackupAndRestore: expected a folder, got an empty name");
}

void BackupAndRestore::on_train_begin() {
  Fit& fit = running_fit(model());
  state_ = Trainer::of(model()).training_state();
  batches_ = 0;
  // Only the chief needs the folder. `fit` gives its variables to the others.
  const Tensor restored = distribute::is_chief() ? restore_newest(folder_, state_) : Tensor();
  if (!on_any_rank(restored.defined())) return;
  const auto progress =
      distribute::broadcast(restored.defined() ? restored : zeros({5}, {.dtype = int64})).to_vector<std::int64_t>();
  fit.epoch = static_cast<int>(progress[0]);
  fit.first_batch = progress[1];
  fit.feed.seek({progress[2], progress[3], progress[4]});
}

// It saves before the next batch rather than after the last, so that a resumed epoch always has a batch left.
void BackupAndRestore::on_train_batch_begin(std::int64_t batch) {
  if (batches_ > 0 && batch > 0 && options_.save_freq.is_due_after(batches_))
    save(running_fit(model()).epoch, batch, true);
  ++batches_;
}

void BackupAndRestore::on_epoch_end(int epoch, Logs& /*logs*/) {
  if (options_.save_freq.is_epoch() || options_.save_freq.is_due_after(batches_)) save(epoch + 1, 0, false);
}

void BackupAndRestore::save(int epoch, std::int64_t batch, bool batch_is_taken) const {
  if (!distribute::is_chief()) return;
  const auto [seed, pass, taken] = running_fit(model()).feed.position();
  const std::array<std::int64_t, 5> progress{epoch, batch, seed, pass, batch_is_taken ? taken - 1 : taken};
  std::map<std::string, Tensor> arrays{{"progress", Tensor::copy_of(progress)}};
  for (std::size_t i = 0; i < state_.size(); ++i) arrays[std::to_string(i)] = state_[i];
  if (options_.double_checkpoint && is_there(latest_backup(folder_)))
    rename_file(latest_backup(folder_), previous_backup(folder_));
  np::savez(latest_backup(folder_), arrays);
}

void BackupAndRestore::on_train_end(const Logs& /*logs*/) {
  state_.clear();
  if (!options_.delete_checkpoint || !distribute::is_chief()) return;
  remove_file(previous_backup(folder_));
  remove_file(latest_backup(folder_));
  std::error_code ignored;  // The folder may have other files.
  if (!fs::is_symlink(folder_, ignored)) fs::remove(folder_, ignored);
}

Handle<BackupAndRestore> backup_and_restore(const std::string& backup_dir, const BackupAndRestoreOptions& options) {
  return make<BackupAndRestore>(backup_dir, options);
}

CSVLogger::CSVLogger(std::string filename, const CSVLoggerOptions& options)
    : filename_(std::move(filename)), options_(options) {
  if (options.separator.size() != 1 || options.separator.find_first_of("\"\r\n") == 0)
    throw InvalidArgumentError("CSVLogger: expected one character as the separator, got '", options.separator, "'");
}

void CSVLogger::on_train_begin() {
  if (!distribute::is_chief()) return;
  columns_.clear();
  detail::make_folder_for(filename_);
  if (!std::ofstream(filename_, options_.append ? std::ios::app : std::ios::trunc))
    detail::throw_errno(errno, "Cannot write '" + filename_ + "'");
}

void CSVLogger::on_epoch_end(int epoch, Logs& logs) {
  if (!distribute::is_chief()) return;
  if (columns_.empty()) {
    std::ranges::copy(std::views::keys(logs), std::back_inserter(columns_));
    // Validation may start in a later epoch.
    if (std::ranges::none_of(columns_, [](const std::string& name) { return name.starts_with("val_"); })) {
      for (const std::string& name : std::views::keys(logs)) columns_.push_back("val_" + name);
    }
    std::error_code ignored;  // Writing reports it.
    if (!fs::is_regular_file(filename_, ignored) || fs::is_empty(filename_, ignored)) {
      std::vector<std::string> titles;
      std::ranges::transform(columns_, std::back_inserter(titles), as_text);
      write_row("epoch", titles);
    }
  }
  std::vector<std::string> cells;
  cells.reserve(columns_.size());
  for (const std::string& name : columns_) cells.push_back(logs.contains(name) ? float_text(logs.at(name)) : "NA");
  write_row(std::to_string(epoch), cells);
}

void CSVLogger::write_row(const std::string& first, const std::vector<std::string>& rest) const {
  std::string row = csv_cell(first, options_.separator);
  for (const std::string& text : rest) row += options_.separator + csv_cell(text, options_.separator);
  std::ofstream file(filename_, std::ios::app);
  if (!(file << row << "\r\n" << std::flush)) detail::throw_errno(errno, "Cannot write '" + filename_ + "'");
}

Handle<CSVLogger> csv_logger(const std::string& filename, const CSVLoggerOptions& options) {
  return make<CSVLogger>(filename, options);
}

}  // namespace tfcpp::keras::callbacks
