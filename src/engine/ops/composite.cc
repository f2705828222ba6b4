// Ops that a plan writes out in others.
#include "engine/ops/registry.h"
#include "engine/ops/shape_rules.h"
#include "tfcpp/core/literal.h"

namespace tfcpp::engine {
namespace {

using Ids = std::vector<int>;

int number(Expander& plan, const Literal& value) { return plan.constant(value.to_tensor()); }

/// FusedBatchNorm outside training.
class BatchNorm final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& images = view.shape(0);
    if (view.attr<bool>("is_training") || view.attr<std::string>("data_format") != "NHWC" || images.rank() != 4)
      return std::nullopt;
    Specs specs{*view.inputs[0].spec};
    for (const InputView& input : view.inputs.subspan(1)) {
      if (!input.spec->shape.is_compatible_with({images[3]})) return std::nullopt;
      specs.push_back({{images[3]}, float32});
    }
    if (view.op.outputs.size() > specs.size()) specs.push_back({{}, float32});
    return specs;
  }

  bool supports(const OpView& view) const override {
    return view.dtype(0) == float32 && !view.attr<bool>("is_training") &&
           view.attr<std::string>("data_format") == "NHWC";
  }

  Ids expand(const OpView& view, const Ids& inputs, Expander& plan) const override {
    const int mean = inputs[3];
    const int variance = inputs[4];
    const int spread = plan.apply("AddV2", {variance, number(plan, view.attr<float>("epsilon"))}, {});
    const int factor = plan.apply("Mul", {plan.apply("Rsqrt", {spread}, {}), inputs[1]}, {});
    const int scaled = plan.apply("Mul", {plan.apply("Sub", {inputs[0], mean}, {}), factor}, {});
    Ids outputs{plan.apply("AddV2", {scaled, inputs[2]}, {}), mean, variance, mean, variance};
    if (view.op.outputs.size() > outputs.size()) outputs.push_back(number(plan, 0.F));
    return outputs;
  }
};

class LeakyRelu final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override { return Specs{*view.inputs[0].spec}; }
  bool supports(const OpView& view) const override { return view.dtype(0) == float32; }

  Ids expand(const OpView& view, const Ids& inputs, Expander& plan) const override {
    const int x = inputs[0];
    const int leak = plan.apply("Mul", {x, number(plan, view.attr<float>("alpha"))}, {});
    return {plan.apply("SelectV2", {plan.apply("Greater", {x, number(plan, 0.F)}, {}), x, leak}, {})};
  }
};

/// The old Select, whose condition may also choose whole rows.
class Select final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const Shape& condition = view.shape(0);
    const Shape& shape = view.shape(1);
    const bool fits = condition.rank() == 0 || condition == shape || (shape.rank() > 0 && condition == Shape{shape[0]});
    return fits && shape == view.shape(2) ? std::optional(Specs{*view.inputs[1].spec}) : std::nullopt;
  }
  bool supports(const OpView& view) const override { return has_loops(view.dtype(1)); }

  Ids expand(const OpView& view, const Ids& inputs, Expander& plan) const override {
    Dims dims = view.shape(0).dims();
    while (std::ssize(dims) < view.shape(1).rank()) dims.push_back(1);
    return {plan.apply("SelectV2", {plan.reshape(inputs[0], dims), inputs[1], inputs[2]}, {})};
  }
};

class FillLike final : public CompositeOp {
 public:
  explicit FillLike(bool value) : value_(value) {}

  std::optional<Specs> infer(const OpView& view) const override { return Specs{*view.inputs[0].spec}; }
  bool supports(const OpView& view) const override { return has_loops(view.dtype(0)); }

  Ids expand(const OpView& view, const Ids& /*inputs*/, Expander& plan) const override {
    const int value = plan.apply("Cast", {number(plan, value_)}, {{"DstT", view.dtype(0)}});
    return {plan.apply("Fill", {plan.constant(Tensor::copy_of(view.shape(0).dims())), value}, {})};
  }

 private:
  bool value_;
};

class ResourceGather final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const TensorSpec* table = view.inputs[0].variable;
    if (table == nullptr || table->dtype != view.attr<DType>("dtype") || table->shape.rank() < 1 ||
        table->shape.num_elements() == 0 || !view.shape(1).has_rank() || view.attr<std::int64_t>("batch_dims") != 0)
      return std::nullopt;
    return one_output(splice(table->shape, 0, 1, view.shape(1).dims()), table->dtype);
  }
  bool supports(const OpView& view) const override { return is_plain(view.attr<DType>("dtype")); }

  Ids expand(const OpView& view, const Ids& inputs, Expander& plan) const override {
    const int table = plan.apply("ReadVariableOp", {inputs[0]}, {{"dtype", view.attr<DType>("dtype")}});
    return {plan.apply("GatherV2", {table, inputs[1], number(plan, 0)}, {})};
  }
};

/// The loss, and its gradient.
class CrossEntropy final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    if (view.shape(0).rank() != 2 || view.shape(0) != view.shape(1) || !view.shape(0).is_fully_defined())
      return std::nullopt;
    return Specs{{{view.shape(0)[0]}, view.dtype(0)}, *view.inputs[0].spec};
  }
  bool supports(const OpView& view) const override { return view.dtype(0) == float32; }

  Ids expand(const OpView& /*view*/, const Ids& inputs, Expander& plan) const override {
    const int surprise = plan.apply("Neg", {plan.apply("LogSoftmax", {inputs[0]}, {})}, {});
    return {plan.apply("Sum", {plan.apply("Mul", {inputs[1], surprise}, {}), number(plan, 1)}, {}),
            plan.apply("Sub", {plan.apply("Softmax", {inputs[0]}, {}), inputs[1]}, {})};
  }
};

class IdentityN final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    Specs specs;
    for (const InputView& input : view.inputs) specs.push_back(*input.spec);
    return specs;
  }
  bool takes_empty() const override { return true; }
  Ids expand(const OpView& /*view*/, const Ids& inputs, Expander& /*plan*/) const override { return inputs; }
};

/// One that is known to hold, such as a check of shapes.
class Assert final : public CompositeOp {
 public:
  std::optional<Specs> infer(const OpView& view) const override {
    const Tensor* condition = view.inputs[0].value;
    return condition != nullptr && condition->rank() == 0 && condition->item<bool>() ? std::optional(Specs())
                                                                                     : std::nullopt;
  }
  Ids expand(const OpView& /*view*/, const Ids& /*inputs*/, Expander& /*plan*/) const override { return {}; }
};

}  // namespace

void add_composite_ops(Registry& registry) {
  for (const char* op : {"FusedBatchNorm", "FusedBatchNormV2", "FusedBatchNormV3"}) registry.add<BatchNorm>(op);
  registry.add<LeakyRelu>("LeakyRelu");
  registry.add<Select>("Select");
  registry.add<FillLike>("ZerosLike", false);
  registry.add<FillLike>("OnesLike", true);
  registry.add<ResourceGather>("ResourceGather");
  registry.add<CrossEntropy>("SoftmaxCrossEntropyWithLogits");
  registry.add<IdentityN>("IdentityN");
  registry.add<Assert>("Assert");
}

}  // namespace tfcpp::engine
