#include "tfcpp/keras/layers/einsum_dense.h"

#include <algorithm>
#include <cctype>

#include "keras/config/builtin.h"
#include "keras/support/axes.h"
#include "tfcpp/ops/linalg.h"

namespace tfcpp::keras {
namespace layers {
namespace {

/// The letters of an equation, and which end of its input and output has "...".
struct Equation {
  explicit Equation(const std::string& text) {
    const std::size_t comma = text.find(',');
    const std::size_t arrow = text.find("->");
    if (comma < arrow && arrow != std::string::npos) {
      input = text.substr(0, comma);
      kernel = text.substr(comma + 1, arrow - comma - 1);
      output = text.substr(arrow + 2);
    }
    dots_first = input.starts_with("...") && output.starts_with("...");
    dots_last = !dots_first && input.ends_with("...") && output.ends_with("...");
    for (std::string* part : {&input, &output}) {
      if (dots_first || dots_last) part->erase(dots_first ? 0 : part->size() - 3, 3);
    }
    for (const std::string* part : {&input, &kernel, &output}) {
      if (!part->empty() && std::ranges::all_of(*part, [](unsigned char c) { return std::isalpha(c) != 0; })) continue;
      throw InvalidArgumentError("EinsumDense: expected an equation like 'ab,bc->ac', '...b,bc->...c' or ",
                                 "'ab...,bc->ac...', got '", text, "'");
    }
  }

  std::string input;
  std::string kernel;
  std::string output;
  bool dots_first = false;
  bool dots_last = false;
};

bool has(const std::string& letters, char letter) { return letters.find(letter) != std::string::npos; }

/// The size of each letter of the input and the output, or -1.
std::map<char, std::int64_t> letter_sizes(const Equation& equation, const Shape& input, const Shape& output) {
  const auto letters = static_cast<int>(equation.input.size());
  const int elided = rank_of(input) - letters;
  if (elided < 0 || (elided > 0 && !equation.dots_first && !equation.dots_last))
    throw InvalidArgumentError("expected an axis for each of '", equation.input, "', got ", input.rank());
  std::map<char, std::int64_t> sizes;
  for (int i = 0; i < letters; ++i) sizes[equation.input[i]] = input[equation.dots_first ? elided + i : i];

  const std::string named = equation.output.substr(equation.dots_first && elided > 0 ? 0 : 1);
  if (std::ssize(named) != output.rank())
    throw InvalidArgumentError("expected output_shape to have a size for each of '", named, "', got ", output);
  for (int i = 0; i < output.rank(); ++i) {
    const char letter = named[i];
    if (!has(equation.input + equation.kernel, letter))
      throw InvalidArgumentError("the output's axis '", letter, "' is in neither the input nor the kernel");
    std::int64_t& size = sizes.try_emplace(letter, -1).first->second;
    if (size >= 0 && output[i] >= 0 && size != output[i])
      throw InvalidArgumentError("axis '", letter, "' is ", size, " in the input, and ", output[i], " in output_shape");
    size = std::max(size, output[i]);
  }
  return sizes;
}

}  // namespace

EinsumDense::EinsumDense(std::string equation, const Shape& output_shape, const EinsumDenseOptions& options)
    : KernelLayer(layer_setup(options, "equation", equation, "output_shape", output_shape), options),
      equation_(std::move(equation)),
      output_sizes_(output_shape),
      bias_axes_(options.bias_axes.value_or("")) {
  const std::string output = Equation(equation_).output;
  if (bias_axes_.find_first_not_of(output) != std::string::npos)
    throw InvalidArgumentError("EinsumDense: expected bias_axes among '", output, "', got '", bias_axes_, "'");
}

void EinsumDense::build(const Shape& input_shape) {
  const Equation equation(equation_);
  const auto sizes = letter_sizes(equation, input_shape, output_sizes_);
  const auto size_of = [&](char letter) {
    if (sizes.contains(letter)) return sizes.at(letter);
    throw InvalidArgumentError("neither the input nor output_shape has a size for axis '", letter, "'");
  };

  Dims kernel_sizes;
  std::vector<std::int64_t> input_axes;
  std::vector<std::int64_t> output_axes;
  for (const char letter : equation.kernel) {
    (has(equation.output, letter) ? output_axes : input_axes).push_back(std::ssize(kernel_sizes));
    kernel_sizes.push_back(size_of(letter));
  }
  add_kernel(kernel_sizes, input_axes, output_axes);
  if (!bias_axes_.empty()) {
    std::vector<std::int64_t> bias_sizes;
    for (const char letter : equation.output.substr(equation.output.find_first_of(bias_axes_)))
      bias_sizes.push_back(has(bias_axes_, letter) ? size_of(letter) : 1);
    if (equation.dots_last) bias_sizes.resize(bias_sizes.size() + input_shape.rank() - equation.input.size(), 1);
    add_bias(bias_sizes);
  }
  set_input_spec(InputSpec{.ndim = input_shape.rank()});
}

Tensor EinsumDense::call(const Tensor& inputs, const CallOptions& /*options*/) {
  return finish(einsum(equation_, cast(inputs, compute_dtype()), read(kernel())));
}

Handle<EinsumDense> einsum_dense(const std::string& equation, const Shape& output_shape,
                                 const EinsumDenseOptions& options) {
  return make<EinsumDense>(equation, output_shape, options);
}

}  // namespace layers

ClassList einsum_dense_classes() { return {builtin<layers::einsum_dense>("equation", "output_shape")}; }

}  // namespace tfcpp::keras
