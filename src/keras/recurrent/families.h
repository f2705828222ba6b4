#pragma once

#include <algorithm>

#include "keras/config/builtin.h"
#include "tfcpp/keras/layers/rnn.h"

/// What the sources of the recurrent layers share.
namespace tfcpp::keras {

/// Options that are those of `source` wherever the names match, as a layer passes its own on to its cell.
template <class Options, class Source>
Options options_from(const Source& source) {
  Options options;
  const auto copy = [&]<std::size_t I>() {
    constexpr auto& names = kFieldNames<Source>;
    constexpr std::size_t found = std::ranges::find(names, kFieldNames<Options>[I]) - names.begin();
    if constexpr (found < names.size()) boost::pfr::get<I>(options) = boost::pfr::get<found>(source);
  };
  [&]<std::size_t... I>(std::index_sequence<I...>) {
    (copy.template operator()<I>(), ...);
  }(std::make_index_sequence<kFieldNames<Options>.size()>());
  return options;
}

template <class CellOptions, class Source>
CellOptions cell_options(const Source& source, const char* name) {
  auto options = options_from<CellOptions>(source);
  options.name = name;
  return options;
}

/// Projects one step's inputs, if the recurrence does, and takes the step.
RNNStep take_step(const Recurrence& recurrence, const Tensor& inputs, const std::vector<Tensor>& states);

// `recurrent_classes` includes these.
ClassList built_in_cell_classes();
ClassList conv_lstm_classes();

}  // namespace tfcpp::keras
