#include <chrono>
#include <format>

#include "keras/callbacks/learning_rates.h"
#include "keras/support/checks.h"
#include "keras/training/trainer.h"
#include "tfcpp/core/file.h"
#include "tfcpp/distribute/distribute.h"
#include "tfcpp/keras/callbacks.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/summary/summary.h"

namespace tfcpp::keras::callbacks {
namespace {

using Clock = std::chrono::steady_clock;

double per_second(std::int64_t steps, Clock::time_point start) {
  return static_cast<double>(steps) / std::chrono::duration<double>(Clock::now() - start).count();
}

/// A vector as a row, a matrix on its side, and a third axis as a batch. Undefined for any other rank.
Tensor as_pictures(const Tensor& weight) {
  const Tensor values = squeeze(cast(weight, float32));
  if (values.rank() == 1) return reshape(values, {1, -1, 1, 1});
  if (values.rank() == 2)
    return expand_dims(expand_dims(values.shape()[0] > values.shape()[1] ? transpose(values) : values, 0), -1);
  if (values.rank() != 3) return {};
  const bool channels_last = backend::image_data_format() == ChannelOrder::channels_last;
  return expand_dims(channels_last ? transpose(values, {.perm = {2, 0, 1}}) : values, -1);
}

void write_weights(const Model& model, bool with_pictures) {
  for (const Variable& weight : model.weights()) {
    const std::string path = weight_info(weight).path;
    summary::histogram(path + "/histogram", weight);
    if (const Tensor pictures = with_pictures ? as_pictures(weight) : Tensor(); pictures.defined())
      summary::image(path + "/image", pictures);
  }
}

void write_embeddings(const Model& model, const TensorBoardOptions& options) {
  const auto& metadata = options.embeddings_metadata;
  for (const auto& [name, file] : metadata) model.get_layer(name);
  const auto quoted = [](const std::string& text) { return Config(text).to_json(); };
  std::string index;
  for (const Handle<Layer>& layer : model.layers()) {
    if (!layer->class_name().ends_with("Embedding") || layer->own_weights().empty()) continue;
    const Tensor table = cast(layer->own_weights()[0], float32);
    std::string rows;
    for (std::int64_t written = 0; const float value : table.to_vector<float>())
      rows += std::format("{}{}", value, ++written % table.shape()[-1] == 0 ? '\n' : '\t');
    const std::string file = layer->name() + ".tsv";
    detail::replace_file(options.log_dir + '/' + file, rows);
    index += detail::concat("embeddings {\n  tensor_name: ", quoted(layer->name()), "\n  tensor_path: ", quoted(file));
    if (metadata.contains(layer->name())) index += "\n  metadata_path: " + quoted(metadata.at(layer->name()));
    index += "\n}\n";
  }
  detail::replace_file(options.log_dir + "/projector_config.pbtxt", index);
}

}  // namespace

struct TensorBoard::Run {
  /// Directs the thread's summaries to a folder, whose file is made at first need.
  Scope writing(const std::string& log_dir, const std::string& folder, std::int64_t step) {
    if (!writers.contains(folder)) writers.emplace(folder, summary::create_file_writer(log_dir + '/' + folder));
    return writers.at(folder).as_default({.step = step});
  }

  std::map<std::string, summary::SummaryWriter> writers;
  std::int64_t batches = 0;
  std::int64_t batches_before_epoch = 0;
  Clock::time_point epoch_start;
  Clock::time_point batch_start;
};

TensorBoard::TensorBoard(const TensorBoardOptions& options) : options_(options), run_(std::make_unique<Run>()) {
  if (options.log_dir.empty()) throw InvalidArgumentError("TensorBoard: expected a log_dir, got an empty name");
  require_non_negative(options.histogram_freq, "histogram_freq");
  require_non_negative(options.embeddings_freq, "embeddings_freq");
}
TensorBoard::~TensorBoard() = default;

void TensorBoard::on_train_begin() {
  run_->batches = 0;
  const auto trace = options_.write_graph ? Trainer::of(model()).trace_of_fit() : std::nullopt;
  if (!distribute::is_chief()) return;
  const Scope writing = run_->writing(options_.log_dir, "train", 0);
  if (trace) summary::graph(*trace);
}

void TensorBoard::on_train_end(const Logs& /*logs*/) {
  for (const auto& [folder, writer] : std::exchange(run_->writers, {})) writer.close();
}

void TensorBoard::on_epoch_begin(int /*epoch*/) {
  run_->batches_before_epoch = run_->batches;
  run_->epoch_start = Clock::now();
}

void TensorBoard::on_train_batch_begin(std::int64_t /*batch*/) { run_->batch_start = Clock::now(); }

void TensorBoard::on_train_batch_end(std::int64_t /*batch*/, const BatchLogs& logs) {
  if (!options_.update_freq.is_due_after(++run_->batches) || !distribute::is_chief()) return;
  const Scope writing = run_->writing(options_.log_dir, "train", run_->batches);
  if (options_.write_steps_per_second) summary::scalar("batch_steps_per_second", per_second(1, run_->batch_start));
  for (const auto& [name, value] : logs.all()) summary::scalar("batch_" + name, value);
}

void TensorBoard::on_test_end(const Logs& logs) {
  if (!distribute::is_chief()) return;
  const auto iterations = model().optimizer()->iterations().value().item<std::int64_t>();
  const Scope writing = run_->writing(options_.log_dir, "validation", iterations);
  for (const auto& [name, value] : logs) summary::scalar("evaluation_" + name + "_vs_iterations", value);
}

void TensorBoard::on_epoch_end(int epoch, Logs& logs) {
  if (!distribute::is_chief()) return;
  Logs figures = logs;
  log_rates(model(), figures);
  if (options_.write_steps_per_second)
    figures["steps_per_second"] = per_second(run_->batches - run_->batches_before_epoch, run_->epoch_start);
  for (const auto& [name, value] : figures) {
    const bool validated = name.starts_with("val_");
    const Scope writing = run_->writing(options_.log_dir, validated ? "validation" : "train", epoch);
    summary::scalar("epoch_" + name.substr(validated ? 4 : 0), value);
  }
  const auto is_due = [&](int freq) { return freq > 0 && epoch % freq == 0; };
  const Scope writing = run_->writing(options_.log_dir, "train", epoch);
  if (is_due(options_.histogram_freq)) write_weights(model(), options_.write_images);
  if (is_due(options_.embeddings_freq)) write_embeddings(model(), options_);
}

Handle<TensorBoard> tensor_board(const TensorBoardOptions& options) { return make<TensorBoard>(options); }

}  // namespace tfcpp::keras::callbacks
