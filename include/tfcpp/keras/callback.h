#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "tfcpp/keras/model.h"

namespace tfcpp::keras {

class ProgressBar;

/// The figures of an epoch so far. They are computed when they are first asked for, which must be within the hook.
class BatchLogs {
 public:
  explicit BatchLogs(std::function<Logs()> read) : read_(std::move(read)) {}

  const Logs& all() const;
  double at(const std::string& name) const;

 private:
  std::function<Logs()> read_;
  mutable std::optional<Logs> logs_;
};

struct CallbackParams {
  int verbose = 1;
  int epochs = 1;
  /// The batches in an epoch, if that is known.
  std::optional<std::int64_t> steps{};
};

/// Code that `fit`, `evaluate` and `predict` run along the way. Derive from it and override the hooks that you need.
/// Epochs and batches count from 0. Validation runs the hooks of a test.
class Callback {
 public:
  virtual ~Callback();

  virtual void set_model(Model& model) { model_ = &model; }
  virtual void set_params(const CallbackParams& params) { params_ = params; }

  virtual void on_train_begin() {}
  virtual void on_train_end(const Logs& /*logs*/) {}
  virtual void on_epoch_begin(int /*epoch*/) {}
  /// What it adds to `logs` reaches later callbacks and the history.
  virtual void on_epoch_end(int /*epoch*/, Logs& /*logs*/) {}
  virtual void on_train_batch_begin(std::int64_t /*batch*/) {}
  virtual void on_train_batch_end(std::int64_t /*batch*/, const BatchLogs& /*logs*/) {}

  virtual void on_test_begin() {}
  virtual void on_test_end(const Logs& /*logs*/) {}
  virtual void on_test_batch_begin(std::int64_t /*batch*/) {}
  virtual void on_test_batch_end(std::int64_t /*batch*/, const BatchLogs& /*logs*/) {}

  virtual void on_predict_begin() {}
  virtual void on_predict_end() {}
  virtual void on_predict_batch_begin(std::int64_t /*batch*/) {}
  virtual void on_predict_batch_end(std::int64_t /*batch*/, const Tensors& /*outputs*/) {}

 protected:
  /// For the hooks.
  Model& model() const;
  const CallbackParams& params() const { return params_; }

 private:
  Model* model_ = nullptr;
  CallbackParams params_;
};

namespace callbacks {

using keras::Callback;

/// Records each epoch's figures, as `fit` does.
class History : public Callback {
 public:
  void on_epoch_end(int epoch, Logs& logs) override;
  const keras::History& recorded() const { return recorded_; }

 private:
  keras::History recorded_;
};
Handle<History> history();

/// Reports progress on standard output, as `verbose` says. The loops add one unless they are given one.
class ProgbarLogger : public Callback {
 public:
  ProgbarLogger();
  ~ProgbarLogger() override;

  void set_params(const CallbackParams& params) override;
  void on_epoch_begin(int epoch) override;
  void on_epoch_end(int epoch, Logs& logs) override;
  void on_train_batch_end(std::int64_t batch, const BatchLogs& logs) override;
  void on_test_begin() override;
  void on_test_end(const Logs& logs) override;
  void on_test_batch_end(std::int64_t batch, const BatchLogs& logs) override;
  void on_predict_begin() override;
  void on_predict_end() override;
  void on_predict_batch_end(std::int64_t batch, const Tensors& outputs) override;

 private:
  std::unique_ptr<ProgressBar> bar_;
  std::optional<std::int64_t> steps_;
  bool in_epoch_ = false;
};
Handle<ProgbarLogger> progbar_logger();

struct CallbackListOptions {
  // Each is added last, unless the list has one.
  bool add_history = false;
  bool add_progbar = false;
};
/// Passes each hook on to its callbacks, in order. With it, a loop of your own can use them.
class CallbackList : public Callback {
 public:
  explicit CallbackList(Callbacks callbacks = {}, const CallbackListOptions& options = {});
  void append(const Handle<Callback>& callback) { callbacks_.push_back(callback); }
  const Callbacks& callbacks() const { return callbacks_; }

  void set_model(Model& model) override;
  void set_params(const CallbackParams& params) override;
  void on_train_begin() override;
  void on_train_end(const Logs& logs) override;
  void on_epoch_begin(int epoch) override;
  void on_epoch_end(int epoch, Logs& logs) override;
  void on_train_batch_begin(std::int64_t batch) override;
  void on_train_batch_end(std::int64_t batch, const BatchLogs& logs) override;
  void on_test_begin() override;
  void on_test_end(const Logs& logs) override;
  void on_test_batch_begin(std::int64_t batch) override;
  void on_test_batch_end(std::int64_t batch, const BatchLogs& logs) override;
  void on_predict_begin() override;
  void on_predict_end() override;
  void on_predict_batch_begin(std::int64_t batch) override;
  void on_predict_batch_end(std::int64_t batch, const Tensors& outputs) override;

 private:
  Callbacks callbacks_;
};
Handle<CallbackList> callback_list(const Callbacks& callbacks = {}, const CallbackListOptions& options = {});

}  // namespace callbacks
}  // namespace tfcpp::keras
