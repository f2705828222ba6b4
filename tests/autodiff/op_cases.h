// Reads op_cases.txt, whose head describes its format.
#pragma once

#include <fstream>
#include <sstream>

#include "gradient_case.h"
#include "tfcpp/dispatch/execute.h"

namespace tfcpp::testing {

inline std::vector<std::string> words_of(std::string text, std::string_view separators = " ") {
  std::ranges::replace_if(text, [&](char c) { return separators.find(c) != std::string_view::npos; }, '\n');
  std::vector<std::string> words;
  std::istringstream lines(text);
  for (std::string word; std::getline(lines, word);) {
    if (!word.empty()) words.push_back(word);
  }
  return words;
}

template <class T>
std::vector<T> numbers_in(const std::string& text) {
  std::vector<T> numbers;
  for (const std::string& word : words_of(text, "[](),LBFxpuzmo")) numbers.push_back(static_cast<T>(std::stod(word)));
  return numbers;
}

inline Tensor parse_constant(const std::string& text, DType real) {
  // The lists that open at each depth tell the shape.
  std::vector<std::int64_t> counts;
  for (std::size_t depth = 0; const char c : text) {
    if (c == '[' && depth == counts.size()) counts.push_back(0);
    if (c == '[') ++counts[depth++];
    if (c == ']') --depth;
  }
  const auto values = numbers_in<double>(text);
  counts.push_back(std::ssize(values));
  Dims dims;
  for (std::size_t i = 1; i < counts.size(); ++i) dims.push_back(counts[i] / counts[i - 1]);
  const bool is_real = text.find('.') != std::string::npos || values.empty();
  const char suffix = text.back();
  return cast(Tensor::copy_of(values, Shape(dims)), suffix == 'L'   ? int64
                                                    : suffix == 'B' ? bool_
                                                    : suffix == 'F' ? float32
                                                    : is_real       ? real
                                                                    : int32);
}

/// An op turns integers into the shape or the floats that its attribute takes.
inline AttrValue parse_attr(const std::string& text) {
  if (text == "true" || text == "false") return text == "true";
  const bool is_list = text[0] == '[';
  const std::vector<std::string> items = words_of(text, "[],");
  const auto one_or_all = [&](const auto& values) { return is_list ? AttrValue(values) : AttrValue(values[0]); };
  if (text.starts_with("[[")) {
    std::vector<Shape> shapes;
    for (const std::string& dims : words_of(text, "]")) shapes.emplace_back(numbers_in<std::int64_t>(dims));
    return shapes;
  }
  if (text.find_first_not_of("[],-0123456789") == std::string::npos) return one_or_all(numbers_in<std::int64_t>(text));
  if (text.find_first_not_of("[],-0123456789.") == std::string::npos) return one_or_all(numbers_in<float>(text));
  if (!text.ends_with(is_list ? "64]" : "64") && !text.ends_with("128")) return is_list ? AttrValue(items) : text;
  std::vector<DType> types(items.size());
  std::ranges::transform(items, types.begin(), as_dtype);
  return one_or_all(types);
}

/// The floating and complex tensors among `outputs`, as one real vector.
inline Tensor real_values(const std::vector<Tensor>& outputs, DType real) {
  std::vector<Tensor> parts;
  for (const Tensor& output : outputs) {
    if (!is_floating(output.dtype()) && !is_complex(output.dtype())) continue;
    parts.push_back(reshape(cast(output, real), {-1}));
    if (is_complex(output.dtype())) parts.push_back(reshape(execute("Imag", {output}, {{"Tout", real}})[0], {-1}));
  }
  return concat(parts, 0);
}

/// One line's ops, ready to run on the case's inputs.
class OpChain {
 public:
  /// Adds the chain's inputs and op types to `test`. A complex input is two real ones.
  OpChain(const std::string& text, DType dtype, GradientCase& test) : real_(dtype == float32 ? float32 : float64) {
    for (const std::string& call : words_of(text, "|")) {
      const std::vector<std::string> words = words_of(call);
      Step& step = steps_.emplace_back(words[0]);
      test.ops.push_back(step.type);
      for (const std::string& word : words | std::views::drop(1)) {
        if (const std::size_t equals = word.find('='); equals != std::string::npos) {
          step.attrs.set(word.substr(0, equals), parse_attr(word.substr(equals + 1)));
        } else if (word[0] == '%') {
          step.inputs.push_back({.output = std::stoi(word.substr(1))});
        } else if (word[0] == '$') {
          step.inputs.push_back(drawn_.at(std::stoi(word.substr(1))));
        } else if (word.back() == ')') {
          step.inputs.push_back(drawn_.emplace_back(add_inputs(word, dtype == complex128 || word[0] == 'z', test)));
        } else {
          step.inputs.push_back({.constant = parse_constant(word, dtype)});
        }
      }
    }
  }

