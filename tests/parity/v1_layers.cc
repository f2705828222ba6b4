// v1_layers FOLDER: the C++ half of test_v1_layers.py. v1_layers_reference.py has the same graph.
#include "tfcpp/autodiff/gradients.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/array.h"
#include "tfcpp/ops/graph_ops.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/v1/layers.h"
#include "tfcpp/v1/losses.h"
#include "tfcpp/v1/rnn.h"
#include "tfcpp/v1/saver.h"
#include "tfcpp/v1/variables.h"

namespace tf = tfcpp;
namespace v1 = tf::v1;
namespace layers = v1::layers;

namespace {

using Arrays = std::map<std::string, tf::Tensor>;

tf::Tensor network(const tf::Tensor& images, const tf::Operand& training, v1::Reuse reuse) {
  const auto scope = v1::variable_scope("net", {.reuse = reuse});
  tf::Tensor x = layers::conv2d(images, 3, 3, {.padding = "same", .activation = "tanh"});
  x = layers::batch_normalization(x, {.momentum = 0.5, .training = training});
  x = layers::flatten(layers::max_pooling2d(x, 2, 2));
  x = layers::dense(x, 5, {.use_bias = false});
  x = layers::batch_normalization(x, {.scale = false, .training = training});
  return layers::dense(x, 3);
}

void add_layers(const Arrays& in, const tf::Tensor& training, Arrays& out) {
  out["logits"] = network(in.at("images"), training, false);
  out["logits_again"] = network(in.at("images"), false, true);
  tf::Tensor x =
      layers::conv2d(in.at("images"), 2, {2, 1}, {.strides = {2, 1}, .data_format = "channels_first", .name = "first"});
  x = layers::batch_normalization(x, {.axis = 1, .center = false, .training = true, .trainable = false});
  x = layers::max_pooling2d(x, 2, 1, {.padding = "same", .data_format = "channels_first"});
  out["channels_first"] = layers::flatten(x, {.data_format = "channels_first"});
  out["dense"] = layers::dense(layers::dense(in.at("steps"), 4), 4, {.reuse = true});
}

void add_losses(const Arrays& in, Arrays& out) {
  out["loss"] = v1::losses::sparse_softmax_cross_entropy(in.at("labels"), out["logits"]);
  for (const std::string_view name : v1::losses::Reduction::names) {
    const v1::losses::LossOptions options{.weights = in.at("weights"), .reduction = std::string(name)};
    out[std::string(name)] = v1::losses::compute_weighted_loss(out["logits"], options);
  }
  out["column"] = v1::losses::sparse_softmax_cross_entropy(tf::expand_dims(in.at("labels"), 1), out["logits"],
                                                           {.weights = in.at("weights"), .loss_collection = ""});
}

void add_recurrent(const Arrays& in, Arrays& out) {
  using v1::nn::rnn_cell::BasicLSTMCell;
  using v1::nn::rnn_cell::BasicRNNCell;
  const tf::Tensor& lengths = in.at("lengths");
  const std::vector<tf::Tensor> steps = tf::unstack(in.at("steps"), {.axis = 1});
  const BasicLSTMCell lstm(3, {.forget_bias = 0.5});
  const auto [outputs, state] = v1::nn::dynamic_rnn(lstm, in.at("steps"), {.sequence_length = lengths});
  out.insert({{"dynamic", outputs}, {"c", state.c}, {"h", state.h}, {"one_step", lstm(steps[0], state).first}});
  out["time_major"] = v1::nn::dynamic_rnn(BasicRNNCell(2), tf::stack(steps), {.time_major = true}).first;
  out["static"] = tf::stack(
      v1::nn::static_rnn(BasicRNNCell(3, {.activation = "relu"}), steps, {.initial_state = state.h, .scope = "other"})
          .first);
  const auto both =
      v1::nn::static_bidirectional_rnn(BasicLSTMCell(2), BasicLSTMCell(3), steps, {.sequence_length = lengths});
  out.insert({{"both", tf::stack(both.outputs)}, {"fw", both.output_state_fw.c}, {"bw", both.output_state_bw.h}});
}

}  // namespace

int main(int /*argc*/, char** argv) {
  const std::string folder = argv[1];
  const Arrays given = tf::np::load_npz(folder + "/inputs.npz");
  Arrays results;
  {
    const tf::Graph graph;
    const auto building = graph.as_default();
    const tf::Tensor training = tf::placeholder(tf::bool_, {});
    Arrays in;
    tf::Feeds feeds;
    for (const auto& [name, value] : given)
      feeds.emplace_back(in[name] = tf::placeholder(value.dtype(), value.shape().with_dim(0, -1)), value);
    Arrays out;
    add_layers(in, training, out);
    add_losses(in, out);
    add_recurrent(in, out);
    const tf::Tensor total = out["loss"] + tf::reduce_sum(out["dynamic"]) + tf::reduce_sum(out["both"]);
    for (const tf::Variable& variable : v1::trainable_variables()) {
      const tf::Tensor gradient = tf::gradients(total, {variable})[0];
      if (gradient.defined()) out["gradient of " + variable.name()] = gradient;
    }
    for (const tf::Variable& variable : v1::global_variables()) out[variable.name()] = variable;
    for (const char* key : {tf::GraphKeys::LOSSES, tf::GraphKeys::UPDATE_OPS, tf::GraphKeys::TRAINABLE_VARIABLES})
      out[key] = tf::constant(static_cast<int>(v1::get_collection(key).size()));

    const tf::Session session(graph);
    v1::Saver().restore(session, folder + "/model");
    for (const std::string mode : {"training", "inference"}) {
      tf::Feeds all = feeds;
      all.emplace_back(training, tf::Literal(mode == "training").to_tensor());
      session.run(tf::group(layers::get_update_ops()), all);
      for (const auto& [name, tensor] : out) results[tf::detail::concat(mode, ' ', name)] = session.run(tensor, all);
    }
  }
  tf::np::savez(folder + "/actual.npz", results);
}
