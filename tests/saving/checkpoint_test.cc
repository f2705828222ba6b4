// libtensorflow writes the checkpoints that are read here.
#include <fstream>

#include "support/expect.h"
#include "support/models.h"
#include "support/process.h"
#include "tfcpp/core/file.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/saving/checkpoint_reader.h"
#include "tfcpp/saving/checkpoint_state.h"

namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using tf::train::CheckpointReader;

struct Stored {
  std::string name;
  tf::Tensor value;
  std::string slice{};
};

void save(const std::string& prefix, const std::vector<Stored>& entries) {
  std::vector<std::string> names;
  std::vector<std::string> slices;
  std::vector<tf::Tensor> inputs(3);
  for (const Stored& entry : entries) {
    names.push_back(entry.name);
    slices.push_back(entry.slice);
    inputs.push_back(entry.value);
  }
  inputs[0] = tf::constant(prefix);
  inputs[1] = tf::constant(names);
  inputs[2] = tf::constant(slices);
  tf::execute("SaveV2", inputs);
}

TEST(CheckpointReader, ReadsEveryKindOfTensor) {
  const TemporaryFolder folder;
  const std::vector<Stored> entries{
      {"matrix", tf::constant({{1.5, 2.0}, {3.0, 4.0}})},
      {"scalar", tf::constant(-7, {.dtype = tf::int64})},
      {"flags", tf::constant({true, false})},
      {"half", tf::cast(tf::constant({0.5, 2.0}), tf::float16)},
      {"empty", tf::zeros({0, 3})},
      {"words", tf::constant({{"a", ""}, {std::string(300, 'x'), std::string("b\0c", 3)}})}};
  save(folder / "model", entries);
  const CheckpointReader reader(folder / "model");
  EXPECT_EQ(reader.get_variable_to_shape_map().size(), entries.size());
  for (const Stored& entry : entries) {
    EXPECT_TRUE(reader.has_tensor(entry.name));
    EXPECT_TRUE(is_close(reader.get_tensor(entry.name), entry.value));
    EXPECT_EQ(reader.get_variable_to_shape_map().at(entry.name), entry.value.shape());
    EXPECT_EQ(reader.get_variable_to_dtype_map().at(entry.name), entry.value.dtype());
  }
  EXPECT_FALSE(reader.has_tensor(""));
  EXPECT_THAT([&] { reader.get_tensor("matirx"); }, throws<tf::NotFoundError>("no tensor 'matirx'"));
}

TEST(CheckpointReader, ReadsAnIndexOfManyBlocks) {
  const TemporaryFolder folder;
  std::vector<Stored> entries(3000);
  for (int i = 0; i < std::ssize(entries); ++i)
    entries[i] = {"layer_" + std::to_string(i) + std::string(200, 'k'), tf::constant(i)};
  save(folder / "model", entries);
  const CheckpointReader reader(folder / "model");
  for (const Stored& entry : entries) ASSERT_TRUE(is_close(reader.get_tensor(entry.name), entry.value));
}

TEST(CheckpointReader, JoinsSlicesAcrossShards) {
  const TemporaryFolder folder;
  const tf::Tensor whole = tf::reshape(tf::range(3 * 9000), {3, 9000});
  save(folder / "a", {{"w", whole(tf::all, tf::slice(0, 100)), "3 9000 -:0,100"}, {"s", tf::constant({"x"}), "3 0,1"}});
  save(folder / "b",
       {{"w", whole(tf::all, tf::slice(100, 9000)), "3 9000 -:100,8900"}, {"s", tf::constant({"y", "z"}), "3 1,2"}});
  EXPECT_THAT([&] { CheckpointReader(folder / "a").get_tensor("w"); }, throws<tf::DataLossError>("300 of its 27000"));

  tf::execute("MergeV2Checkpoints", {tf::constant({folder / "a", folder / "b"}), tf::constant(folder / "all")},
              {{"delete_old_dirs", false}});
  const CheckpointReader reader(folder / "all");
  EXPECT_EQ(reader.get_variable_to_shape_map().size(), 2);
  EXPECT_TRUE(is_close(reader.get_tensor("w"), whole));
  EXPECT_TRUE(is_close(reader.get_tensor("s"), tf::constant({"x", "y", "z"})));
}

TEST(CheckpointReader, NamesAMissingFile) {
  const TemporaryFolder folder;
  EXPECT_THAT([&] { CheckpointReader(folder / "model"); }, throws<tf::NotFoundError>("model.index"));
  save(folder / "model", {{"w", tf::constant(1)}});
  fs::remove(folder / "model.data-00000-of-00001");
  EXPECT_THAT([&] { CheckpointReader(folder / "model").get_tensor("w"); },
              throws<tf::NotFoundError>("model.data-00000-of-00001"));
}

