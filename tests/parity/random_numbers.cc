// random_numbers FILE.npz eager|traced GLOBAL_SEED OP_SEED: saves what test_random.py draws. A seed may be "None".
#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;

namespace {

std::optional<std::int64_t> parse_seed(const std::string& text) {
  return text == "None" ? std::nullopt : std::optional(std::stoll(text));
}

}  // namespace

int main(int argc, char** argv) {
  const std::vector<std::string> args(argv + 1, argv + argc);
  const auto global_seed = parse_seed(args.at(2));
  const auto seed = parse_seed(args.at(3));
  const auto draw = [&] {
    namespace random = tf::random;
    return std::vector{
        random::uniform({5}, {.seed = seed}),
        random::uniform({5}, {.seed = seed}),
        random::uniform({2, 3}, {.minval = -1, .maxval = 3, .seed = seed}),
        random::uniform({3}, {.dtype = tf::float64, .seed = seed}),
        random::uniform({7}, {.minval = 5, .maxval = 1000, .dtype = tf::int32, .seed = seed}),
        random::normal({7}, {.mean = 1, .stddev = 2, .seed = seed}),
        random::truncated_normal({50}, {.seed = seed}),
        tf::nn::dropout(tf::ones({20}), 0.25, {.seed = seed}),
        random::stateless_uniform({5}, {1, 2}),
        random::stateless_uniform({5}, {1, 2}, {.maxval = 100, .dtype = tf::int64}),
        random::stateless_normal({5}, {3, 4}, {.mean = 1, .stddev = 2}),
        random::stateless_truncated_normal({50}, {5, 6}, {.dtype = tf::float64}),
    };
  };
  const auto traced = tf::function(draw);

  std::map<std::string, tf::Tensor> draws;
  for (int call = 0; call < 4; ++call) {
    if (global_seed && call % 3 == 0) tf::random::set_seed(*global_seed);
    for (const tf::Tensor& values : args.at(1) == "traced" ? traced() : draw())
      draws.emplace(std::to_string(draws.size()), values);
  }
  tf::np::savez(args.at(0), draws);
}
