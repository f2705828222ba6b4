#include "engine/passes/passes.h"

#include "engine/schedule.h"
#include "engine/specialize.h"
#include "graph/compute.h"
#include "graph/function_graph.h"
#include "graph/lower.h"
#include "support/expect.h"
#include "tfcpp/dispatch/function.h"
#include "tfcpp/ops/nn.h"
#include "tfcpp/ops/segment.h"

namespace {

namespace engine = tf::engine;
using testing::ElementsAre;
using Tensors = std::vector<tf::Tensor>;

/// The first segment of `body`, for float inputs of these shapes.
engine::Ir specialized(const std::vector<tf::Shape>& shapes, const tf::ConcreteFunction::Body& body) {
  std::vector<tf::TensorSpec> specs;
  Tensors inputs;
  specs.reserve(shapes.size());
  for (const tf::Shape& shape : shapes) specs.push_back(inputs.emplace_back(tf::zeros(shape)).spec());
  const tf::ConcreteFunction traced(body, specs);
  const tf::graph::FunctionGraph* function = &traced.graph();
  inputs.insert(inputs.end(), traced.captured_inputs().begin(), traced.captured_inputs().end());
  const engine::Specializer specializer(tf::graph::lower(function->body(), function->parameters(), function->results()),
                                        tf::graph::compute);
  return specializer.segment({0, specializer.program().inputs}, inputs).ir;
}

std::vector<std::string> labels(const engine::Ir& ir) {
  engine::verify(ir);
  std::vector<std::string> labels;
  labels.reserve(ir.nodes.size());
  for (const engine::Node& node : ir.nodes)
    labels.push_back(node.kind == engine::Node::Kind::store ? "store" : node.label);
  return labels;
}

TEST(Specialize, FoldsShapesAndConstantsAndDropsViews) {
  const auto ir = specialized({{2, 3}}, [](const Tensors& x) {
    return Tensors{tf::reshape(x[0], tf::shape(x[0])[tf::slice(tf::none, tf::none, -1)]) *
                   tf::cos(tf::sqrt(tf::constant(4.0)))};
  });
  EXPECT_THAT(labels(ir), ElementsAre("Mul"));
  EXPECT_EQ(ir.values[ir.outputs[0]].spec.shape, tf::Shape({3, 2}));
}

TEST(MakeStateExplicit, ForwardsReadsAndStoresOnceBeforeWhatMayFail) {
  const tf::Variable v({1.F, 2.F});
  const auto ir = specialized({{2}}, [&](const Tensors& x) {
    v.assign_add(x[0]).assign_sub(-v);
    const tf::Tensor picked = tf::gather(v, 0);
    v.assign(x[0]);
    return Tensors{picked};
  });
  EXPECT_THAT(labels(engine::make_state_explicit(ir)),
              ElementsAre("AddV2", "Neg", "Sub", "store", "GatherV2", "store"));
}

TEST(RemoveDeadNodes, DropsWhatOnlyAnOverwrittenValueNeeded) {
  const tf::Variable v(0.F);
  const auto ir = specialized({{}}, [&](const Tensors& x) {
    v.assign(tf::exp(x[0])).assign(tf::log(x[0]));
    return Tensors{};
  });
  EXPECT_THAT(labels(engine::remove_dead_nodes(engine::make_state_explicit(ir))), ElementsAre("Log", "store"));
}

TEST(FuseElementwise, MergesChainsButNeverAroundAnotherOp) {
  const auto ir = specialized({{4, 3}, {3}}, [](const Tensors& x) {
    const tf::Tensor y = tf::nn::relu(x[0] + x[1]) * tf::exp(x[0]);
    return Tensors{tf::abs(y - tf::reduce_max(y))};
  });
  const auto fused = engine::fuse_elementwise(ir);
  EXPECT_THAT(labels(fused), ElementsAre(testing::AllOf(testing::HasSubstr("Exp"), testing::HasSubstr("Relu"),
                                                        testing::EndsWith("Mul")),
                                         "Max", "Sub+Abs"));
  EXPECT_EQ(fused.nodes[0].outputs.size(), 1);
}

TEST(CompactSegmentSums, TakesOnlyLargeSumsOfFewRowsThatElementwiseOpsRead) {
  const auto compacted = [](int segments, bool is_also_returned) {
    const auto ir = specialized({{8, 16}, {8}}, [&](const Tensors& x) {
      const tf::Tensor sums = tf::unsorted_segment_sum(x[0], tf::cast(x[1], tf::int32), segments);
      return is_also_returned ? Tensors{tf::exp(sums), sums} : Tensors{tf::exp(sums)};
    });
    return labels(engine::compact_segment_sums(ir, {.threads = 2, .cache_bytes = 64}));
  };
  EXPECT_THAT(compacted(100, false), ElementsAre("Cast", "CompactSegmentSum", "RowLookup", "Exp"));
  EXPECT_THAT(compacted(100, true), ElementsAre("Cast", "UnsortedSegmentSum", "Exp"));
  EXPECT_THAT(compacted(10, false), ElementsAre("Cast", "UnsortedSegmentSum", "Exp"));
}

TEST(TileRows, TilesOnlyWhatOutgrowsTheCache) {
  const auto tiled = [](std::int64_t rows) {
    const auto ir = specialized({{rows, 32}, {32, 32}}, [](const Tensors& x) {
      const tf::Tensor h = tf::tanh(tf::matmul(x[0], x[1]));
      return Tensors{tf::sqrt(tf::matmul(x[0], h, {.transpose_a = true}))};
    });
    return labels(engine::tile_rows(engine::fuse_elementwise(ir), {.threads = 2, .cache_bytes = 16384}));
  };
  EXPECT_THAT(tiled(64), ElementsAre("MatMul", "Tanh", "MatMul", "Sqrt"));
  EXPECT_THAT(tiled(640), ElementsAre("Tiled", "Sqrt"));
}

TEST(Schedule, ReusesTheArena) {
  constexpr std::size_t kBytes = sizeof(float) * 64 * 64;
  const auto ir = engine::fuse_elementwise(specialized({{64, 64}}, [](const Tensors& x) {
    tf::Tensor h = x[0];
    for (int layer = 0; layer < 20; ++layer) h = tf::nn::relu(tf::matmul(h, x[0]));
    return Tensors{h};
  }));
  EXPECT_LT(engine::make_schedule(ir, 1).arena_bytes, 3 * kBytes);
}

}  // namespace
