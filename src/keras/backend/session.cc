// What Keras 2 kept for a session: counters, the learning phase, and the values of variables.
#include <atomic>
#include <map>
#include <mutex>

#include "keras/backend/shared_state.h"
#include "keras/support/assignments.h"
#include "keras/support/naming.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/keras/backend.h"

namespace tfcpp::keras {
namespace {

enum class Phase : std::uint8_t { unset, inference, training };
constinit std::atomic<Phase> phase = Phase::unset;
constinit std::atomic<bool> initializes_manually = false;

struct Uids {
  static Uids& get() {
    static auto& instance = *new Uids;
    return instance;
  }

  std::mutex mutex;
  std::map<std::string, std::int64_t> counts;
};

/// In the order in which they were made, since one may start from the value of another.
void initialize_new_variables(const Session& session) {
  const Graph graph = session.graph();
  std::vector<Variable> variables;
  GraphElements checks;
  for (const CollectionItem& item : graph.get_collection(GraphKeys::GLOBAL_VARIABLES)) {
    const Tensor& handle = variables.emplace_back(Variable::from_handle(std::get<Tensor>(item))).handle();
    const char* type = handle.dtype() == resource ? "VarIsInitializedOp" : "IsVariableInitialized";
    // A check is made once, so that asking for the session does not grow the graph.
    const std::string key = "keras_is_initialized/" + variables.back().name();
    if (graph.get_collection(key).empty()) graph.add_to_collection(key, graph.create_op(type, {handle}).output());
    checks.emplace_back(std::get<Tensor>(graph.get_collection(key)[0]));
  }
  if (checks.empty()) return;
  const std::vector<Tensor> has_value = session.run(checks);
  for (std::size_t i = 0; i < variables.size(); ++i) {
    if (!has_value[i].item<bool>()) session.run(variables[i].initializer());
  }
}

}  // namespace

Training default_training() {
  const Phase now = phase;
  return now == Phase::unset ? Training() : Training(now == Phase::training);
}

namespace backend {

std::int64_t get_uid(const std::string& prefix) {
  const std::scoped_lock lock(Uids::get().mutex);
  return ++Uids::get().counts[prefix];
}

void reset_uids() {
  reset_automatic_names();
  const std::scoped_lock lock(Uids::get().mutex);
  Uids::get().counts.clear();
}

void clear_session() {
  reset_uids();
  phase = Phase::unset;
  set_dtype_policy(invalid);
}

bool learning_phase() { return default_training(); }
void set_learning_phase(bool training) { phase = training ? Phase::training : Phase::inference; }

Session get_session() {
  Session session = get_default_session();
  if (!initializes_manually) initialize_new_variables(session);
  return session;
}

void manual_variable_initialization(bool manual) { initializes_manually = manual; }

void set_value(const Variable& x, const Operand& value) { batch_set_value({{x, value}}); }

void batch_set_value(const std::vector<std::pair<Variable, Operand>>& tuples) {
  Assignments now;
  GraphElements in_session;
  for (const auto& [variable, value] : tuples) {
    const Tensor given = value.to_tensor(variable.dtype());
    if (variable.handle().is_symbolic()) {
      in_session.emplace_back(variable.assign(cast(given, variable.dtype())).value());
    } else {
      now.add({variable}, {given}, "set_value");
    }
  }
  if (!in_session.empty()) get_session().run(in_session);
  now.commit();
}

}  // namespace backend
}  // namespace tfcpp::keras
