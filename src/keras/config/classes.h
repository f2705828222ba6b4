#pragma once

#include <string>
#include <string_view>
#include <typeinfo>
#include <vector>

#include "tfcpp/keras/configurable.h"

namespace tfcpp::keras {

/// A class that files may name.
struct ClassEntry {
  std::string_view module;  // That of its kind.
  std::string name;
  const std::type_info* type;  // Null for one more name of a class.
  detail::MakeObject make;

  /// This entry under another name, such as "mse".
  ClassEntry alias(std::string other) const { return {module, std::move(other), nullptr, make}; }
};
using ClassList = std::vector<ClassEntry>;

/// A C++ class's name, without namespaces or template arguments.
std::string short_name(const std::type_info& type);

/// Throws for what is left in `config` once the known options are taken, unless it is null, false or empty.
void require_no_other_options(const Config& config);

// The built-in classes, a list for each family. registry.cc joins them.
ClassList activation_layer_classes();
ClassList application_classes();  // The layers that the models of keras.applications define for themselves.
ClassList attention_classes();
ClassList categorical_classes();
ClassList constraint_classes();
ClassList convolution_classes();
ClassList core_layer_classes();
ClassList dense_classes();
ClassList dropout_classes();
ClassList einsum_dense_classes();
ClassList embedding_classes();
ClassList image_preprocessing_classes();
ClassList initializer_classes();
ClassList lambda_classes();
ClassList lookup_classes();
ClassList loss_classes();
ClassList merge_classes();
ClassList metric_classes();
ClassList model_classes();
ClassList normalization_classes();
ClassList optimizer_classes();
ClassList pooling_classes();
ClassList recurrent_classes();
ClassList regularizer_classes();
ClassList rescaling_classes();
ClassList reshaping_classes();
ClassList saved_model_layer_classes();
ClassList schedule_classes();
ClassList spatial_classes();
ClassList wrapper_classes();

}  // namespace tfcpp::keras
