#include <dlfcn.h>
#include <tensorflow/c/c_api.h>

#include <atomic>
#include <cstdio>
#include <set>

#include "core/schema.h"
#include "support/expect.h"
#include "support/libtensorflow.h"
#include "support/process.h"
#include "tfcpp/raw_ops.h"
#include "tfcpp/tfcpp.h"

namespace {

namespace raw = tf::raw_ops;
using tf::FailedPreconditionError;
using tf::InvalidArgumentError;

/// An op that only libtensorflow runs.
tf::Tensor use_libtensorflow() { return raw::StringUpper(tf::constant("a")); }

TEST(Loading, WaitsForTheFirstNeedAndIsQuiet) {
  in_new_process([] {
    unsetenv("TF_CPP_MIN_LOG_LEVEL");
    EXPECT_EQ(tf::to_string(tf::constant({1, 2})), "[1 2]");
    EXPECT_EQ(opened_libtensorflow(), nullptr);
    EXPECT_TRUE(is_close(use_libtensorflow(), "A"));
    EXPECT_NE(opened_libtensorflow(), nullptr);
    EXPECT_THROW(raw::DecodePng(tf::constant("not a picture")), InvalidArgumentError);
  });
}

TEST(Loading, AMissingLibraryIsAnErrorWithARemedy) {
  in_new_process([] {
    setenv("TFCPP_TENSORFLOW_LIBRARY", "/no/such/libtensorflow.so", 1);
    EXPECT_THAT(use_libtensorflow, throws<FailedPreconditionError>("StringUpper needs libtensorflow"));
  });
}

TEST(Loading, AMissingOpLibraryIsNamed) {
  EXPECT_THAT([] { tf::load_op_library("/no/such/ops.so"); }, throws<tf::NotFoundError>("/no/such/ops.so"));
}

TEST(Exit, StaticObjectsMayHoldAnything) {
  in_new_process([] {
    // Made before libtensorflow is opened, so destroyed after its own statics.
    static std::vector<tf::Tensor> tensors;
    static std::optional<tf::ConcreteFunction> function;
    static const tf::Variable variable(1.F);
    tensors = {use_libtensorflow(), raw::Erf(tf::constant(1.F)), raw::AnonymousMutableHashTable(tf::int64, tf::int64)};
    function = tf::function([] { return raw::Erf(variable); }).get_concrete_function();
    tensors.push_back((*function)({})[0]);
  });
}

TEST(Exit, AnOpInAStaticDestructorThrows) {
  in_new_process([] {
    static const tf::Scope last([] { EXPECT_THAT(use_libtensorflow, throws<FailedPreconditionError>("exiting")); });
    use_libtensorflow();
  });
}

TEST(Settings, TheLogLevelLetsLibtensorflowSpeak) {
  in_new_process(
      [] {
        tf::config::set_log_level(tf::config::LogLevel::info);
        EXPECT_THROW(tf::io::read_file("/no/such/file"), tf::NotFoundError);
        EXPECT_THAT([] { tf::config::set_log_level(tf::config::LogLevel::error); },
                    throws<FailedPreconditionError>("already open"));
      },
      "/no/such/file");
}

TEST(Settings, ThreadsAreFixedByTheFirstComputation) {
  in_new_process([] {
    setenv("TFCPP_THREADS", "3", 1);
    EXPECT_EQ(tf::config::threads(), 3);
    EXPECT_THAT([] { tf::config::set_threads(0); }, throws<InvalidArgumentError>("got 0"));
    tf::config::set_threads(1);
    use_libtensorflow();
    EXPECT_THAT([] { tf::config::set_threads(2); }, throws<FailedPreconditionError>("already in use"));
    EXPECT_EQ(tf::config::threads(), 1);
  });
}

TEST(Settings, TheThreadCountSizesLibtensorflowsPools) {
  in_new_process([] {
    tf::config::set_threads(7);
    use_libtensorflow();
    EXPECT_GE(std::distance(std::filesystem::directory_iterator("/proc/self/task"), {}), 2 * 7);
  });
}

TEST(Settings, BadVariablesOfTheEnvironmentAreNamed) {
  in_new_process([] {
    setenv("TFCPP_THREADS", "many", 1);
    setenv("TFCPP_ENGINE", "fast", 1);
    EXPECT_THAT(tf::config::threads, throws<InvalidArgumentError>("TFCPP_THREADS"));
    EXPECT_THAT(use_libtensorflow, throws<InvalidArgumentError>("TFCPP_ENGINE"));
  });
}

TEST(Devices, AScopePlacesTheOpsOfItsThreadUntilItEnds) {
  EXPECT_THAT(tf::config::list_devices(), testing::Contains(testing::EndsWith("CPU:0")));
  const auto add = [] { return tf::constant(1.F) + 2; };
  EXPECT_THAT([] { (void)tf::device("not a device"); }, throws<InvalidArgumentError>("not a device"));
  {
    const tf::Scope absent = tf::device("/job:nowhere/CPU:7");
    EXPECT_THAT(add, throws<tf::Error>("nowhere"));
    on_threads(1, [&](int) { EXPECT_TRUE(is_close(add(), 3)); });
    const tf::Scope inner = tf::device("/CPU:0");
    EXPECT_TRUE(is_close(add(), 3));
  }
  EXPECT_TRUE(is_close(add(), 3));
  const tf::Scope absent = tf::device("/GPU:99");
  EXPECT_THAT(add, throws<tf::Error>("GPU:99"));
}

TEST(Errors, LibtensorflowsStatusBecomesItsClass) {
  EXPECT_THAT([] { tf::io::read_file("/no/such/file"); }, throws<tf::NotFoundError>("/no/such/file"));
  EXPECT_THAT([] { tf::matmul(tf::ones({2, 3}), tf::ones({2, 3})); }, throws<InvalidArgumentError>("MatMul"));
  EXPECT_THAT([] { raw::DecodeBase64(tf::constant("?")); }, throws<InvalidArgumentError>("DecodeBase64"));
}

TEST(Errors, OnlyTheThreadThatErrsSeesThem) {
  const tf::Tensor x = tf::constant({1.F, 2.F});
  on_threads(4, [&](int thread) {
    const tf::Scope backend = tf::use_backend(thread == 3 ? tf::Backend::native : tf::Backend::tensorflow);
    for (int i = 0; i < 200; ++i) {
      if (thread == 0) {
        EXPECT_THROW(x + tf::ones({3}), InvalidArgumentError);
      } else {
        EXPECT_TRUE(is_close(x * thread + i, {thread + i, 2 * thread + i}));
      }
    }
  });
}

class CallsThatAbortLibtensorflow : public testing::TestWithParam<tf::Backend> {
  const tf::Scope backend_ = tf::use_backend(GetParam());
};
INSTANTIATE_TEST_SUITE_P(, CallsThatAbortLibtensorflow, testing::Values(tf::Backend::native, tf::Backend::tensorflow));

TEST_P(CallsThatAbortLibtensorflow, WrongRanksThrow) {
  const tf::Tensor image = tf::ones({4, 4, 1});
  const tf::Tensor filter = tf::ones({2, 2, 1, 1});
  EXPECT_THAT([&] { tf::nn::conv2d(image, filter, 1, "SAME"); }, throws<InvalidArgumentError>("Conv2D"));
  EXPECT_THROW(raw::DepthwiseConv2dNative(image, filter, {1, 1, 1, 1}, "SAME"), InvalidArgumentError);
  EXPECT_THROW(tf::nn::max_pool2d(image, 2, 2, "SAME"), InvalidArgumentError);
}

TEST_P(CallsThatAbortLibtensorflow, ImpossibleSizesThrow) {
  EXPECT_THROW(tf::zeros({2, -3}), InvalidArgumentError);
  EXPECT_THROW(tf::zeros({INT64_MAX, 4}), InvalidArgumentError);
  EXPECT_THROW(tf::reshape(tf::constant(1), std::vector<std::int64_t>(300, 1)), InvalidArgumentError);
  EXPECT_THROW(tf::add_n({}), InvalidArgumentError);
  EXPECT_THROW(raw::RFFT(tf::ones({4}), tf::constant({0})), InvalidArgumentError);
  if (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 32 >= INT32_MAX) GTEST_SKIP() << "The longest list fits here";
  EXPECT_THROW(raw::TensorListReserve(tf::constant(-1), tf::constant(INT32_MAX), tf::float32),
               tf::ResourceExhaustedError);
}

TEST_P(CallsThatAbortLibtensorflow, AVariableReadAsAnotherDTypeThrows) {
  const tf::Variable floats({1.F, 2.F});
  const tf::Tensor doubles = tf::ones({2}, {.dtype = tf::float64});
  EXPECT_THROW(raw::ResourceApplyGradientDescent(floats.handle(), doubles[0], doubles), InvalidArgumentError);
  EXPECT_THROW(raw::ResourceGather(floats.handle(), tf::constant(0), tf::float64), InvalidArgumentError);
}

TEST_P(CallsThatAbortLibtensorflow, ASummaryStepThatIsNoScalarThrows) {
  const TemporaryFolder folder;
  const tf::Tensor writer = raw::SummaryWriter();
  raw::CreateSummaryFileWriter(writer, tf::constant(folder / "logs"), tf::constant(1), tf::constant(1),
                               tf::constant(""));
  const tf::Tensor steps = tf::constant({1, 2}, {.dtype = tf::int64});
  const auto write = [&](const tf::Tensor& step) {
    raw::WriteScalarSummary(writer, step, tf::constant("loss"), tf::constant(1.F));
  };
  write(steps[0]);
  EXPECT_THAT([&] { write(steps); }, throws<InvalidArgumentError>("'step' to be a scalar"));
  raw::CloseSummaryWriter(writer);
}

/// The library's symbols, demangled and without their parameters.
std::set<std::string> exported_symbols() {
  // NOLINTNEXTLINE(bugprone-command-processor)
  const std::unique_ptr<FILE, int (*)(FILE*)> pipe(popen("'" NM "' -DCj --defined-only '" LIBRARY "'", "r"), pclose);
  std::set<std::string> symbols;
  std::string line;
  for (int c = 0; (c = std::fgetc(pipe.get())) != EOF;) {
    if (c == '\n') {
      // A return type may be a std::function.
      if (const auto empty = line.find(" ()>"); empty < line.find('(')) line.erase(empty, 3);
      symbols.insert(line.substr(0, line.find('(')));
      line.clear();
    } else {
      line += static_cast<char>(c);
    }
  }
  return symbols;
}

TEST(Library, ExportsOnlyItsOwnNamespace) {
  const auto symbols = exported_symbols();
  EXPECT_TRUE(symbols.contains("tfcpp::constant"));
  // A template's name follows its return type.
  for (const std::string& symbol : symbols)
    EXPECT_THAT(symbol, testing::ContainsRegex("(^|[^,] |^std::function<)tfcpp::"));
}

TEST(Library, HasASchemaAndAWrapperForEveryRegisteredOp) {
  if (std::getenv("TFCPP_TENSORFLOW_LIBRARY") != nullptr)
    GTEST_SKIP() << "The schema is that of the build's libtensorflow";
  use_libtensorflow();
  const auto get_ops = reinterpret_cast<decltype(&TF_GetAllOpList)>(dlsym(opened_libtensorflow(), "TF_GetAllOpList"));
  const auto free_ops = reinterpret_cast<decltype(&TF_DeleteBuffer)>(dlsym(opened_libtensorflow(), "TF_DeleteBuffer"));
  const std::unique_ptr<TF_Buffer, decltype(&TF_DeleteBuffer)> list(get_ops(), free_ops);
  const auto field = [](const tf::Tensor& messages, const char* type, const char* name) {
    return raw::DecodeProtoV2(messages, type, {name}, {tf::string}).values[0];
  };
  const tf::Tensor serialized = tf::constant(std::string(static_cast<const char*>(list->data), list->length));
  const tf::Tensor names = field(field(serialized, "tensorflow.OpList", "op"), "tensorflow.OpDef", "name");

  EXPECT_GT(names.size(), 1400);
  const auto symbols = exported_symbols();
  for (const std::string& name : names.values<std::string>()) {
    EXPECT_EQ(tf::schema::get(name).name, name);
    EXPECT_EQ(symbols.contains("tfcpp::raw_ops::" + name), !name.starts_with('_')) << name;
  }
}

}  // namespace
