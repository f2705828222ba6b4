#pragma once

#include <map>
#include <set>
#include <string>

#include "keras/saving/h5_store.h"
#include "tfcpp/keras/model.h"

namespace tfcpp::keras {

/// The paths that Python gives to a model's layers and optimizers. It goes through an object's attributes in
/// alphabetical order, a model's list "layers" among them, and stores each layer where it first meets it.
class Layout {
 public:
  explicit Layout(const Model& model) { place(const_cast<Model&>(model), "/"); }

  /// The model's state, by path.
  Store store() const;
  /// Gives the model the state in an HDF5 file. A failure changes nothing.
  void load(const Hdf5Source& file) const;

  std::map<std::string, Layer*> layers;

 private:
  void place(Layer& layer, const std::string& path);

  std::map<std::string, const Model*> optimizer_owners_;
  std::set<const Layer*> placed_;
};

}  // namespace tfcpp::keras
