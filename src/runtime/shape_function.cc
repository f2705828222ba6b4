// Asks libtensorflow for an op's output shapes, by adding the op to a graph of its own.
#include "core/proto_convert.h"
#include "runtime/c_api.h"
#include "runtime/guards.h"
#include "runtime/runtime.h"

namespace tfcpp::runtime {
namespace {

// Shape functions read only small constants.
constexpr std::int64_t kMaxConstantElements = 1024;

class ScratchGraph {
 public:
  /// Adds a node, or returns null with the reason in `status()`.
  template <class AddInputs>
  TF_Operation* add(const std::string& type, const std::string& name, const Attrs& attrs, AddInputs add_inputs) {
    // Serialized first, because a description that an exception abandons would leak.
    std::vector<std::pair<std::string, std::string>> serialized;
    for (const auto& [key, value] : attrs) {
      if (!key.starts_with('_')) serialized.emplace_back(key, to_proto(value).SerializeAsString());
    }
    TF_OperationDescription* description = tf_.TF_NewOperation(graph_.get(), type.c_str(), name.c_str());
    add_inputs(description);
    for (const auto& [key, bytes] : serialized)
      tf_.TF_SetAttrValueProto(description, key.c_str(), bytes.data(), bytes.size(), status_);
    return tf_.TF_FinishOperation(description, status_);
  }

  /// A node whose output stands for `input`.
  TF_Output stand_in(const InputView& input, bool is_ref) {
    const TensorSpec& spec = input.variable != nullptr ? *input.variable : *input.spec;
    const bool constant = input.value != nullptr && input.variable == nullptr && !is_ref && is_plain(spec.dtype) &&
                          input.value->size() <= kMaxConstantElements;
    const char* type = constant                    ? "Const"
                       : input.variable != nullptr ? "VarHandleOp"
                       : is_ref                    ? "VariableV2"
                                                   : "Placeholder";
    const Attrs attrs = constant ? Attrs{{"dtype", spec.dtype}, {"value", *input.value}}
                                 : Attrs{{"dtype", spec.dtype}, {"shape", spec.shape}};
    TF_Operation* node = add(type, "input_" + std::to_string(stand_ins_++), attrs, [](TF_OperationDescription*) {});
    status_.check(type);
    return {node, 0};
  }

  Shape shape_of(TF_Output output) {
    const int rank = tf_.TF_GraphGetTensorNumDims(graph_.get(), output, status_);
    if (rank < 0) return Shape::unknown();
    Dims dims(rank, 0);
    tf_.TF_GraphGetTensorShape(graph_.get(), output, dims.data(), rank, status_);
    return dims;
  }

  const Status& status() const { return status_; }

 private:
  const CApi& tf_ = api();
  Status status_;
  OwnedGraph graph_{tf_.TF_NewGraph()};
  int stand_ins_ = 0;
};

/// The shape functions of the ops that write diagonals take an unknown dimension for the number -1.
std::optional<Shape> open_diagonal_shape(const OpView& view) {
  const bool sets = view.op.name.starts_with("MatrixSetDiagV");
  if (!sets && !view.op.name.starts_with("MatrixDiagV")) return std::nullopt;
  const Shape& shape = view.shape(0);
  const auto k = view.ints(sets ? 2 : 1);
  if (!k || k->empty() || shape.is_fully_defined()) return std::nullopt;
  if (sets) return shape;
  const int own_axes = (*k)[0] == k->back() ? 1 : 2;
  if (shape.rank() < own_axes || shape[slice(-own_axes, none)].is_fully_defined()) return std::nullopt;
  return shape[slice(none, -own_axes)].concatenate({-1, -1});
}

}  // namespace

Specs infer_outputs(const OpView& view) {
  if (const auto shape = open_diagonal_shape(view)) return {TensorSpec{*shape, view.dtype(0)}};
  check_preconditions(view);
  const Visit visit("Op " + view.op.name);
  const CApi& tf = api();
  ScratchGraph graph;
  std::vector<std::vector<TF_Output>> arguments;
  auto input = view.inputs.begin();
  for (const ArgDef& arg : view.op.inputs) {
    auto& argument = arguments.emplace_back();
    for (std::size_t i = 0; i < arg.count(view.attrs); ++i) argument.push_back(graph.stand_in(*input++, arg.is_ref));
  }
  TF_Operation* node = graph.add(view.op.name, "op", view.attrs, [&](TF_OperationDescription* description) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      if (view.op.inputs[i].is_list())
        tf.TF_AddInputList(description, arguments[i].data(), static_cast<int>(arguments[i].size()));
      else
        tf.TF_AddInput(description, arguments[i][0]);
    }
  });
  // A custom op need not have a shape function.
  if (node == nullptr && !graph.status().message().starts_with("No shape inference function"))
    graph.status().check(view.op.name);

  Specs specs;
  for (const DType dtype : view.op.output_types(view.attrs)) {
    specs.push_back(
        {node != nullptr ? graph.shape_of({node, static_cast<int>(specs.size())}) : Shape::unknown(), dtype});
  }
  // A decomposition gives scalars for the vectors that were not asked for, though its shape function says otherwise.
  for (const char* wants_vectors : {"compute_uv", "compute_v"}) {
    const AttrValue* attr = view.attrs.find(wants_vectors);
    if (attr == nullptr || attr->get_if<bool>() == nullptr || attr->get<bool>()) continue;
    for (std::size_t i = 1; i < specs.size(); ++i) specs[i].shape = Shape::unknown();
  }
  return specs;
}

}  // namespace tfcpp::runtime
