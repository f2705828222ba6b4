// Loops over the rows of tensors.
#include "dispatch/trace.h"
#include "ops/arguments.h"
#include "tfcpp/dispatch/execute.h"
#include "tfcpp/ops/branches_and_folds.h"
#include "tfcpp/ops/math.h"

namespace tfcpp {
namespace {

using detail::Flat;
using detail::FlatFunction;

/// The number of rows, or -1 if it is unknown.
std::int64_t static_rows(const Flat& elems) {
  if (elems.empty()) throw InvalidArgumentError("Expected at least one tensor to loop over");
  std::int64_t rows = -1;
  for (const Tensor& tensor : elems) {
    if (tensor.rank() == 0) throw InvalidArgumentError("Expected tensors with rows to loop over, got a scalar");
    const std::int64_t own = tensor.rank() < 0 ? -1 : tensor.shape()[0];
    if (rows >= 0 && own >= 0 && own != rows)
      throw InvalidArgumentError("Expected the tensors to loop over to have as many rows, got ", rows, " and ", own);
    rows = std::max(rows, own);
  }
  return rows;
}

Tensor count_rows(const Flat& elems) {
  const std::int64_t known = static_rows(elems);
  return known >= 0 ? Literal(known).to_tensor(int32) : shape(elems[0])[0];
}

}  // namespace

Flat detail::scan_rows(const FlatFunction& step, const Flat& elems, const Flat& carried, const ScanOptions& options) {
  const Tensor rows = count_rows(elems);
  std::vector<TensorArray> sources;
  std::vector<Parameter> parameters = parameters_like(carried);
  for (const Tensor& tensor : elems) {
    sources.push_back(TensorArray(tensor.dtype()).unstack(tensor));
    parameters.push_back({{sources.back().element_shape(), tensor.dtype()}});
  }

  // A graph needs the results' dtypes before the loop starts, so the step is traced first. Eager code has them from
  // the first row, if there is one.
  std::vector<TensorArray> results;
  FlatFunction call = step;
  if (!executing_eagerly() || rows.item<std::int32_t>() == 0) {
    const ConcreteFunction traced = trace(step, parameters, {.name = "step", .captures_floats = true});
    for (const auto& [element_shape, dtype] : traced.output_specs())
      results.emplace_back(dtype, TensorArrayOptions{.size = rows, .element_shape = element_shape});
    call = traced;
  }

  const auto body = [&](const Tensor& done, Flat arguments, std::vector<TensorArray> arrays) {
    const Tensor row = options.reverse ? rows - 1 - done : done;
    for (const TensorArray& source : sources) arguments.push_back(source.read(row));
    Flat values = call(arguments);
    for (std::size_t i = 0; i < values.size(); ++i) {
      if (i == arrays.size()) arrays.emplace_back(values[i].dtype(), TensorArrayOptions{.size = rows});
      arrays[i] = arrays[i].write(row, values[i]);
    }
    values.resize(carried.size());
    return std::tuple(done + 1, values, arrays);
  };
  const auto unfinished = [&](const Tensor& done, const auto&...) { return done < rows; };
  const auto finished =
      tfcpp::while_loop(unfinished, body, std::tuple(index_scalar(0), carried, results), {.name = options.name});

  Flat stacked;
  for (const TensorArray& array : std::get<2>(finished)) stacked.push_back(array.stack());
  return stacked;
}

Flat detail::fold_rows(const FlatFunction& step, const Flat& elems, const Flat& carried, const ScanOptions& options) {
  const Tensor rows = count_rows(elems);
  std::vector<TensorArray> sources;
  sources.reserve(elems.size());
  for (const Tensor& tensor : elems) sources.push_back(TensorArray(tensor.dtype()).unstack(tensor));
  const auto body = [&](const Tensor& done, Flat arguments) {
    for (const TensorArray& source : sources)
      arguments.push_back(source.read(options.reverse ? rows - 1 - done : done));
    return std::tuple(done + 1, step(arguments));
  };
  const auto unfinished = [&](const Tensor& done, const Flat&) { return done < rows; };
  return std::get<1>(tfcpp::while_loop(unfinished, body, std::tuple(index_scalar(0), carried), {.name = options.name}));
}

Tensor scan(const std::function<Tensor(const Tensor&, const Tensor&)>& fn, const Tensor& elems,
            const ScanOptions& options) {
  const Tensor first = elems[options.reverse ? -1 : 0];
  const Tensor rest = scan(fn, elems[options.reverse ? slice(none, -1) : slice(1, none)], first, options);
  const Tensor head = expand_dims(first, 0);
  return concat(options.reverse ? Flat{rest, head} : Flat{head, rest}, 0);
}

}  // namespace tfcpp
