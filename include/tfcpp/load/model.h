#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "tfcpp/core/explanation.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/graph/graph_def.h"

namespace tfcpp {

using NamedTensors = std::map<std::string, Tensor>;
using NamedSpecs = std::map<std::string, TensorSpec>;

/// How often a signature uses one type of op, and who computes it.
struct OpUse {
  std::string type;
  int count = 0;
  bool native = false;  ///< False if any use needs libtensorflow.
};

/// A copy of a signature's nodes, for tools that inspect it. Calls are inlined, unless it runs in a session.
struct SignatureGraph {
  std::vector<Operation> operations;  ///< Each comes after its inputs, except around a TensorFlow 1 loop.
  NamedTensors inputs;
  NamedTensors outputs;
  std::map<std::string, Variable> variables;  ///< By the names of their nodes.
};

/// One way to call a loaded model. Copies share it and keep its model alive, and any thread may call it.
class Signature {
 public:
  struct Data;
  explicit Signature(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  NamedTensors operator()(const NamedTensors& inputs) const;
  /// For a signature with no inputs.
  NamedTensors operator()() const { return (*this)(NamedTensors()); }
  /// For a signature with one input, whatever its outputs.
  NamedTensors call(const Tensor& input) const;
  /// For a signature with one input and one output.
  Tensor operator()(const Tensor& input) const;

  const std::string& key() const;
  const NamedSpecs& inputs() const;
  const NamedSpecs& outputs() const;
  /// Sorted by type, and empty for TensorFlow Lite. It runs nothing, and does not open libtensorflow.
  std::vector<OpUse> ops() const;
  /// The plans that calls have built so far.
  Explanation explain() const;

  /// The signature as a graph with no calls, whose variables are constants with their present values. Its placeholders
  /// and its last nodes are named by the keys. Throws if it writes a variable or needs a table.
  GraphDef freeze() const;
  SignatureGraph graph() const;

 private:
  std::shared_ptr<const Data> data_;
};

/// What `tf::load` returns. Copies share it.
class LoadedModel {
 public:
  struct Data;
  explicit LoadedModel(std::shared_ptr<const Data> data) : data_(std::move(data)) {}

  // These call `signature()`.
  NamedTensors operator()(const NamedTensors& inputs) const;
  Tensor operator()(const Tensor& input) const;

  /// The default one: "serving_default", or else the only one.
  Signature signature() const;
  Signature signature(const std::string& key) const;
  std::vector<std::string> signature_keys() const;
  /// A signature that computes the graph's tensors `fetches` from its tensors `feeds`, keyed by the names as given.
  Signature prune(const std::vector<std::string>& feeds, const std::vector<std::string>& fetches) const;
  /// The graph's tensor for each input key of a signature, to use in `prune`.
  std::map<std::string, std::string> input_tensor_names(const std::string& signature_key) const;

  /// Such as "SavedModel (TensorFlow 2)" or "frozen graph".
  const std::string& format() const;
  /// Those that its signatures use, or all if it has none.
  std::vector<Variable> variables() const;
  std::vector<Variable> trainable_variables() const;
  /// By its name, an ending that no other has ("kernel" for "dense/kernel"), or its attributes' path in Python.
  Variable variable(const std::string& name) const;
  /// The elements of its variables, or of a frozen graph's floating-point constants.
  std::int64_t parameter_count() const;

 private:
  std::shared_ptr<const Data> data_;
};

struct LoadOptions {
  /// Chooses among a SavedModel's meta graphs. Empty means the only one, or else the one tagged "serve".
  std::vector<std::string> tags{};
  /// Custom op libraries to load first.
  std::vector<std::filesystem::path> op_libraries{};
  /// Lets the model's ops write files, read others than its own, and connect to servers.
  bool allow_file_access = false;
};

/// Opens a SavedModel's folder or its `saved_model.pb`, the highest version in a folder of numbered ones, a frozen
/// graph, or a `.keras`, `.h5` or `.tflite` file.
LoadedModel load(const std::filesystem::path& path, const LoadOptions& options = {});

/// A SavedModel's files by their paths in its folder, such as "variables/variables.index".
using ModelFiles = std::map<std::string, std::span<const std::byte>>;

// These load from memory, which may be freed when they return.
/// A frozen graph, a TensorFlow Lite model, or a `saved_model.pb` that needs no other file.
LoadedModel load(std::span<const std::byte> bytes, const LoadOptions& options = {});
LoadedModel load(const ModelFiles& files, const LoadOptions& options = {});

}  // namespace tfcpp
