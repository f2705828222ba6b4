#include "tfcpp/v1/saver.h"

#include <random>

#include "core/clock.h"
#include "saving/bundle_writer.h"
#include "tfcpp/core/file.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/raw_ops.h"
#include "tfcpp/v1/variables.h"
#include "v1/support.h"

namespace tfcpp::v1::inline train {
namespace {

using Variables = std::map<std::string, Variable>;

Graph graph_of(const Variables& variables) {
  if (variables.empty()) throw InvalidArgumentError("Saver: there are no variables to save");
  for (const auto& [name, variable] : variables) {
    if (!variable.handle().is_symbolic())
      throw InvalidArgumentError("Saver: expected variables of a graph, but '", name, "' is eager");
  }
  return Operation(variables.begin()->second.handle()).graph();
}

Operation overwrite(const Variable& variable, const Tensor& value) {
  if (variable.handle().dtype() == resource) return raw_ops::AssignVariableOp(variable.handle(), value);
  return raw_ops::Assign(variable.handle(), value);
}

SaverDef add_nodes(const Variables& variables, const SaverOptions& options) {
  if (options.max_to_keep < 0)
    throw InvalidArgumentError("Saver: expected max_to_keep to be 0 or more, got ", options.max_to_keep);
  const Scope graph = in_graph_of(variables.begin()->second.handle());
  const Scope independent = init_scope();
  const Scope names = name_scope(options.name);
  std::vector<std::string> keys;
  std::vector<Tensor> values;
  std::vector<DType> dtypes;
  for (const auto& [key, variable] : variables) {
    keys.push_back(key);
    values.push_back(variable.value());
    dtypes.push_back(variable.dtype());
  }
  const Tensor prefix = placeholder_with_default(constant("model", {.name = "filename"}), {}, {"Const"});
  const Tensor tensor_names = constant(keys, {.name = "tensor_names"});
  const Tensor unsliced = constant(std::vector<std::string>(keys.size()), {.name = "shape_and_slices"});

  const std::vector<Tensor> stored = raw_ops::RestoreV2(prefix, tensor_names, unsliced, dtypes);
  GraphElements assignments;
  for (std::size_t i = 0; i < keys.size(); ++i) assignments.emplace_back(overwrite(variables.at(keys[i]), stored[i]));
  const Operation restore = group(assignments, {"restore_all"});

  const Scope saved = control_dependencies({raw_ops::SaveV2(prefix, tensor_names, unsliced, values)});
  return {prefix.name(), identity(prefix, {"control_dependency"}).name(), restore.name(), options.max_to_keep,
          options.keep_checkpoint_every_n_hours};
}

double seconds_between_spared(const SaverDef& saver) { return saver.keep_checkpoint_every_n_hours * 3600; }

std::string step_suffix(const Session& session, const SaveOptions& options) {
  if (const auto* step = std::get_if<std::int64_t>(&options.global_step)) return detail::concat('-', *step);
  const auto* variable = std::get_if<Variable>(&options.global_step);
  if (variable == nullptr) return "";
  const Tensor step = session.run(variable->nodes().snapshot);
  return detail::concat('-', step.dtype() == int32 ? step.item<std::int32_t>() : step.item<std::int64_t>());
}

}  // namespace

SavedVariables::SavedVariables(const std::vector<Variable>& variables) : by_name_(std::in_place) {
  for (const Variable& variable : variables) by_name_->emplace(variable.name(), variable);
}

Variables SavedVariables::by_name() const {
  return by_name_ ? *by_name_ : SavedVariables(global_variables()).by_name();
}

Saver::Saver(const SaverOptions& options)
    : variables_(options.var_list.by_name()),
      graph_(graph_of(variables_)),
      saver_def_(add_nodes(variables_, options)),
      next_spared_time_(seconds_since_1970() + seconds_between_spared(saver_def_)) {}

Saver::Saver(Graph graph, SaverDef saver_def)
    : graph_(std::move(graph)),
      saver_def_(std::move(saver_def)),
      next_spared_time_(seconds_since_1970() + seconds_between_spared(saver_def_)) {}

std::string Saver::save(const Session& session, const std::string& save_path, const SaveOptions& options) {
  check_graph(session);
  const std::string prefix = save_path + step_suffix(session, options);
  if (options.write_state && std::filesystem::path(prefix).filename() == options.latest_filename)
    throw InvalidArgumentError("Saver: '", prefix,
                               "' is the state file's name. Choose another path or latest_filename");
  // Exported first, so that a collection that cannot be stored leaves the earlier checkpoint as it was.
  const std::string meta_graph = options.write_meta_graph ? export_meta_graph().to_bytes() : "";
  detail::make_folder_for(prefix);
  const auto write = [&](const std::string& path) {
    session.run(saver_def_.save_tensor_name, {{saver_def_.filename_tensor_name, Literal(path).to_tensor()}});
  };
  if (checkpoint_exists(prefix)) {
    // libtensorflow would replace the data and then the index, between which neither checkpoint is whole.
    const std::string scratch = detail::concat(prefix, '.', std::random_device()(), ".partial");
    const Scope removing([&] {
      try {
        tfcpp::train::remove_checkpoint(scratch);
      } catch (const Error&) {  // NOLINT(bugprone-empty-catch): the save's own outcome is the one to report.
      }
    });
    write(scratch);
    saving::move_bundle(scratch, prefix);
  } else {
    write(prefix);
  }
  if (options.write_meta_graph) detail::replace_file(prefix + ".meta", meta_graph);
  if (options.write_state) record(prefix, options.latest_filename);
  return prefix;
}

void Saver::record(const std::string& prefix, const std::string& latest_filename) {
  namespace fs = std::filesystem;
  std::erase_if(last_checkpoints_, [&](const std::string& earlier) {
    return fs::weakly_canonical(fs::absolute(earlier)) == fs::weakly_canonical(fs::absolute(prefix));
  });
  last_checkpoints_.push_back(prefix);
  save_times_[prefix] = seconds_since_1970();
  const int keep = saver_def_.max_to_keep;
  const auto kept =
      keep > 0 && std::ssize(last_checkpoints_) > keep ? last_checkpoints_.end() - keep : last_checkpoints_.begin();
  // The state file stops naming a checkpoint before that is deleted.
  tfcpp::train::update_checkpoint_state(fs::path(prefix).parent_path(), {prefix, {kept, last_checkpoints_.end()}},
                                        {latest_filename});
  std::for_each(last_checkpoints_.begin(), kept, [&](const std::string& earlier) { retire(earlier); });
  last_checkpoints_.erase(last_checkpoints_.begin(), kept);
}

void Saver::retire(const std::string& prefix) {
  const auto saved = save_times_.extract(prefix);
  if (!saved.empty() && saved.mapped() > next_spared_time_)
    next_spared_time_ += seconds_between_spared(saver_def_);
  else
    tfcpp::train::remove_checkpoint(prefix);
}

void Saver::restore(const Session& session, const std::string& save_path) const {
  check_graph(session);
  check_contents(save_path);
  session.run(saver_def_.restore_op_name, {{saver_def_.filename_tensor_name, Literal(save_path).to_tensor()}});
}

void Saver::check_graph(const Session& session) const {
  if (session.graph() != graph_) throw InvalidArgumentError("Saver: the session runs another graph than the saver's");
}

// Assignments run in any order, so a mismatch that was found by one of them would leave the others done.
void Saver::check_contents(const std::string& prefix) const {
  if (!checkpoint_exists(prefix))
    throw NotFoundError("Saver: there is no checkpoint '", prefix,
                        "'. Pass what save or latest_checkpoint returned, without '.index' or '.meta'");
  const NewCheckpointReader reader(prefix);
  for (const auto& [key, variable] : variables_) {
    const TensorSpec stored = reader.get_spec(key);
    if (stored.dtype == variable.dtype() && stored.shape.is_compatible_with(variable.shape())) continue;
    throw InvalidArgumentError("Saver: expected '", key, "' to have ", TensorSpec{variable.shape(), variable.dtype()},
                               ", but in '", prefix, "' it has ", stored);
  }
}

MetaGraphDef Saver::export_meta_graph(ExportMetaGraphOptions options) const {
  if (!options.saver_def) options.saver_def = saver_def_;
  if (!options.graph) options.graph = graph_;
  return v1::export_meta_graph(options);
}

void Saver::recover_last_checkpoints(const std::vector<std::string>& checkpoint_paths) {
  last_checkpoints_ = checkpoint_paths;
  std::erase_if(last_checkpoints_, std::not_fn(checkpoint_exists));
}

}  // namespace tfcpp::v1::inline train
