#include "tfcpp/autodiff/custom_gradient.h"

#include "support/expect.h"
#include "tfcpp/autodiff/gradients.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/graph/graph.h"
#include "tfcpp/graph/graph_def.h"
#include "tfcpp/graph/session.h"
#include "tfcpp/load/model.h"
#include "tfcpp/ops/control_flow.h"
#include "tfcpp/ops/graph_ops.h"

namespace {

using tf::Tensor;

/// Rounds, with the gradient `upstream * 2 * x` in place of none.
Tensor rounded(const Tensor& value) {
  return tf::custom_gradient([](const Tensor& x) {
    const Tensor twice = 2 * x;
    return std::pair(tf::round(x), [=](const Tensor& upstream) { return upstream * twice; });
  })(value);
}

template <class F>
Tensor derivative(const F& f, const Tensor& x) {
  tf::GradientTape tape;
  tape.watch(x);
  return tape.gradient(f(x), x);
}

TEST(CustomGradient, ReplacesTheGradientEagerlyAndInTraces) {
  const Tensor x = tf::constant(1.25);
  const auto in_branch = [](const Tensor& v) { return tf::cond(v > 0, [&] { return rounded(v); }, [&] { return v; }); };
  EXPECT_TRUE(is_close(rounded(x), 1));
  EXPECT_TRUE(is_close(tf::function(rounded)(x), 1));
  EXPECT_TRUE(is_close(derivative(rounded, x), 2.5));
  EXPECT_TRUE(is_close(derivative(tf::function(rounded), x), 2.5));
  EXPECT_TRUE(is_close(tf::function([&](const Tensor& v) { return derivative(in_branch, v); })(x), 2.5));
}

TEST(CustomGradient, SurvivesAGraphsExportAndImport) {
  const tf::Graph first;
  {
    const tf::Scope building = first.as_default();
    tf::identity(rounded(tf::placeholder(tf::float32, {}, {"x"})), {"y"});
  }
  const tf::Graph second;
  const tf::Scope building = second.as_default();
  tf::import_graph_def(tf::GraphDef::from_bytes(first.as_graph_def().to_bytes()));
  const Tensor x = second.get_tensor_by_name("x:0");
  EXPECT_TRUE(is_close(tf::Session().run(tf::gradients(second.get_tensor_by_name("y:0"), {x})[0], {{x, 1.25}}), 2.5));
}

TEST(CustomGradient, TakesStructuresAndGivesVariablesTheirs) {
  const tf::Variable w(3.F);
  const auto scaled = tf::custom_gradient([&](const Tensor& a, const Tensor& b, int factor) {
    return std::pair(std::vector{a * w, b * factor}, [=](const std::vector<Tensor>& upstream,
                                                         const std::vector<tf::Variable>& variables) {
      return std::pair(std::pair(upstream[1] * variables[0], Tensor()), std::vector{upstream[0] * a * 10});
    });
  });
  const auto gradients = [&](const Tensor& a, const Tensor& b) {
    tf::GradientTape tape;
    tape.watch({a, b});
    const auto y = scaled(a, b, 4);
    return tape.gradient(y[0] + 2 * y[1], {a, b, w});
  };
  const Tensor a = tf::constant(5.);
  const Tensor b = tf::constant(7.);
  for (const auto& each : {gradients(a, b), tf::function(gradients)(a, b)}) {
    EXPECT_TRUE(is_close(each[0], 6));
    EXPECT_FALSE(each[1].defined());
    EXPECT_TRUE(is_close(each[2], 50));
  }
}

TEST(CustomGradient, RefusesAFunctionThatDoesNotFit) {
  const tf::Variable w(3.F, {.name = "w"});
  const auto with = [](auto forward, auto backward) {
    return [=] {
      derivative(tf::custom_gradient([=](const Tensor& x) { return std::pair(forward(x), backward); }), tf::ones({2}));
    };
  };
  const auto same = [](const Tensor& x) { return x; };
  EXPECT_THAT(with([&](const Tensor& x) { return x * w; }, same), throws<tf::InvalidArgumentError>("variable 'w'"));
  EXPECT_THAT(with(same, [](const Tensor& g) { return std::pair(g, g); }), throws<tf::InvalidArgumentError>("got 2"));
  EXPECT_THAT(with(same, [](const Tensor& g) { return g[0]; }), throws<tf::InvalidArgumentError>("for input 0"));
}

/// A frozen graph of `Square`, as Python writes it under `gradient_override_map({"Square": gradient})`.
tf::LoadedModel overridden_square(const std::string& gradient) {
  const std::string text =
      tf::detail::concat("node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_FLOAT } }",
                         "  attr { key: 'shape' value { shape { unknown_rank: true } } } }",
                         "node { name: 'y' op: 'Square' input: 'x' attr { key: 'T' value { type: DT_FLOAT } }",
                         "  attr { key: '_gradient_op_type' value { s: '", gradient, "' } } }");
  return tf::load(std::as_bytes(std::span(text)));
}

TEST(GradientOverride, IsHonouredOrRefused) {
  const Tensor x = tf::constant(3.F);
  const auto slope = [&](const std::string& gradient) {
    const tf::LoadedModel model = overridden_square(gradient);
    return derivative([&](const Tensor& v) -> Tensor { return model(v); }, x);
  };
  EXPECT_TRUE(is_close(slope("Identity"), 1));
  EXPECT_TRUE(is_close(slope("Square"), 6));
  EXPECT_TRUE(is_close(overridden_square("Clipped")(x), 9));
  EXPECT_THAT([&] { slope("Clipped"); }, throws<tf::NotFoundError>("Square was given the gradient 'Clipped'"));
}

TEST(CustomGradient, RefusesAGradientForAnInputThatIsNotThere) {
  const tf::Graph graph;
  const tf::Scope building = graph.as_default();
  const Tensor x = tf::placeholder(tf::float32, tf::Shape());
  const tf::ConcreteFunction same([](const std::vector<Tensor>& upstream) { return upstream; },
                                  std::vector<tf::TensorSpec>(1, x.spec()));
  for (const std::int64_t target : {-1, 1}) {
    const tf::Attrs attrs{{"_custom_gradient", same},
                          {"_custom_gradient_results", 1},
                          {"_custom_gradient_inputs", std::vector<std::int64_t>(1, target)}};
    const Tensor y = tf::execute("IdentityN", {x}, attrs)[0];
    EXPECT_THAT([&] { tf::gradients(y, {x}); }, throws<tf::InvalidArgumentError>("none of its inputs"));
  }
}

}  // namespace
