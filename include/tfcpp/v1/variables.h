#pragma once

#include <string>
#include <vector>

#include "tfcpp/dispatch/variable.h"
#include "tfcpp/graph/graph.h"

/// The default graph's collections and variables.
namespace tfcpp::v1 {

void add_to_collection(const std::string& name, const CollectionItem& item);
void add_to_collections(const std::vector<std::string>& names, const CollectionItem& item);
std::vector<CollectionItem> get_collection(const std::string& name, const CollectionOptions& options = {});

/// A collection of variables, in the order in which they were made.
std::vector<Variable> get_variables(const std::string& collection, const CollectionOptions& options = {});
std::vector<Variable> global_variables(const CollectionOptions& options = {});
std::vector<Variable> local_variables(const CollectionOptions& options = {});
std::vector<Variable> trainable_variables(const CollectionOptions& options = {});

Operation variables_initializer(const std::vector<Variable>& var_list, const NameOptions& options = {});
/// Initializes the variables that the graph has so far.
Operation global_variables_initializer();
Operation local_variables_initializer();

// Each gives the variable's value after the update. Fetching it runs the update.
Tensor assign(const Variable& ref, const Operand& value, const NameOptions& options = {});
Tensor assign_add(const Variable& ref, const Operand& value, const NameOptions& options = {});
Tensor assign_sub(const Variable& ref, const Operand& value, const NameOptions& options = {});

Tensor is_variable_initialized(const Variable& variable);

// Each changes the rows at `indices` atomically, and gives the variable's value after that.
Tensor scatter_update(const Variable& ref, const Operand& indices, const Operand& updates,
                      const NameOptions& options = {});
Tensor scatter_add(const Variable& ref, const Operand& indices, const Operand& updates,
                   const NameOptions& options = {});
Tensor scatter_sub(const Variable& ref, const Operand& indices, const Operand& updates,
                   const NameOptions& options = {});

/// Each of these is both `tf::v1::train::name` and `tf::v1::name`.
inline namespace train {

/// An int64 scalar named "global_step". It is an error if the graph has one.
Variable create_global_step();
std::optional<Variable> get_global_step();
Variable get_or_create_global_step();

}  // namespace train
}  // namespace tfcpp::v1
