#pragma once

#include "keras/saving/hdf5.h"
#include "tfcpp/keras/model.h"

/// The HDF5 files of Keras 2, which Keras 3 also writes for a name that ends in `.h5`.
namespace tfcpp::keras {

/// A model and its "compile_config" as a `.keras` file of Keras 3 would describe them.
Config upgrade_model(const Config& saved, bool is_keras2);
/// The same for a Keras 2 layer that stands for a TensorFlow op, whose one `call` is already upgraded.
Config upgrade_op_layer(const Config& saved, const Config& call);

/// Those that an upgraded config may name, also once it has been saved again.
void register_legacy_activations();

/// The upgraded config in a file of a whole model.
Config legacy_config(const Hdf5File& file);
/// Gives the model that was made from that config its weights, and its optimizer's state if it is compiled.
void restore_legacy(const Hdf5File& file, const Config& saved, const Model& model);

bool has_legacy_weights(const Hdf5File& file);
void load_legacy_weights(const Hdf5File& file, const Model& model, const LoadWeightsOptions& options);

}  // namespace tfcpp::keras
