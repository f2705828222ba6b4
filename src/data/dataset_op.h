#pragma once

#include "data/structure.h"
#include "runtime/callback.h"
#include "tfcpp/core/attr.h"

/// How datasets are made of libtensorflow's ops.
///
/// Its eager context keeps a kernel for ever for each distinct set of attributes. So outside a `Graph`, attributes
/// hold only dtypes: shapes are left unknown, and every function is the same call back into C++, which a token picks.
namespace tfcpp::data {

/// Whether ops go into a `Graph`, which a session runs and which may be exported.
bool in_graph();

/// `attrs` with `output_types` and `output_shapes`.
Attrs with_outputs(const ElementSpec& spec, Attrs attrs = {});

/// Runs an op that deals in such elements, with a list of tensors for each of its arguments.
std::vector<Tensor> run_op(std::string_view op, const std::vector<std::vector<Tensor>>& inputs, const ElementSpec& spec,
                           const Attrs& attrs = {});
/// The same for an op that makes a dataset of them.
Dataset make_dataset(std::string_view op, const std::vector<std::vector<Tensor>>& inputs, const ElementSpec& spec,
                     const Attrs& attrs = {});

/// The element that an op returned, with the shapes that `spec` knows.
std::vector<Tensor> with_shapes(std::vector<Tensor> components, const ElementSpec& spec);

/// A function as a dataset op takes it.
struct Callee {
  FunctionRef function;
  std::vector<Tensor> captured;
  ElementSpec result;
};

/// What a parallel `map` was made of.
struct ParallelMap {
  Tensor input;
  Callee callee;
  Tensor parallelism;
};

/// Traces `function` on an element like `input`.
Callee trace_callee(const ElementFunction& function, const ElementSpec& input, const std::string& name);

/// A function that calls the callback whose token follows `arguments`.
FunctionRef calling_back(const std::vector<DType>& arguments, const std::vector<DType>& results);

/// For each element of `input`, the elements of the callback that `start` makes of it, until that has none.
Dataset generate(const Dataset& input, const std::function<runtime::Callback(std::vector<Tensor>)>& start,
                 const ElementSpec& spec);

/// An int64 scalar. `what` names it in an error.
Tensor count_tensor(const Operand& count, std::string_view what);
Tensor parallelism_tensor(std::int64_t num_parallel_calls);
Tensor flag_tensor(bool flag);
/// The value of an op's `deterministic` attribute, which is a string.
const char* order_attr(bool deterministic);
/// The two seeds of a random dataset op.
std::vector<Tensor> seed_tensors(std::optional<std::int64_t> seed);

/// `padded_batch`, with every dimension of -1 padded to `unknown_size` if that is defined.
Dataset padded_batches(const Dataset& input, const Operand& batch_size, const PaddedBatchOptions& options,
                       const Tensor& unknown_size);

/// The sorted names of the files, of which there must be one.
Tensor matching_files(const Filenames& patterns);

/// `dataset` as it is to be run: as it was written, on threads of its own.
Tensor prepared_to_run(const Dataset& dataset);

}  // namespace tfcpp::data
