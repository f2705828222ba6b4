#pragma once

#include <concepts>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "tfcpp/core/scope.h"
#include "tfcpp/dispatch/concrete_function.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/graph/graph.h"
#include "tfcpp/graph/graph_def.h"

/// Logs for TensorBoard. Each function writes to the thread's default writer, and returns a bool scalar that says
/// whether it did. In a trace it adds an op, which writes at each call to the writer that was the default then.
namespace tfcpp::summary {

class EventFile;

/// A step or a condition. A variable is read, and a callable called, for each summary.
class LazyScalar {
 public:
  /// Unset.
  LazyScalar() = default;
  template <std::integral T>
  LazyScalar(T number) : LazyScalar(Literal(number).to_tensor()) {}
  LazyScalar(const Tensor& tensor);
  LazyScalar(const Variable& variable);
  template <std::invocable F>
    requires(!std::convertible_to<F, Tensor> && !std::same_as<F, Tensor>)
  LazyScalar(F callable) : read_([callable] { return Operand(callable()).to_tensor(); }) {}

  bool is_set() const { return static_cast<bool>(read_); }
  Tensor operator()() const { return read_(); }

 private:
  std::function<Tensor()> read_;
};

struct StepOptions {
  /// Unset, it is the default step.
  LazyScalar step{};
};

/// An event file. Copies share it, and any thread may write to it. An event is in the file when its call returns.
class SummaryWriter {
 public:
  explicit SummaryWriter(std::shared_ptr<EventFile> file) : file_(std::move(file)) {}

  /// Makes it the thread's writer, and `step` the default step, until the scope ends.
  Scope as_default(const StepOptions& options = {}) const;
  /// The same, with no end.
  void set_as_default(const StepOptions& options = {}) const;
  /// Waits until the events are on the disk.
  void flush() const;
  /// Flushes. Writing to it afterwards is an error.
  void close() const;

 private:
  std::shared_ptr<EventFile> file_;
};

struct FileWriterOptions {
  std::string filename_suffix = ".v2";
};

/// Starts a new file in `logdir`, which it makes if need be.
SummaryWriter create_file_writer(const std::filesystem::path& logdir, const FileWriterOptions& options = {});
/// A writer that writes nothing.
SummaryWriter create_noop_writer();
/// Flushes the default writer, if there is one.
void flush();

/// Until the scope ends, the thread's summaries are written only when `condition`, a bool scalar, holds.
Scope record_if(const LazyScalar& condition);
Tensor should_record_summaries();

struct SummaryOptions {
  LazyScalar step{};
  /// Markdown.
  std::string description{};
};

/// `data` is one real number. It is stored as float32.
Tensor scalar(const std::string& name, const Operand& data, const SummaryOptions& options = {});

/// `data` is Markdown: a string, or a tensor of them that is shown as a table.
Tensor text(const std::string& name, const Tensor& data, const SummaryOptions& options = {});
Tensor text(const std::string& name, const std::string& data, const SummaryOptions& options = {});

struct HistogramOptions {
  LazyScalar step{};
  int buckets = 30;
  std::string description{};
};
/// Counts the finite elements of `data`, in buckets of one width from the least to the greatest.
Tensor histogram(const std::string& name, const Operand& data, const HistogramOptions& options = {});

struct MediaOptions {
  LazyScalar step{};
  /// How many of the batch to keep.
  int max_outputs = 3;
  std::string description{};
};
/// `data` is [batch, height, width, 1 to 4 channels]: uint8, or floats from 0 to 1, to which they are clipped.
Tensor image(const std::string& name, const Tensor& data, const MediaOptions& options = {});
/// `data` is [batch, frames, channels]: floats from -1 to 1.
Tensor audio(const std::string& name, const Tensor& data, int sample_rate, const MediaOptions& options = {});

/// These write at once, even in a trace.
Tensor graph(const GraphDef& graph_data);
Tensor graph(const Graph& graph_data);
Tensor graph(const ConcreteFunction& graph_data);

namespace experimental {

/// The thread's default step.
void set_step(const LazyScalar& step);
LazyScalar get_step();
/// Writes serialized `Summary` messages, such as TensorFlow 1's summary ops return, as one event.
Tensor write_raw_pb(const Tensor& tensor, const StepOptions& options = {});

}  // namespace experimental
}  // namespace tfcpp::summary
