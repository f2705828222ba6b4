#include "tfcpp/keras/sequential.h"

#include "keras/models/graph_rules.h"

namespace tfcpp::keras {

void Sequential::add(const Item& item) {
  if (item.input) {
    require_input(*item.input);
    if (input_ || !children().empty())
      throw InvalidArgumentError("Sequential '", name(), "': expected keras::input only in first place");
    input_ = item.input;
    set_output_spec(item.input->spec());
  } else {
    require_unused_name(*this, item.layer);
    std::optional<TensorSpec> output;
    if (const auto so_far = output_spec()) output = item.layer->compute_output_spec({*so_far});
    register_layer("", item.layer);
    set_output_spec(output);
  }
  forget_traces();
}

Tensor Sequential::call(const Tensor& inputs, const CallOptions& options) {
  if (children().empty()) throw FailedPreconditionError("it has no layers. Give it some with `add`");
  Tensor x = inputs;
  for (const Child& child : children()) x = child.layer(x, options);
  return x;
}

Tensor Sequential::convert_input(const Tensor& input) const {
  return input_ ? conform_to_input(input, *input_) : Model::convert_input(input);
}

Handle<Sequential> sequential(const std::vector<Sequential::Item>& layers, const LayerOptions& options) {
  const auto model = make<Sequential>(options);
  for (const Sequential::Item& item : layers) model->add(item);
  return model;
}

}  // namespace tfcpp::keras
