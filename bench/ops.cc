// ops FOLDER: tfcpp's side of the sample of ops, and of the image pipeline. It answers as ops.py describes.
#include <functional>
#include <iostream>

#include "bench/seconds.h"
#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;

namespace {

using tf::Tensor;

/// `x` and `y` are square and from 0 to 1, `ids` has an index for each row, and `image` has four channels.
struct Inputs {
  Tensor x, y, row, ids, image, filter;
};

// Each is spelled as in Python, which evaluates that text.
#define OP(python, ...)                                                 \
  {python, [](const Inputs& in) -> Tensor {                             \
     [[maybe_unused]] const auto& [x, y, row, ids, image, filter] = in; \
     return __VA_ARGS__;                                                \
   }}

const std::vector<std::pair<const char*, Tensor (*)(const Inputs&)>>& ops() {
  static const std::vector<std::pair<const char*, Tensor (*)(const Inputs&)>> all{
      OP("x + y", x + y),
      OP("x * 2", x * 2),
      OP("x / row", x / row),
      OP("x < y", x < y),
      OP("tf.pow(x, y)", tf::pow(x, y)),
      OP("tf.exp(x)", tf::exp(x)),
      OP("tf.math.log(x)", tf::math::log(x)),
      OP("tf.sqrt(x)", tf::sqrt(x)),
      OP("tf.sin(x)", tf::sin(x)),
      OP("tf.round(x)", tf::round(x)),
      OP("tf.tanh(x)", tf::tanh(x)),
      OP("tf.sigmoid(x)", tf::sigmoid(x)),
      OP("tf.math.erf(x)", tf::math::erf(x)),
      OP("tf.math.softplus(x)", tf::math::softplus(x)),
      OP("tf.clip_by_value(x, 0.2, 0.7)", tf::clip_by_value(x, 0.2, 0.7)),
      OP("tf.where(x < y, x, y)", tf::where(x < y, x, y)),
      OP("tf.cast(x, tf.float64)", tf::cast(x, tf::float64)),
      OP("tf.cast(x, tf.float16)", tf::cast(x, tf::float16)),
      OP("tf.reduce_sum(x)", tf::reduce_sum(x)),
      OP("tf.reduce_mean(x, 0)", tf::reduce_mean(x, {.axis = 0})),
      OP("tf.reduce_max(x, 1)", tf::reduce_max(x, {.axis = 1})),
      OP("tf.argmax(x, 1)", tf::argmax(x, {.axis = 1})),
      OP("tf.argmax(x, 0)", tf::argmax(x, {.axis = 0})),
      OP("tf.reduce_logsumexp(x, 1)", tf::reduce_logsumexp(x, {.axis = 1})),
      OP("tf.cumsum(x, 1)", tf::cumsum(x, {.axis = 1})),
      OP("tf.norm(x)", tf::norm(x)),
      OP("tf.sort(x)", tf::sort(x)),
      OP("tf.math.top_k(x, 2).values", tf::math::top_k(x, {.k = 2}).values),
      OP("tf.math.unsorted_segment_sum(x, ids, 4000)", tf::math::unsorted_segment_sum(x, ids, 4000)),
      OP("tf.matmul(x, y)", tf::matmul(x, y)),
      OP("tf.matmul(x, y, transpose_a=True)", tf::matmul(x, y, {.transpose_a = true})),
      OP("tf.linalg.matvec(x, row)", tf::linalg::matvec(x, row)),
      OP("tf.einsum('ij,kj->ik', x, y)", tf::einsum("ij,kj->ik", x, y)),
      OP("tf.reshape(x, [-1])", tf::reshape(x, {-1})),
      OP("tf.transpose(x)", tf::transpose(x)),
      OP("x[1:]", x[tf::slice(1, tf::none)]),
      OP("x[:, ::2]", x(tf::all, tf::slice(tf::none, tf::none, 2))),
      OP("tf.concat([x, y], 0)", tf::concat({x, y}, 0)),
      OP("tf.stack([x, y], -1)", tf::stack({x, y}, {.axis = -1})),
      OP("tf.split(x, 2)[1]", tf::split(x, 2)[1]),
      OP("tf.gather(x, ids)", tf::gather(x, ids)),
      OP("tf.gather(x, ids, axis=1)", tf::gather(x, ids, {.axis = 1})),
      OP("tf.pad(x, [[1, 1], [2, 2]])", tf::pad(x, {{1, 1}, {2, 2}})),
      OP("tf.tile(x, [1, 2])", tf::tile(x, {1, 2})),
      OP("tf.reverse(x, [1])", tf::reverse(x, {1})),
      OP("tf.zeros_like(x)", tf::zeros_like(x)),
      OP("tf.nn.relu(x)", tf::nn::relu(x)),
      OP("tf.nn.gelu(x)", tf::nn::gelu(x)),
      OP("tf.nn.softmax(x)", tf::nn::softmax(x)),
      OP("tf.nn.conv2d(image, filter, 1, 'SAME')", tf::nn::conv2d(image, filter, 1, "SAME")),
      OP("tf.nn.max_pool2d(image, 2, 2, 'VALID')", tf::nn::max_pool2d(image, 2, 2, "VALID")),
      OP("tf.image.resize(image, [50, 50])", tf::image::resize(image, {50, 50})),
      OP("tf.signal.rfft(x)", tf::signal::rfft(x)),
      OP("tf.random.stateless_uniform(x.shape, [1, 2])", tf::random::stateless_uniform(x.shape(), {1, 2})),
  };
  return all;
}

double seconds_per_call(const std::function<Tensor()>& op, const Inputs& inputs, bool taped, int calls) {
  std::optional<tf::GradientTape> tape;
  if (taped) tape.emplace().watch({inputs.x, inputs.image});
  return tf::bench::seconds([&] {
           for (int i = 0; i < calls; ++i) op();
         }) /
         calls;
}

double checksum(const Tensor& result) {
  return tf::reduce_sum(tf::cast(tf::abs(tf::cast(result, tf::complex128)), tf::float64)).item<double>();
}

/// Prints the seconds for each batch, and the last batch's checksum.
void run_pipeline(const std::string& folder) {
  const auto load = [](const Tensor& path) {
    return tf::image::flip_left_right(
               tf::image::resize(tf::io::decode_jpeg(tf::io::read_file(path), {.channels = 3}), {224, 224})) /
           255;
  };
  const auto batches = tf::data::Dataset::list_files(folder + "/*.jpg", {.shuffle = false})
                           .repeat(8)
                           .map(load, {.num_parallel_calls = tf::data::AUTOTUNE})
                           .batch(32)
                           .prefetch(tf::data::AUTOTUNE);
  Tensor last;
  int count = 0;
  const double seconds = tf::bench::seconds([&] {
    for (const Tensor& batch : batches) last = batch, ++count;
  });
  std::cout << seconds / count << ' ' << checksum(last);
}

void serve(const std::string& folder) {
  Inputs inputs;
  std::size_t chosen = 0;
  const auto op = [&] { return ops().at(chosen).second(inputs); };
  std::cout.precision(9);
  std::string request;
  for (int number = 0; std::cin >> request >> number; std::cout << '\n' << std::flush) {
    if (request == "size") {
      const auto data = tf::np::load_npz(folder + '/' + std::to_string(number) + ".npz");
      inputs = {data.at("x"), data.at("y"), data.at("row"), data.at("ids"), data.at("image"), data.at("filter")};
      std::cout << inputs.x.size();
    } else if (request == "op") {
      chosen = number;
      std::cout << checksum(op());
    } else if (request == "pipeline") {
      run_pipeline(folder);
    } else {
      std::cout << seconds_per_call(op, inputs, request == "taped", number);
    }
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc == 2) {
    serve(argv[1]);
    return 0;
  }
  for (const auto& [python, op] : ops()) std::cout << python << '\n';
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
