// Which writer a summary goes to, and when.
#include "summary/recording.h"

#include "core/thread_state.h"
#include "runtime/callback.h"
#include "summary/event_file.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/math.h"

namespace tfcpp::summary {
namespace {

struct Defaults {
  std::shared_ptr<EventFile> file;
  LazyScalar step;
  LazyScalar condition;
};

/// A destructor that runs after the thread's own gets new ones.
Defaults& defaults() {
  static constinit thread_local Defaults* current = nullptr;
  if (current == nullptr) {
    current = new Defaults();
    static thread_local const Scope freeing([] { delete std::exchange(current, nullptr); });
  }
  return *current;
}

void check_scalar(const Tensor& value, bool has_its_dtype, const char* what) {
  if (!has_its_dtype || !value.shape().is_compatible_with(Shape()))
    throw InvalidArgumentError("expected ", what, " scalar, got ", value.spec());
}

void check_step(const Tensor& step) { check_scalar(step, is_integer(step.dtype()), "the step to be an integer"); }
void check_condition(const Tensor& flag) { check_scalar(flag, flag.dtype() == bool_, "the condition to be a bool"); }

Tensor step_or_default(const LazyScalar& step) {
  if (!step.is_set() && !defaults().step.is_set())
    throw InvalidArgumentError("expected a step. Pass {.step = ...} here or to as_default, or call set_step");
  const Tensor value = (step.is_set() ? step : defaults().step)();
  check_step(value);
  return value;
}

bool is_known_false(const Tensor& flag) { return !flag.is_symbolic() && !flag.item<bool>(); }

Tensor write_now(EventFile& file, const Tensor& condition, const Tensor& step, const Tensor& data,
                 const Encoder& encode) {
  const Scope unseen_by_tapes = eager_scope();
  check_condition(condition);
  if (is_known_false(condition)) return condition;
  check_step(step);
  proto::Event event;
  event.set_step(cast(step, int64).item<std::int64_t>());
  encode(data, event);
  file.write(std::move(event));
  return condition;
}

}  // namespace

LazyScalar::LazyScalar(const Tensor& tensor) : read_([tensor] { return tensor; }) {}
LazyScalar::LazyScalar(const Variable& variable) : read_([variable] { return variable.value(); }) {}

Tensor record(const std::string& name, const Tensor& data, const LazyScalar& step, const Encoder& encode) {
  const auto named = [name](const auto& action) { return detail::explaining("Cannot write summary", name, action); };
  return named([&] {
    const Tensor condition = should_record_summaries();
    if (is_known_false(condition)) return constant(false);
    const auto file = defaults().file;
    if (executing_eagerly()) return write_now(*file, condition, step_or_default(step), data, encode);

    const Tensor token = runtime::callback_token([named, file, encode](std::vector<Tensor> values) {
      return std::vector{named([&] { return write_now(*file, values[0], values[1], values[2], encode); })};
    });
    const Tensor written = execute(runtime::callback_op().name, {condition, step_or_default(step), data, token},
                                   {{"Tout", std::vector{bool_}}}, {"write_summary"})[0];
    written.set_shape(Shape());
    return written;
  });
}

Tensor should_record_summaries() {
  if (!defaults().file || !defaults().condition.is_set()) return Literal(defaults().file != nullptr).to_tensor();
  const Tensor condition = defaults().condition();
  check_condition(condition);
  return condition;
}

Scope record_if(const LazyScalar& condition) { return scoped_set(defaults().condition, condition); }

Scope SummaryWriter::as_default(const StepOptions& options) const {
  const Defaults before = defaults();
  set_as_default(options);
  return Scope([before, restores_step = options.step.is_set()] {
    defaults().file = before.file;
    if (restores_step) defaults().step = before.step;
  });
}

void SummaryWriter::set_as_default(const StepOptions& options) const {
  defaults().file = file_;
  if (options.step.is_set()) defaults().step = options.step;
}

void SummaryWriter::flush() const {
  if (file_) file_->flush();
}

void SummaryWriter::close() const {
  if (file_) file_->close();
}

SummaryWriter create_file_writer(const std::filesystem::path& logdir, const FileWriterOptions& options) {
  return SummaryWriter(std::make_shared<EventFile>(logdir, options.filename_suffix));
}

SummaryWriter create_noop_writer() { return SummaryWriter(nullptr); }
void flush() { SummaryWriter(defaults().file).flush(); }

void experimental::set_step(const LazyScalar& step) { defaults().step = step; }
LazyScalar experimental::get_step() { return defaults().step; }

}  // namespace tfcpp::summary
