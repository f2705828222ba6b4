#pragma once

#include "keras/config/builtin.h"
#include "tfcpp/keras/loss.h"

/// What the built-in losses and metrics share.
namespace tfcpp::keras {

/// Picks the function of labels and predictions from among a name's overloads.
inline SampleFunction plain(Tensor (*function)(const Tensor&, const Tensor&)) { return function; }

/// A function of labels and predictions that has `options` as its third argument.
template <class Options>
SampleFunction with_options(Tensor (*function)(const Tensor&, const Tensor&, const Options&), Options options) {
  return [function, options = std::move(options)](const Tensor& y_true, const Tensor& y_pred) {
    return function(y_true, y_pred, options);
  };
}

template <class Options>
LossOptions loss_options(const Options& options) {
  return {options.reduction, options.name, options.dtype};
}

/// The entry of a class whose constructor takes `Parameters`. `names` are those of all but its options.
template <class T, class... Parameters, class... Names>
ClassEntry constructed(const Names&... names) {
  return class_entry<T>([all = std::array<Defaulted, sizeof...(Names)>{Defaulted(names)...}](const Config& config) {
    return call_factory(+[](const Parameters&... values) { return make<T>(values...); }, all, config);
  });
}

/// Adds the aliases, such as "mse", that losses and metrics have in common.
void add_short_names(ClassList& classes);

/// The function that Python's losses have under `name`, with the keyword arguments `kwargs`. Empty if there is none.
SampleFunction loss_function(const std::string& name, const Config& kwargs);

/// The name in what Python writes for a function.
const std::string& function_name(const Config& saved);

/// The binary, sparse or categorical function, whichever suits the shapes that it meets.
SampleFunction by_shape(SampleFunction binary, SampleFunction sparse, SampleFunction categorical);
SampleFunction crossentropy_by_shape();
bool means_any_crossentropy(const std::string& name);

}  // namespace tfcpp::keras
