// Loops whose steps can be counted become one step of the plan.
#include "engine/planned.h"
#include "tfcpp/autodiff/gradient_tape.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/raw_ops.h"

namespace {

namespace raw = tf::raw_ops;
using testing::Contains;
using testing::ElementsAre;
using testing::Not;
using tf::Tensor;
using tf::testing::checked_steps;
using tf::testing::noise;
using Tensors = std::vector<Tensor>;
using In = const Tensors&;

Tensor any_shape() { return tf::constant(-1); }

/// Calls `step(item, states)` for each row of `items`, and stacks the first state.
template <class Step>
Tensor recur(const Tensor& items, Tensors states, bool backwards, Step step, int length = 0) {
  const int count = static_cast<int>(items.shape()[0]);
  const Tensor source = raw::TensorListFromTensor(items, any_shape());

  const Tensor shape = tf::shape(states[0]);
  states.push_back(raw::TensorListReserve(shape, tf::constant(count + length), tf::float32));
  states.push_back(tf::constant(0));
  const auto body = [&](Tensors all) {
    const Tensor i = backwards ? count - 1 - all.back() : all.back();
    Tensors next = step(raw::TensorListGetItem(source, i, tf::Sizes(items[0].shape()).tensor(), tf::float32), all);
    next.push_back(raw::TensorListSetItem(all[next.size()], i, next[0]));
    next.push_back(all.back() + 1);
    return next;
  };
  const Tensors results = tf::while_loop([&](In all) { return all.back() < count; }, body, states);
  return raw::TensorListStack(results[results.size() - 2], shape, tf::float32);
}

TEST(PlannedLoop, HoistsTheInputProductOfARecurrentCell) {
  const tf::Variable w(noise({5, 40}));
  const tf::Variable u(noise({40, 20}) / 4);
  const tf::Variable bias(noise({40}));
  const auto cell = [&](const Tensor& x, In state) {
    const Tensor sum = tf::nn::bias_add(tf::matmul(x, w) + tf::matmul(state[0], tf::transpose(u)), bias);
    const auto gates = tf::execute("Split", {tf::constant(1), sum}, {{"num_split", 2}});
    const Tensor memory = tf::sigmoid(gates[0]) * state[1] + gates[1];
    return Tensors{tf::tanh(memory), memory};
  };
  for (const auto& [length, batch] : {std::array{1, 1}, {6, 1}, {7, 9}}) {
    for (const bool backwards : {false, true}) {
      const auto steps = checked_steps({noise({length, batch, 5}), noise({batch, 20})},
                                       [&](In in) { return recur(in[0], {in[1], in[1]}, backwards, cell); });
      EXPECT_THAT(steps, ElementsAre("MatMul", "Scan", "MatMul+AddV2+BiasAdd", "Split", testing::EndsWith("Tanh")));
    }
  }
}

TEST(PlannedLoop, AGradientIsAScanWithItsSumsBehindIt) {
  const tf::Variable w(noise({5, 48}));
  const tf::Variable u(noise({24, 48}) / 4);
  const tf::Variable bias(noise({48}));
  const auto cell = [&](const Tensor& x, In state) {
    const Tensor sum = tf::nn::bias_add(tf::matmul(x, w) + tf::matmul(state[0], u), bias);
    const Tensor memory =
        tf::sigmoid(sum(tf::all, tf::slice(0, 24))) * state[1] + sum(tf::all, tf::slice(24, tf::none));
    return Tensors{tf::tanh(memory), memory};
  };
  // The largest batch is shared out between threads, unevenly.
  for (const auto& [length, batch] : {std::array{1, 1}, {6, 2}, {30, 37}}) {
    for (const bool backwards : {false, true}) {
      const auto gradients = [&](In in) {
        tf::GradientTape tape;
        tape.watch(in);
        const Tensor loss = tf::reduce_sum(recur(in[0], {in[1], in[1]}, backwards, cell) * in[2]);
        Tensors flat = tape.gradient(loss, Tensors{in[0], in[1], w.handle(), u.handle(), bias.handle()});
        for (Tensor& gradient : flat) gradient = tf::reshape(gradient, {-1});
        return tf::concat(flat, 0);
      };
      const auto steps =
          checked_steps({noise({length, batch, 5}), noise({batch, 24}), noise({length, batch, 24}) / batch}, gradients);
      EXPECT_THAT(steps, Contains("Scan").Times(2));
      EXPECT_THAT(steps, Not(Contains(testing::AnyOf(testing::HasSubstr("List"), testing::HasSubstr("While")))));
      // The weights' gradients are the last products, and not inside the loop.
      EXPECT_THAT(steps, Contains(testing::StartsWith("MatMul")).Times(6));
    }
  }
}

TEST(PlannedLoop, StatesMaySwapAndUseTheCounter) {
  const auto step = [](const Tensor& x, In all) {
    return Tensors{all[1], all[2] + x * tf::cast(all.back(), tf::float32), all[0]};
  };
  EXPECT_THAT(checked_steps({noise({5, 3}), noise({3}), noise({3})},
                            [&](In in) { return recur(in[0], {in[1], in[2], in[1]}, false, step); }),
              Contains("Scan"));
}

TEST(PlannedLoop, PacksAFilterThatChangesInEachStep) {
  const auto step = [](const Tensor& filter, In all) { return Tensors{tf::nn::conv2d(all[0], filter, 1, "same")}; };
  EXPECT_THAT(checked_steps({noise({3, 2, 2, 4, 4}), noise({1, 5, 5, 4})},
                            [&](In in) { return recur(in[0], {in[1]}, false, step); }),
              Contains("Scan"));
}

TEST(PlannedLoop, OthersRunStepByStep) {
  const Tensors inputs{noise({4, 3}), noise({3})};
  const auto sum = [](const Tensor& x, In all) { return Tensors{all[0] + x}; };
  const auto with_unwritten_items = [&](In in) { return recur(in[0], {in[1]}, false, sum, 2); };
  const auto ended_by_data = [](In in) {
    return tf::while_loop([](In all) { return tf::reduce_sum(all[0]) < 50; },
                          [](In all) { return Tensors{all[0] * 2 + 1}; }, Tensors{tf::abs(in[1])})[0];
  };
  const tf::Variable total(tf::zeros({3}));
  const auto writing = [&](In in) {
    total.assign(in[1]);
    return recur(in[0], {in[1]}, false, [&](const Tensor& x, In) { return Tensors{total.assign_add(x).value()}; });
  };
  for (const tf::testing::Body& body : std::vector<tf::testing::Body>{with_unwritten_items, ended_by_data, writing})
    EXPECT_THAT(checked_steps(inputs, body), Not(Contains("Scan")));
}

TEST(PlannedLoop, AnIndexOutOfRangeIsAnError) {
  const auto f = tf::function([](const Tensor& x) {
    const Tensor source = raw::TensorListFromTensor(x, any_shape());
    const auto body = [&](In all) {
      return Tensors{all[0] + 1, all[1] + raw::TensorListGetItem(source, all[0], tf::shape(all[1]), tf::float32)};
    };
    return tf::while_loop([](In all) { return all[0] < 3; }, body, Tensors{tf::constant(0), x[0]})[1];
  });
  EXPECT_TRUE(is_close(f(tf::ones({3, 1})), {4}));
  EXPECT_THROW(f(tf::ones({2, 1})), tf::InvalidArgumentError);
}

}  // namespace
