#include "engine/ops/window.h"
#include "engine/passes/dataflow.h"
#include "engine/passes/passes.h"
#include "kernels/pool.h"
#include "kernels/sparse_convolution.h"

namespace tfcpp::engine {
namespace {

bool is_convolution_gradient(const Node& node) {
  return node.is("Conv2DBackpropInput") || node.is("Conv2DBackpropFilter");
}

/// `view` is of one of the convolution's gradient ops.
kernels::SparseConvolutionShape sparse_shape(const OpView& view, const Shape& images, const Shape& filter,
                                             const Shape& pooled) {
  return {window_of(view, images, filter[0], filter[1]).value(), filter[3], pooled[1] * pooled[2]};
}

class Unpooling {
 public:
  Unpooling(Ir& ir, const Dataflow& flow, Node& node)
      : ir_(ir), flow_(flow), node_(node), pooled_(ir.shape(node.inputs[1])), result_(node.outputs[0]) {}

  void fuse() {
    take_relu();
    std::vector<Node*> users;
    for (Node& other : ir_.nodes) {
      if (std::ranges::any_of(other.inputs, [&](ValueId input) { return ir_.storage(input) == result_; }))
        users.push_back(&other);
    }
    const bool sparse = std::ssize(users) == flow_.use_count(result_) &&
                        std::ranges::all_of(users, [&](const Node* user) { return can_skip_zeros(*user); });
    if (!sparse && !after_relu_) return;

    const auto build = [sparse, after_relu = after_relu_](const OpView& view, const Specs& /*outputs*/, int threads) {
      return (sparse ? kernels::max_pool_winners : kernels::max_pool_gradient)(pool_window(view, view.shape(0)).value(),
                                                                               after_relu, threads);
    };
    node_.native = std::make_shared<KernelOp>(build, RowSplit{{true, true, true}});
    node_.label = detail::concat(sparse ? "MaxPoolWinners" : "MaxPoolGrad", after_relu_ ? "+ReluGrad" : "");
    if (!sparse) return;
    node_.outputs = {ir_.add({{pooled_, float32}}), ir_.add({{pooled_, int32}})};
    for (Node* user : users) skip_zeros(*user);
  }

 private:
  void take_relu() {
    const int user = flow_.sole_user(result_);
    if (user == kNone) return;
    Node& gate = ir_.nodes[user];
    if (!gate.is("ReluGrad") || ir_.storage(gate.inputs[0]) != result_ ||
        ir_.storage(gate.inputs[1]) != ir_.storage(node_.inputs[0]))
      return;
    after_relu_ = true;
    // The gate's result becomes the pool's, and the gate is left dead.
    node_.outputs[0] = result_ = gate.outputs[0];
    gate.inputs = gate.outputs = {};
  }

  bool can_skip_zeros(const Node& user) const {
    const Shape& dense = ir_.shape(node_.inputs[0]);
    if (dense[1] * dense[2] > kernels::kMostWinnerPixels) return false;
    if (user.is("BiasAddGrad")) return ir_.shape(user.outputs[0])[0] == dense[3];
    if (!is_convolution_gradient(user) || ir_.storage(user.inputs[2]) != result_ || ir_.shape(user.inputs[2]) != dense)
      return false;
    const bool of_input = user.is("Conv2DBackpropInput");
    const InputViews inputs = ir_.views(user.inputs);
    return kernels::is_sparse_enough(sparse_shape({*user.op, user.attrs, inputs},
                                                  ir_.shape(of_input ? user.outputs[0] : user.inputs[0]),
                                                  ir_.shape(of_input ? user.inputs[1] : user.outputs[0]), pooled_));
  }

  void skip_zeros(Node& user) const {
    if (user.is("BiasAddGrad")) {
      user.inputs[0] = node_.outputs[0];
      return;
    }
    const bool of_input = user.is("Conv2DBackpropInput");
    const auto build = [of_input](const OpView& view, const Specs& outputs, int threads) {
      if (of_input)
        return kernels::sparse_input_gradient(sparse_shape(view, outputs[0].shape, view.shape(0), view.shape(1)),
                                              threads);
      return kernels::sparse_filter_gradient(sparse_shape(view, view.shape(0), outputs[0].shape, view.shape(1)),
                                             threads);
    };
    user.inputs = {user.inputs[of_input ? 1 : 0], node_.outputs[0], node_.outputs[1]};
    user.native = std::make_shared<KernelOp>(build, RowSplit{{!of_input, true, true}, !of_input});
    user.label = "Sparse" + user.label;
  }

  Ir& ir_;
  const Dataflow& flow_;
  Node& node_;
  Shape pooled_;
  ValueId result_;
  bool after_relu_ = false;
};

}  // namespace

Ir fuse_unpooling(Ir ir) {
  const Dataflow flow(ir);
  for (Node& node : ir.nodes) {
    if (node.is("MaxPoolGrad")) Unpooling(ir, flow, node).fuse();
  }
  return ir;
}

}  // namespace tfcpp::engine