TEST(CheckpointReader, NoticesAnyChangedOrMissingByte) {
  const TemporaryFolder folder;
  save(folder / "model", {{"w", tf::constant({1, 2})}, {"s", tf::constant({"ab", "c"})}});
  const auto read_all = [&] {
    const CheckpointReader reader(folder / "model");
    reader.get_tensor("w");
    reader.get_tensor("s");
  };
  for (const std::string name : {"model.index", "model.data-00000-of-00001"}) {
    const std::string good = tf::detail::read_file(folder / name);
    const std::size_t checked = good.size() - (name == "model.index" ? 48 : 0);  // The footer is mostly padding.
    for (std::size_t i = 0; i < good.size(); ++i) {
      std::ofstream(folder / name) << good.substr(0, i);
      EXPECT_THAT(read_all, throws<tf::DataLossError>(name)) << "cut at " << i;
      if (i >= checked) continue;
      std::string changed = good;
      changed[i] = static_cast<char>(~changed[i]);
      std::ofstream(folder / name) << changed;
      EXPECT_THAT(read_all, throws<tf::DataLossError>(name)) << "changed at " << i;
    }
    std::ofstream(folder / name) << good;
  }
}

TEST_F(OutsideModels, CheckpointsAreReadWithoutLibtensorflow) {
  in_new_process([] {
    const CheckpointReader old(model("v1_half_plus_two/variables/variables"));
    EXPECT_EQ(old.get_tensor("a").item<float>(), 0.5);
    EXPECT_EQ(old.get_tensor("b").item<float>(), 2);
    const CheckpointReader keras(model("keras2_dense/variables/variables"));
    for (const auto& [name, shape] : keras.get_variable_to_shape_map())
      EXPECT_EQ(keras.get_tensor(name).shape(), shape);
    const std::ifstream libraries("/proc/self/maps");
    EXPECT_THAT(tf::detail::concat(libraries.rdbuf()), testing::Not(testing::HasSubstr("libtensorflow")));
  });
}

TEST(CheckpointState, FindsTheLatestCheckpoint) {
  const TemporaryFolder folder;
  EXPECT_FALSE(tf::train::get_checkpoint_state(folder / ""));
  EXPECT_FALSE(tf::train::latest_checkpoint(folder / ""));
  EXPECT_THAT([&] { tf::train::load_checkpoint(folder / ""); }, throws<tf::NotFoundError>("neither"));

  std::ofstream(folder / "checkpoint") << R"(model_checkpoint_path: "m-2" all_model_checkpoint_paths: "/old/m-1"
      all_model_checkpoint_paths: "m-2" last_preserved_timestamp: 1.5)";
  EXPECT_THAT(tf::train::get_checkpoint_state(folder / "")->all_model_checkpoint_paths,
              ElementsAre("/old/m-1", folder / "m-2"));
  EXPECT_FALSE(tf::train::checkpoint_exists(folder / "m-2"));
  EXPECT_FALSE(tf::train::latest_checkpoint(folder / ""));

  save(folder / "m-2", {{"w", tf::constant(1)}});
  EXPECT_TRUE(tf::train::checkpoint_exists(folder / "m-2"));
  EXPECT_EQ(tf::train::latest_checkpoint(folder / ""), folder / "m-2");
  EXPECT_TRUE(tf::train::load_checkpoint(folder / "").has_tensor("w"));

  std::ofstream(folder / "checkpoint") << "model_checkpoint_path: {";
  EXPECT_THAT([&] { tf::train::latest_checkpoint(folder / ""); }, throws<tf::Error>(folder / "checkpoint"));
}

TEST(CheckpointState, StoresRelativePathsFromItsFolder) {
  const TemporaryFolder folder;
  const fs::path relative = fs::relative(folder / "");
  tf::train::update_checkpoint_state(relative, {.model_checkpoint_path = relative / "m"});
  EXPECT_EQ(tf::detail::read_file(folder / "checkpoint"), "model_checkpoint_path: \"m\"\n");
}

TEST(CheckpointState, RemovesOnlyOneCheckpoint) {
  const TemporaryFolder folder;
  for (const char* prefix : {"m.ckpt-1", "m.ckpt-10"}) save(folder / prefix, {{"w", tf::constant(1)}});
  std::ofstream(folder / "m.ckpt-1.txt") << "notes";
  tf::train::remove_checkpoint(folder / "m.ckpt-1");
  EXPECT_EQ(std::ranges::distance(fs::directory_iterator(folder / "")), 3);
  EXPECT_FALSE(tf::train::checkpoint_exists(folder / "m.ckpt-1"));
}

}  // namespace
