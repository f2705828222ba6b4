#include "tfcpp/ops/random.h"

#include "support/cases.h"
#include "tfcpp/dispatch/variable.h"
#include "tfcpp/v1/ops.h"

namespace cases {
namespace {

using Tensors = std::vector<tf::Tensor>;

Tensors twice(const auto& draw) { return {draw(), draw()}; }

Tensors generator_draws(std::int64_t seed) {
  const auto g = tf::random::Generator::from_seed(seed);
  Tensors draws{g.normal({3}, {1, 2}),     g.uniform({2, 2}, {-1, 1}), g.uniform({5}, {0, 9, tf::int32}),
                g.truncated_normal({9}),   g.uniform_full_int({3}),    g.make_seeds(2),
                g.split(2)[1].normal({2}), g.state().value()};
  g.reset_from_seed(1);
  draws.push_back(g.normal({}));
  return draws;
}

Tensors normal_statistics(const tf::Operand& loc, const tf::Operand& scale, const tf::Tensor& x) {
  const tf::v1::distributions::Normal d(loc, scale);
  return {d.mean(), d.stddev(), d.variance(), d.entropy(), d.log_prob(x), d.prob(x), d.cdf(x), d.sample({2}, {4})};
}

}  // namespace

const std::vector<Case> table{
    CASE("tf.random.uniform([])", tf::random::uniform({})),
    CASE("tf.random.uniform(tf.shape(empty))", tf::random::uniform(tf::shape(empty))),
    CASE("tf.random.uniform([2, 4], vec, 5)", tf::random::uniform({2, 4}, {vec, 5})),
    CASE("tf.random.uniform([2], dtype=tf.int32)", tf::random::uniform({2}, {.dtype = tf::int32})).refused(),
    CASE("tf.random.normal([int_scalar, 4], vec, scalar)", tf::random::normal({int_scalar, 4}, {vec, scalar})),
    CASE("tf.random.truncated_normal([20], dtype=tf.float64)",
         tf::random::truncated_normal({20}, {.dtype = tf::float64})),
    CASE("tf.random.set_seed(3) or tf.random.normal([3])", (tf::random::set_seed(3), tf::random::normal({3})))
        .eager_only(),
    CASE("twice(lambda: tf.random.shuffle(specials))", twice([] { return tf::random::shuffle(specials); })),
    CASE("twice(lambda: tf.random.shuffle(specials, 2))", twice([] { return tf::random::shuffle(specials, {2}); })),
    CASE("tf.random.shuffle(strings)", tf::random::shuffle(strings)),
    CASE("tf.random.shuffle(scalar, 1), tf.random.shuffle(empty, 1)",
         Tensors{tf::random::shuffle(scalar, {1}), tf::random::shuffle(empty, {1})}),
    CASE("tf.random.categorical(mat, 7)", tf::random::categorical(mat, 7)),
    CASE("twice(lambda: tf.random.categorical(mat2, int_scalar + 3, tf.int32, 1))",
         twice([] { return tf::random::categorical(mat2, int_scalar + 3, {tf::int32, 1}); })),
    CASE("tf.random.categorical(specials[None], 40)", tf::random::categorical(specials[tf::newaxis], 40)),
    CASE("tf.random.categorical(empty, 2)", tf::random::categorical(empty, 2)),
    CASE("tf.random.categorical(mat, 0)", tf::random::categorical(mat, 0)),
    CASE("tf.random.categorical(vec, 2)", tf::random::categorical(vec, 2)).refused(),
    CASE("tf.random.categorical(mat[:, :0], 2)", tf::random::categorical(mat(tf::all, tf::slice(0, 0)), 2)).refused(),
    CASE("tf.random.gamma([5], 0.5, dtype=tf.float64)", tf::random::gamma({5}, 0.5, {.dtype = tf::float64})),
    CASE("twice(lambda: tf.random.gamma([2], positives[0, 0], positives[1], seed=1))",
         twice([] { return tf::random::gamma({2}, positives(0, 0), {.beta = positives[1], .seed = 1}); })),
    CASE("twice(lambda: tf.random.poisson([2], 5 * positives))",
         twice([] { return tf::random::poisson({2}, 5 * positives); })),
    CASE("tf.random.poisson([9], 3, tf.int64, 4)", tf::random::poisson({9}, 3, {tf::int64, 4})),

    CASE("tf.random.stateless_uniform([3], ids[:2], 1, 3)",
         tf::random::stateless_uniform({3}, ids[tf::slice(0, 2)], {1, 3})),
    CASE("tf.random.stateless_normal([], [1, 2])", tf::random::stateless_normal({}, {1, 2})),
    CASE("tf.random.stateless_normal([2], ids)", tf::random::stateless_normal({2}, ids)).refused(),
    CASE("tf.random.stateless_truncated_normal([9], [1, 2], 3, 2)",
         tf::random::stateless_truncated_normal({9}, {1, 2}, {3, 2})),
    CASE("tf.random.stateless_categorical(mat, 5, [1, 2])", tf::random::stateless_categorical(mat, 5, {1, 2})),
    CASE("tf.random.experimental.stateless_shuffle(specials, [1, 2])", tf::random::stateless_shuffle(specials, {1, 2})),
    CASE("tf.random.stateless_gamma([3, 4], [1, 2], positives[0, 0], 2)",
         tf::random::stateless_gamma({3, 4}, {1, 2}, positives(0, 0), {2})),
    CASE("tf.random.stateless_poisson([5, 2], [1, 2], [3.0, 40])",
         tf::random::stateless_poisson({5, 2}, {1, 2}, {3.0, 40})),
    CASE("tf.random.stateless_binomial([2, 3, 4], [1, 2], 20, fractions)",
         tf::random::stateless_binomial({2, 3, 4}, {1, 2}, 20, fractions)),
    CASE("tf.random.split([1, 2], 3)", tf::random::split({1, 2}, {3})),
    CASE("tf.random.fold_in([1, 2], int_scalar)", tf::random::fold_in({1, 2}, int_scalar)),

    CASE("generator_draws(1234)", generator_draws(1234)).eager_only(),
    CASE("generator_draws(-700)", generator_draws(-700)).eager_only(),
    CASE("tf.random.Generator.from_state([1, 2, 3], 'philox').normal([4])",
         tf::random::Generator::from_state({1, 2, 3}).normal({4}))
        .eager_only(),
    CASE("normal_statistics(vec, positives, floats)", normal_statistics(vec, positives, floats)),
    CASE("normal_statistics(1.0, 2.0, vec)", normal_statistics(1, 2, vec)),
};

}  // namespace cases
