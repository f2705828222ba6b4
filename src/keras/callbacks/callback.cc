// The callbacks that every loop has.
#include "tfcpp/keras/callback.h"

#include <algorithm>
#include <ranges>

#include "keras/training/progress_bar.h"

namespace tfcpp::keras {

const Logs& BatchLogs::all() const { return logs_ ? *logs_ : logs_.emplace(read_()); }

double BatchLogs::at(const std::string& name) const {
  if (all().contains(name)) return all().at(name);
  throw NotFoundError("Expected a figure to be one of ", detail::join(std::views::keys(all())), ", got '", name, "'");
}

Callback::~Callback() = default;

Model& Callback::model() const {
  if (model_ == nullptr) throw FailedPreconditionError("The callback has no model. Pass it to fit, or call set_model");
  return *model_;
}

namespace callbacks {
namespace {

/// Also inside a list among them.
template <class T>
bool has_one(const Callbacks& callbacks) {
  return std::ranges::any_of(callbacks, [](const Handle<Callback>& callback) -> bool {
    if (const auto* list = dynamic_cast<const CallbackList*>(&*callback)) return has_one<T>(list->callbacks());
    return dynamic_cast<const T*>(&*callback) != nullptr;
  });
}

template <class T>
void add_if_missing(Callbacks& callbacks) {
  if (!has_one<T>(callbacks)) callbacks.emplace_back(make<T>());
}

template <class Hook, class... Args>
void tell(const Callbacks& callbacks, Hook hook, Args&... args) {
  for (const Handle<Callback>& callback : callbacks) (*callback.*hook)(args...);
}

}  // namespace

void History::on_epoch_end(int epoch, Logs& logs) {
  recorded_.epoch.push_back(epoch);
  for (const auto& [figure, value] : logs) recorded_.history[figure].push_back(value);
}

Handle<History> history() { return make<History>(); }

ProgbarLogger::ProgbarLogger() = default;
ProgbarLogger::~ProgbarLogger() = default;

void ProgbarLogger::set_params(const CallbackParams& params) {
  Callback::set_params(params);
  steps_ = params.steps;
  in_epoch_ = false;
}

void ProgbarLogger::on_epoch_begin(int epoch) {
  const std::string title = detail::concat("Epoch ", epoch + 1, "/", params().epochs, " - ");
  bar_ = std::make_unique<ProgressBar>(title, steps_, params().verbose);
  in_epoch_ = true;
}

void ProgbarLogger::on_train_batch_end(std::int64_t batch, const BatchLogs& logs) {
  if (bar_) bar_->advance(batch + 1, logs);
}

void ProgbarLogger::on_epoch_end(int /*epoch*/, Logs& logs) {
  if (bar_ && !steps_) steps_ = bar_->done();
  in_epoch_ = false;
  on_test_end(logs);
}

void ProgbarLogger::on_test_begin() {
  if (!in_epoch_) bar_ = std::make_unique<ProgressBar>("", steps_, params().verbose);
}

void ProgbarLogger::on_test_batch_end(std::int64_t batch, const BatchLogs& logs) {
  if (!in_epoch_) on_train_batch_end(batch, logs);
}

void ProgbarLogger::on_test_end(const Logs& logs) {
  if (!in_epoch_ && bar_) std::exchange(bar_, nullptr)->finish(logs);
}

void ProgbarLogger::on_predict_begin() { on_test_begin(); }
void ProgbarLogger::on_predict_end() { on_test_end({}); }
void ProgbarLogger::on_predict_batch_end(std::int64_t batch, const Tensors& /*outputs*/) {
  on_test_batch_end(batch, BatchLogs([] { return Logs(); }));
}

Handle<ProgbarLogger> progbar_logger() { return make<ProgbarLogger>(); }

CallbackList::CallbackList(Callbacks callbacks, const CallbackListOptions& options) : callbacks_(std::move(callbacks)) {
  if (options.add_history) add_if_missing<History>(callbacks_);
  if (options.add_progbar) add_if_missing<ProgbarLogger>(callbacks_);
}

void CallbackList::set_model(Model& model) { tell(callbacks_, &Callback::set_model, model); }
void CallbackList::set_params(const CallbackParams& params) { tell(callbacks_, &Callback::set_params, params); }
void CallbackList::on_train_begin() { tell(callbacks_, &Callback::on_train_begin); }
void CallbackList::on_train_end(const Logs& logs) { tell(callbacks_, &Callback::on_train_end, logs); }
void CallbackList::on_epoch_begin(int epoch) { tell(callbacks_, &Callback::on_epoch_begin, epoch); }
void CallbackList::on_epoch_end(int epoch, Logs& logs) { tell(callbacks_, &Callback::on_epoch_end, epoch, logs); }
void CallbackList::on_train_batch_begin(std::int64_t batch) {
  tell(callbacks_, &Callback::on_train_batch_begin, batch);
}
void CallbackList::on_train_batch_end(std::int64_t batch, const BatchLogs& logs) {
  tell(callbacks_, &Callback::on_train_batch_end, batch, logs);
}
void CallbackList::on_test_begin() { tell(callbacks_, &Callback::on_test_begin); }
void CallbackList::on_test_end(const Logs& logs) { tell(callbacks_, &Callback::on_test_end, logs); }
void CallbackList::on_test_batch_begin(std::int64_t batch) { tell(callbacks_, &Callback::on_test_batch_begin, batch); }
void CallbackList::on_test_batch_end(std::int64_t batch, const BatchLogs& logs) {
  tell(callbacks_, &Callback::on_test_batch_end, batch, logs);
}
void CallbackList::on_predict_begin() { tell(callbacks_, &Callback::on_predict_begin); }
void CallbackList::on_predict_end() { tell(callbacks_, &Callback::on_predict_end); }
void CallbackList::on_predict_batch_begin(std::int64_t batch) {
  tell(callbacks_, &Callback::on_predict_batch_begin, batch);
}
void CallbackList::on_predict_batch_end(std::int64_t batch, const Tensors& outputs) {
  tell(callbacks_, &Callback::on_predict_batch_end, batch, outputs);
}

Handle<CallbackList> callback_list(const Callbacks& callbacks, const CallbackListOptions& options) {
  return make<CallbackList>(callbacks, options);
}

}  // namespace callbacks
}  // namespace tfcpp::keras
