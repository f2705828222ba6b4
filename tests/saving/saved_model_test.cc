// Writing SavedModels. tests/parity/test_saving.py loads them in Python.
#include "tfcpp/saving/saved_model.h"

#include <dlfcn.h>
#include <tensorflow/c/c_api.h>

#include "support/expect.h"
#include "support/libtensorflow.h"
#include "support/process.h"
#include "tfcpp/core/config.h"
#include "tfcpp/core/file.h"
#include "tfcpp/load/model.h"
#include "tfcpp/saving/checkpoint.h"
#include "tfcpp/saving/module.h"

namespace {

namespace fs = std::filesystem;
namespace saved_model = tf::saved_model;

struct Scale : tf::Module {
  explicit Scale(float value) : factor(register_variable("factor", tf::Variable(value))) {}

  void save(const std::string& folder) const {
    const auto times = [this](const tf::Tensor& x) { return x * factor; };
    saved_model::save(*this, folder, {.signatures = {{"serving_default", saved_model::signature(times, {{"x", {}}})}}});
  }
  tf::Variable factor;
};

float saved_factor(const std::string& folder) {
  const Scale model(0);
  tf::train::Checkpoint(model).restore(folder).assert_consumed();
  return model.factor.value().item<float>();
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): it names a function.
#define C_API(name) reinterpret_cast<decltype(&name)>(dlsym(library, #name))

TEST(SavedModel, RunsInASessionOfTheCApi) {
  const TemporaryFolder folder;
  Scale(3).save(folder / "model");
  tf::tensorflow_version();
  void* library = opened_libtensorflow();
  ASSERT_NE(library, nullptr);
  const auto owned = [](auto* handle, auto* release) {
    return std::unique_ptr<std::remove_pointer_t<decltype(handle)>, decltype(release)>(handle, release);
  };
  const auto status = owned(C_API(TF_NewStatus)(), C_API(TF_DeleteStatus));
  const auto graph = owned(C_API(TF_NewGraph)(), C_API(TF_DeleteGraph));
  const auto options = owned(C_API(TF_NewSessionOptions)(), C_API(TF_DeleteSessionOptions));
  const char* tag = "serve";
  TF_Session* session = C_API(TF_LoadSessionFromSavedModel)(options.get(), nullptr, (folder / "model").c_str(), &tag, 1,
                                                            graph.get(), nullptr, status.get());
  ASSERT_STREQ(C_API(TF_Message)(status.get()), "");

  const TF_Output feed{C_API(TF_GraphOperationByName)(graph.get(), "serving_default_x"), 0};
  const TF_Output fetch{C_API(TF_GraphOperationByName)(graph.get(), "StatefulPartitionedCall"), 0};
  const auto x = owned(C_API(TF_AllocateTensor)(TF_FLOAT, nullptr, 0, sizeof(float)), C_API(TF_DeleteTensor));
  *static_cast<float*>(C_API(TF_TensorData)(x.get())) = 2;
  TF_Tensor* input = x.get();
  TF_Tensor* output = nullptr;
  C_API(TF_SessionRun)(session, nullptr, &feed, &input, 1, &fetch, &output, 1, nullptr, 0, nullptr, status.get());
  ASSERT_STREQ(C_API(TF_Message)(status.get()), "");
  EXPECT_EQ(*static_cast<float*>(C_API(TF_TensorData)(owned(output, C_API(TF_DeleteTensor)).get())), 6);
  C_API(TF_DeleteSession)(session, status.get());
}

TEST(SavedModel, IsLoadedChangedAndSavedAgainWithoutTensorflow) {
  in_new_process([] {
    const TemporaryFolder folder;
    Scale(3).save(folder / "model");
    const tf::LoadedModel model = tf::load(folder / "model");
    EXPECT_TRUE(is_close(model(tf::constant(2.0)), 6));
    model.trainable_variables().at(0).assign(4.0);
    saved_model::save(tf::train::Checkpoint({{"weights", model.variables()}}), folder / "model",
                      {.signatures = {{"serving_default", saved_model::signature(model, {{"x", {}}})}}});
    EXPECT_TRUE(is_close(tf::load(folder / "model")(tf::constant(2.0)), 8));
    EXPECT_EQ(opened_libtensorflow(), nullptr);
  });
}

TEST(SavedModel, IsReplacedWholeOrNotAtAll) {
  for (const bool with_other_files : {false, true}) {
    const TemporaryFolder folder;
    Scale(1).save(folder / "model");
    tf::detail::replace_file(folder / "model/fingerprint.pb", "of the old model");
    if (with_other_files) tf::detail::replace_file(folder / "model/variables/notes.txt", "mine");
    Scale(2).save(folder / "model/");
    EXPECT_EQ(saved_factor(folder / "model"), 2);
    EXPECT_FALSE(fs::exists(folder / "model/fingerprint.pb"));

    const std::string before = tf::detail::read_file(folder / "model/saved_model.pb");
    Scale broken(3);
    broken.register_module("words", saved_model::Asset(folder / "missing.txt"));
    EXPECT_THAT([&] { broken.save(folder / "model"); }, throws<tf::NotFoundError>("missing.txt"));
    EXPECT_EQ(saved_factor(folder / "model"), 2);
    EXPECT_EQ(tf::detail::read_file(folder / "model/saved_model.pb"), before);
    EXPECT_EQ(std::distance(fs::recursive_directory_iterator(folder / ""), {}), with_other_files ? 6 : 5);
  }
}

TEST(SavedModel, RefusesWhatPythonCouldNotLoad) {
  const TemporaryFolder folder;
  Scale model(1);
  const auto twice = [](const tf::Tensor& x) { return std::pair(x, x); };
  const tf::ConcreteFunction function = saved_model::signature(twice, {{"x", {}}}).function;
  const auto saving = [&](const saved_model::NamedFunction& named) {
    return [&, named] { saved_model::save(model, folder / "model", {.signatures = {{"key", named}}}); };
  };
  EXPECT_THAT(saving({function, {"x", "y"}}), throws<tf::InvalidArgumentError>("'key': expected a name for each"));
  EXPECT_THAT(saving({function, {"x:0"}}), throws<tf::InvalidArgumentError>("identifier, got 'x:0'"));
  EXPECT_THAT(saving({function, {"x"}, {"y", "y"}}), throws<tf::InvalidArgumentError>("different names"));
  EXPECT_THAT([&] { saved_model::save(model, folder / "model", {.functions = {{"factor", {function}}}}); },
              throws<tf::InvalidArgumentError>("'factor' names both"));
  model.register_variable("signatures", tf::Variable(0));
  EXPECT_THAT(saving({function}), throws<tf::InvalidArgumentError>("reserved"));
  EXPECT_FALSE(fs::exists(folder / "model"));
}

}  // namespace
