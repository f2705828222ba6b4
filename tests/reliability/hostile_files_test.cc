// Files that were made to harm the host. Each is refused with an error, or else is harmless.
#include <sys/resource.h>
#include <unistd.h>

#include <random>

#include "fuzz/readers.h"
#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/core/file.h"
#include "tfcpp/raw_ops.h"
#include "tfcpp/tfcpp.h"

namespace {

namespace fs = std::filesystem;
namespace raw = tf::raw_ops;
using tf::detail::concat;
using Denied = tf::PermissionDeniedError;
using Body = std::function<tf::Tensor(const tf::Tensor&)>;

class FileAccess : public testing::Test {
 protected:
  FileAccess() {
    tf::detail::replace_file(secret_, "secret");
    tf::detail::replace_file(folder_ / "words.txt", "words");
  }

  /// Saves a model with an asset, whose signature takes a string.
  void save(const Body& body) const {
    tf::Module module;
    module.register_module("words", tf::saved_model::Asset(folder_ / "words.txt"));
    const auto signature = tf::saved_model::signature(body, {{"path", {{}, tf::string}}});
    tf::saved_model::save(module, model_, {.signatures = {{"serving_default", signature}}});
  }

  const TemporaryFolder folder_;
  const std::string secret_ = folder_ / "secret.txt";
  const std::string model_ = folder_ / "model";
};

TEST_F(FileAccess, AModelWritesOnlyIfItIsAllowedTo) {
  save([](const tf::Tensor& path) {
    raw::WriteFile(path, tf::constant("gone"));
    return path;
  });
  EXPECT_THAT([&] { tf::load(model_)(tf::constant(secret_)); }, throws<Denied>("op WriteFile"));
  EXPECT_EQ(tf::detail::read_file(secret_), "secret");
  tf::load(model_, {.allow_file_access = true})(tf::constant(secret_));
  EXPECT_EQ(tf::detail::read_file(secret_), "gone");
}

TEST_F(FileAccess, AModelReadsOnlyItsAssets) {
  save([](const tf::Tensor& path) { return raw::ReadFile(path); });
  const tf::LoadedModel model = tf::load(model_);
  EXPECT_TRUE(is_close(model(tf::constant(model_ + "/assets/words.txt")), "words"));
  for (const std::string& path : {secret_, model_ + "/assets/../../secret.txt"})
    EXPECT_THAT([&] { model(tf::constant(path)); }, throws<tf::InvalidArgumentError>("op ReadFile"));
  EXPECT_TRUE(is_close(tf::load(model_, {.allow_file_access = true})(tf::constant(secret_)), "secret"));

  fs::remove(model_ + "/assets/words.txt");
  fs::create_symlink(secret_, model_ + "/assets/words.txt");
  EXPECT_THAT([&] { tf::load(model_); }, throws<Denied>("link that leads out"));
}

TEST_F(FileAccess, AFolderOfLinksToAModelsFilesLoads) {
  save([](const tf::Tensor& path) { return raw::ReadFile(path); });
  fs::create_directory(folder_ / "links");
  for (const fs::path& part : fs::directory_iterator(model_))
    fs::create_symlink(part, folder_ / "links" / part.filename());
  EXPECT_TRUE(is_close(tf::load(folder_ / "links")(tf::constant(folder_ / "links/assets/words.txt")), "words"));
}

tf::LoadedModel load_text(const std::string& graph) { return tf::load(std::as_bytes(std::span(graph))); }

std::string attr(const char* name, const std::string& value) {
  return concat("attr { key: '", name, "' value { ", value, " } } ");
}

std::string input_node(const char* dtype) {
  return concat("node { name: 'x' op: 'Placeholder' ", attr("dtype", concat("type: ", dtype)), "} ");
}

TEST_F(FileAccess, NoOtherWayLeadsOut) {
  const auto loading = [](const char* op, const std::string& rest) {
    return [=] {
      load_text(concat(input_node("DT_STRING"), "node { name: 'bad' op: '", op, "' ", rest,
                       " } node { name: 'y' op: 'Identity' input: ['x', '^bad'] }"));
    };
  };
  EXPECT_THAT(loading("Abort", ""), throws<Denied>("op Abort"));
  EXPECT_THAT(loading("ReadFile", "input: 'x'"), throws<Denied>("op ReadFile"));
  EXPECT_THAT(loading("MatchingFiles", "input: 'x'"), throws<Denied>("op MatchingFiles"));
  EXPECT_THAT(loading("PrintV2", "input: 'x' " + attr("output_stream", "s: 'file://" + secret_ + "'")),
              throws<Denied>("op PrintV2"));
  EXPECT_THAT(loading("ImmutableConst", attr("memory_region_name", "s: '" + secret_ + "'")),
              throws<Denied>("op ImmutableConst"));
  EXPECT_THAT(loading("PartitionedCall", "input: ['x', 'x'] " + attr("f", "func { name: 'WriteFile' }")),
              throws<Denied>("op WriteFile"));
  EXPECT_NO_THROW(loading("PrintV2", "input: 'x'")());
  EXPECT_NO_THROW(loading("RegexFullMatch", "input: ['x', 'x']")());
}

/// Fails if `refusing` takes 20 seconds or a gigabyte.
void expect_quick_refusal(const std::function<void()>& refusing, const std::string& words) {
  in_new_process([&] {
    const auto peak_kilobytes = [] {
      rusage usage{};
      getrusage(RUSAGE_SELF, &usage);
      return usage.ru_maxrss;
    };
    const long before = peak_kilobytes();
    alarm(20);
    EXPECT_THAT(refusing, throws<tf::Error>(words));
    EXPECT_LT(peak_kilobytes() - before, 1 << 20);
  });
}

std::string constant_of_shape(const std::string& dims) {
  return concat("node { name: 'c' op: 'Const' ", attr("dtype", "type: DT_FLOAT"),
                attr("value", "tensor { dtype: DT_FLOAT float_val: 1 tensor_shape { " + dims + " } }"),
                "} node { name: 'y' op: 'Neg' input: 'c' }");
}

std::string repeated(const std::string& text, int count) { return tf::detail::join(std::vector(count, text), ""); }

/// Each function calls the next `width` times.
std::string nested_calls(int depth, int width) {
  const auto call = [](int level) {
    return concat("op: 'PartitionedCall' ", attr("Tin", "list { type: DT_FLOAT }"),
                  attr("Tout", "list { type: DT_FLOAT }"), attr("f", concat("func { name: 'f", level, "' }")));
  };
  std::string graph = concat(input_node("DT_FLOAT"), "node { name: 'y' input: 'x' ", call(0), " } library { ");
  for (int level = 0; level <= depth; ++level) {
    graph += concat("function { signature { name: 'f", level,
                    "' input_arg { name: 'x' type: DT_FLOAT } output_arg { name: 'y' type: DT_FLOAT } } ");
    std::string last = "x";
    for (int i = 0; level < depth && i < width; ++i) {
      graph += concat("node_def { name: 'n", i, "' input: '", last, "' ", call(level + 1), " } ");
      last = concat('n', i, ":output:0");
    }
    graph += concat("ret { key: 'y' value: '", last, "' } } ");
  }
  return graph + '}';
}

TEST(Limits, OnAConstant) {
  expect_quick_refusal([] { load_text(constant_of_shape("dim { size: 2000000000 }")); }, "limited to 2 GiB");
}

TEST(Limits, OnRank) {
  expect_quick_refusal([] { load_text(constant_of_shape(repeated("dim { size: 1 } ", 255))); }, "at most 254");
}

TEST(Limits, OnNestedFunctions) {
  EXPECT_TRUE(is_close(load_text(nested_calls(5, 2))(tf::constant(3.F)), 3));
  expect_quick_refusal([] { load_text(nested_calls(1000, 1)); }, "nested more than 100");
}

TEST(Limits, OnInlinedOps) {
  expect_quick_refusal([] { load_text(nested_calls(60, 2))(tf::constant(3.F)); }, "limited to 4000000 ops");
}

TEST(Limits, OnNestedConfigs) {
  expect_quick_refusal([] { tf::keras::Config::parse(repeated("[", 1'000'000)); }, "200");
}

TEST(Limits, OnUnpackedSize) {
  const auto read_bomb = [] {
    const TemporaryFolder folder;
    // The header of 2^33 bytes, in a file that could hold them if it were compressed.
    tf::detail::replace_file(folder / "bomb",
                             std::string("\0\0\x08\2\0\2\0\0\0\1\0\0", 12) + std::string(9'000'000, 0));
    tf::keras::datasets::read_idx(folder / "bomb");
  };
  expect_quick_refusal(read_bomb, "would unpack to 8 GiB");
}

TEST(Mutations, OfOurOwnFilesGiveErrorsAndNothingWorse) {
  in_new_process(
      [] {
        tf::fuzz::keep_libtensorflow_closed();
        std::minstd_rand random(1);  // NOLINT(bugprone-random-generator-seed)
        for (const tf::fuzz::Reader& reader : tf::fuzz::readers()) {
          for (const std::string& seed : reader.seeds()) {
            EXPECT_NO_THROW(reader.read(seed)) << reader.name;
            for (int round = 0; round < 60; ++round) {
              std::string bytes = seed;
              bytes[random() % bytes.size()] ^= static_cast<char>(1 << random() % 8);
              EXPECT_NO_THROW(reader.survive(bytes)) << reader.name << ' ' << round;
            }
          }
        }
      },
      ".*");  // Protobuf logs a line for a name that is not UTF-8.
}

}  // namespace
