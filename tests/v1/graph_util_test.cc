#include "v1/common.h"

namespace {

using GraphUtil = InGraph;

std::map<std::string, std::string> ops_of(const tf::GraphDef& graph_def) {
  std::map<std::string, std::string> ops;
  for (const tf::NodeDef& node : graph_def.nodes()) ops.emplace(node.name, node.op);
  return ops;
}

/// Runs a stored graph in a session with no variables.
tf::Tensor run(const tf::GraphDef& graph_def, const std::string& output, const tf::Feeds& feeds = {}) {
  const tf::Graph graph;
  graph.import_graph_def(tf::GraphDef::from_bytes(graph_def.to_bytes()));
  return tf::Session(graph).run(output, feeds);
}

TEST_F(GraphUtil, ConvertsVariablesToConstants) {
  const tf::Variable w({1.0, 2.0, 3.0}, {.name = "w"});
  const tf::Variable b(10.0, {.name = "b"});
  tf::add(w.sparse_read(tf::placeholder(tf::int32, {-1}, {"rows"})), b, {"y"});
  v1::assign_add(b, 1, {"write"});
  initialize();
  session.run(b.assign(20));

  const tf::GraphDef whole = graph.as_graph_def();
  const tf::GraphDef frozen = v1::graph_util::convert_variables_to_constants(session, whole, {"y"});
  EXPECT_TRUE(is_close(run(frozen, "y:0", {{"rows:0", {2, 0}}}), {23, 21}));
  EXPECT_EQ(ops_of(frozen).count("write"), 0);
  EXPECT_EQ(
      ops_of(v1::convert_variables_to_constants(session, whole, {"y"}, {.variable_names_blacklist = {"b"}})).at("b"),
      "VarHandleOp");
  EXPECT_EQ(ops_of(v1::convert_variables_to_constants(session, whole, {"y"},
                                                      {.variable_names_whitelist = v1::NodeNames{"b"}}))
                .at("w"),
            "VarHandleOp");
  EXPECT_THAT([&] { v1::convert_variables_to_constants(session, whole, {"write"}); },
              throws<tf::InvalidArgumentError>("Cannot freeze 'b'"));
  EXPECT_THAT([&] { v1::convert_variables_to_constants(session, whole, {"z"}); }, throws<tf::NotFoundError>("'z'"));
}

TEST_F(GraphUtil, FreezingNamesAMissingAttribute) {
  const tf::Variable w(1.0, {.name = "w"});
  initialize();
  for (const std::string op : {"Identity", "StatefulPartitionedCall"}) {
    const tf::GraphDef stored = tf::GraphDef::from_text(
        "node { name: 'w' op: 'VarHandleOp' attr { key: 'dtype' value { type: DT_FLOAT } }"
        "attr { key: 'shape' value { shape {} } } } node { name: 'y' input: 'w' op: '" +
        op + "' }");
    EXPECT_THAT([&] { v1::convert_variables_to_constants(session, stored, {"y"}); },
                throws<tf::InvalidArgumentError>("'y' has no attribute 'T"));
  }
}

TEST_F(GraphUtil, FreezesThroughBranchesAndLoops) {
  const tf::Variable w({2.0, 3.0});
  const tf::Tensor x = tf::placeholder(tf::float32, {}, {"x"});
  const auto grow = [&](const tf::Tensor& v) {
    return tf::cond(v < 5, [&] { return v * w[0]; }, [&] { return v * w.sparse_read(1); });
  };
  tf::identity(tf::while_loop([](const tf::Tensor& v) { return v < 50; }, grow, x), {"y"});
  initialize();
  EXPECT_TRUE(
      is_close(run(v1::convert_variables_to_constants(session, graph.as_graph_def(), {"y"}), "y:0", {{"x:0", 1}}), 72));
}

TEST_F(GraphUtil, FreezesFromFiles) {
  const TemporaryFolder folder;
  const tf::Variable w(2.0, {.name = "w"});
  {
    const auto placed = tf::device("/CPU:0");
    tf::multiply(w, 3, {"y"});
  }
  initialize();
  const std::string by_name = v1::Saver().save(session, folder / "a");
  const std::string renamed =
      v1::Saver({.var_list = std::map<std::string, tf::Variable>{{"weight", w}}}).save(session, folder / "b");

  v1::freeze_graph(graph.as_graph_def(), by_name, {"y"}, {.output_graph = folder / "frozen.pb"});
  const tf::GraphDef frozen = tf::io::read_graph(folder / "frozen.pb");
  EXPECT_TRUE(is_close(run(frozen, "y:0"), 6));
  EXPECT_EQ(frozen.nodes().back().device, "");
  EXPECT_TRUE(is_close(run(v1::freeze_graph(v1::MetaGraphDef::read(renamed + ".meta"), renamed, {"y"}), "y:0"), 6));
  EXPECT_THAT([&] { v1::freeze_graph(graph.as_graph_def(), renamed, {"y"}); },
              throws<tf::NotFoundError>("no tensor 'w'"));
}

TEST_F(GraphUtil, PrunesAndFolds) {
  using testing::Pair;
  const tf::Tensor hidden = tf::square(tf::placeholder(tf::float32, {2}, {"x"}), {"hidden"});
  const tf::Tensor scale = tf::add(tf::constant(1.0), tf::constant(2.0), {"scale"});
  tf::negative(tf::multiply(hidden, scale, {"y"}), {"unused"});
  const tf::GraphDef whole = graph.as_graph_def();
  EXPECT_THAT(ops_of(v1::extract_sub_graph(whole, {"hidden:0"})),
              ElementsAre(Pair("hidden", "Square"), Pair("x", "Placeholder")));

  const tf::GraphDef small =
      v1::transform_graph(whole, {"hidden"}, {"y"}, {"strip_unused_nodes", "fold_constants", "remove_device"});
  EXPECT_THAT(ops_of(small), ElementsAre(Pair("hidden", "Placeholder"), Pair("scale", "Const"), Pair("y", "Mul")));
  EXPECT_TRUE(is_close(run(small, "y:0", {{"hidden:0", {1, 2}}}), {3, 6}));
  EXPECT_THAT([&] { v1::transform_graph(whole, {}, {"y"}, {"fold"}); }, throws<tf::InvalidArgumentError>("got 'fold'"));
}

TEST_F(GraphUtil, FoldingSparesWhatMayBeFedOrIsRandom) {
  const tf::Tensor input = tf::constant(1.0, {.name = "input"});
  tf::add(input + 1, tf::placeholder_with_default(1.0, {}, {"optional"}) + 1, {"y"});
  tf::identity(tf::random::uniform({}), {"noise"});
  const tf::GraphDef folded = v1::transform_graph(graph.as_graph_def(), {"input"}, {"y", "noise"}, {"fold_constants"});
  EXPECT_TRUE(is_close(run(folded, "y:0", {{"input:0", 10}, {"optional:0", 100}}), 112));
  EXPECT_EQ(ops_of(folded).at("noise"), "Identity");
}

TEST_F(GraphUtil, FreezingRefusesAGatherWithoutIndicesAndRecursion) {
  const tf::Variable w(1.0, {.name = "w"});
  initialize();
  const auto freeze = [&](const std::string& users) {
    const tf::GraphDef stored = tf::GraphDef::from_text(
        "node { name: 'w' op: 'VarHandleOp' attr { key: 'dtype' value { type: DT_FLOAT } }"
        "attr { key: 'shape' value { shape {} } } }" +
        users);
    v1::convert_variables_to_constants(session, stored, {"y"});
  };
  EXPECT_THAT([&] { freeze("node { name: 'y' input: 'w' op: 'ResourceGather' }"); },
              throws<tf::InvalidArgumentError>("'y' has no indices"));
  const std::string call =
      "{ name: 'y' input: 'w' op: 'StatefulPartitionedCall' attr { key: 'f' value { func { name: 'again' } } }"
      "attr { key: 'Tin' value { list { type: DT_RESOURCE } } } }";
  const std::string signature = "signature { name: 'again' input_arg { name: 'w' type: DT_RESOURCE } }";
  EXPECT_THAT([&] { freeze("node " + call + "library { function { " + signature + "node_def " + call + "} }"); },
              throws<tf::UnimplementedError>("'again', which calls itself"));
}

}  // namespace
