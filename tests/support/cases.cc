// parity_cases_AREA FOLDER: runs an area's cases in FOLDER, on its inputs.npz, and saves results.npz there.
#include "support/cases.h"

#include <filesystem>
#include <fstream>
#include <map>

#include "tfcpp/dispatch/function.h"
#include "tfcpp/numpy/files.h"
#include "tfcpp/ops/math.h"
#include "tfcpp/ops/random.h"

namespace cases {
namespace {

using Tensors = std::vector<tf::Tensor>;
using NamedTensors = std::map<std::string, tf::Tensor>;

NamedTensors& inputs() {
  static NamedTensors all;
  return all;
}

bool mentions(std::string_view code, std::string_view name) {
  const auto in_word = [&](std::size_t at) { return at < code.size() && (std::isalnum(code[at]) || code[at] == '_'); };
  for (std::size_t at = code.find(name); at != std::string_view::npos; at = code.find(name, at + 1)) {
    if (!in_word(at - 1) && !in_word(at + name.size())) return true;
  }
  return false;
}

Tensors run_traced(const Case& test, bool known_dimensions) {
  std::vector<tf::Tensor*> used;
  Tensors arguments;
  tf::FunctionOptions options;
  for (auto& [name, value] : inputs()) {
    if (!mentions(test.cpp, name)) continue;
    used.push_back(&value);
    arguments.push_back(value);
    const tf::Shape unknown = std::vector<std::int64_t>(value.rank(), -1);
    options.input_signature.push_back({known_dimensions ? value.shape() : unknown, value.dtype()});
  }
  std::vector<tf::Shape> promised;
  const auto body = [&](const Tensors& placeholders) {
    for (std::size_t i = 0; i < used.size(); ++i) *used[i] = placeholders[i];
    Tensors results = test.evaluate().tensors;
    promised.clear();
    for (const tf::Tensor& result : results) promised.push_back(result.defined() ? result.shape() : tf::Shape());
    return results;
  };
  Tensors results = tf::function(body, options)(arguments);
  for (std::size_t i = 0; i < results.size(); ++i) {
    if (results[i].defined() && !promised[i].is_compatible_with(results[i].shape()))
      throw std::logic_error(tf::detail::concat("traced as ", promised[i], ", but is ", results[i].shape()));
  }
  return results;
}

// NumPy has no bfloat16, and drops the NULs that end a string, so each string gets a full stop.
tf::Tensor storable(tf::Tensor tensor) {
  if (tensor.dtype() == tf::bfloat16) return tf::cast(tensor, tf::float32);
  if (tensor.dtype() == tf::string) {
    for (std::string& text : tensor.mutable_values<std::string>()) text += '.';
  }
  return tensor;
}

/// Saves each result as KEY/POSITION, and returns their dtypes or what went wrong.
std::string run(const Case& test, Mode mode, const std::string& key, NamedTensors& saved) {
  tf::random::set_seed(7);
  try {
    const Tensors results = mode == Mode::eager ? test.evaluate().tensors : run_traced(test, mode == Mode::traced);
    std::string outcome = "gave";
    for (std::size_t i = 0; i < results.size(); ++i) {
      outcome += results[i].defined() ? tf::detail::concat(" ", results[i].dtype()) : " None";
      if (results[i].defined()) saved[tf::detail::concat(key, "/", i)] = storable(results[i]);
    }
    return outcome;
  } catch (const tf::Error& error) {
    return tf::detail::concat("refused ", error.what());
  } catch (const std::exception& error) {
    return tf::detail::concat("failed ", error.what());
  }
}

}  // namespace

const tf::Tensor& input(const char* name) { return inputs()[name]; }

}  // namespace cases

int main(int /*argc*/, char** argv) {
  using namespace cases;
  std::filesystem::current_path(argv[1]);
  const NamedTensors values = tf::np::load_npz("inputs.npz");
  NamedTensors saved;
  std::vector<std::string> rows;
  for (std::size_t i = 0; i < table.size(); ++i) {
    const Case& test = table[i];
    std::ofstream("last_case.txt") << test.cpp;  // In case of a crash.
    rows.insert(rows.end(), {test.python, test.is_refused ? "refused" : "", tf::detail::concat(test.tolerance)});
    for (const Mode mode : {Mode::eager, Mode::traced, Mode::unknown_dimensions}) {
      for (const auto& [name, value] : values) inputs()[name] = value;
      const std::string key = tf::detail::concat(i, "/", static_cast<int>(mode));
      rows.push_back(mode <= test.last_mode ? run(test, mode, key, saved) : "");
    }
  }
  saved["table"] = tf::Tensor::copy_of(rows, tf::Shape{std::ssize(table), 6});
  tf::np::savez("results.npz", saved);
}