  Tensor operator()(const Inputs& x) const {
    std::vector<Tensor> all;
    std::vector<Tensor> last;
    for (const Step& step : steps_) {
      std::vector<Tensor> inputs;
      inputs.reserve(step.inputs.size());
      for (const Input& input : step.inputs) {
        inputs.push_back(input.constant.defined() ? input.constant
                         : input.output >= 0      ? all.at(input.output)
                         : input.is_complex
                             ? execute("Complex", {x[input.drawn], x[input.drawn + 1]}, {{"Tout", complex128}})[0]
                             : x[input.drawn]);
      }
      last = execute(step.type, inputs, step.attrs);
      all.insert(all.end(), last.begin(), last.end());
    }
    return real_values(last, real_);
  }

 private:
  struct Input {
    Tensor constant{};
    int output = -1;
    std::size_t drawn = 0;
    bool is_complex = false;
  };
  struct Step {
    std::string type;
    std::vector<Input> inputs{};
    Attrs attrs{};
  };

  Input add_inputs(const std::string& word, bool is_complex, GradientCase& test) const {
    const Shape shape(numbers_in<std::int64_t>(word));
    const auto add = [&](double lowest, double highest) -> Tensor& {
      return test.inputs.emplace_back(cast(draw(shape, lowest, highest, test.inputs.size()), real_));
    };
    const Input input{.drawn = test.inputs.size(), .is_complex = is_complex};
    if (word[0] == 'm') {
      const Tensor rows = reshape(range(shape[-2]), {-1, 1});
      add(-0.4, 0.4) += cast(where(rows == range(shape[-1]), rows + 1, 0), real_);
    } else if (word[0] == 'o') {
      add(0, 0);
    } else {
      add(word[0] == 'p' ? 0.5 : word[0] == 'u' ? 0.1 : -2, word[0] == 'u' ? 0.9 : 2);
    }
    if (is_complex) add(-0.4, 0.4);
    return input;
  }

  DType real_;
  std::vector<Step> steps_;
  std::vector<Input> drawn_;
};

inline std::vector<GradientCase> read_op_cases(const std::string& path, const std::string& only_family = "") {
  std::ifstream file(path);
  if (!file) throw NotFoundError("Cannot read ", path);
  std::vector<GradientCase> cases;
  std::string family;
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with("== ")) family = line.substr(3);
    if (line.empty() || line[0] == '#' || line[0] == '=' || (!only_family.empty() && family != only_family)) continue;
    const std::vector<std::string> halves = words_of(line, ";");
    const std::vector<std::string> words = words_of(halves.size() > 1 ? halves[1] : "");
    const auto has = [&](const char* word) { return std::ranges::count(words, word) > 0; };
    const auto add = [&](DType dtype) {
      GradientCase test{.name = detail::concat(halves[0], " in ", dtype),
                        .orders = has("python") || has("float")  ? 0
                                  : has("once") || has("linear") ? 1
                                                                 : 2,
                        .needs_shapes = has("static"),
                        .is_traceable = !has("eager"),
                        .is_in_python = !has("beyond") && !(has("complex+") && dtype == complex128)};
      test.function = OpChain(halves[0], dtype, test);
      cases.push_back(std::move(test));
    };
    add(has("float") || has("linear") ? float32 : float64);
    if (has("complex") || has("complex+")) add(complex128);
  }
  return cases;
}

}  // namespace tfcpp::testing
