#pragma once

#include <span>

#include "tfcpp/distribute/distribute.h"

/// An all-reduce as two ops of the engine, between which a plan goes on computing. The tensors and the weight share
/// one of the dtypes that a `Transport` takes.
namespace tfcpp::distribute {

/// Returns a ticket.
Tensor start_all_reduce(std::vector<Tensor> values, const Tensor& weight, ReduceOp op);
/// `values` are those that the ticket was given for.
std::vector<Tensor> finish_all_reduce(const Tensor& ticket, std::vector<Tensor> values);

}  // namespace tfcpp::distribute
