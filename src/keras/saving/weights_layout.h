#pragma once

#include <map>
#include <set>
#include <string>

#include "keras/saving/hdf5.h"
#include "keras/support/assignments.h"
#include "tfcpp/keras/model.h"

namespace tfcpp::keras {

/// The paths that Python gives to a model's layers and optimizers. It goes through an object's attributes in
/// alphabetical order, a model's list "layers" among them, and stores each layer where it first meets it.
class Layout {
 public:
  /// If the model was made from the config that came with `own_file`, that file's names decide among layers of a class.
  explicit Layout(const Model& model, const Hdf5File* own_file = nullptr) : own_file_(own_file) {
    place(const_cast<Model&>(model), "/");
  }

  /// The model's state, by path.
  Store store() const;
  /// Gives the model the state in a file. A failure changes nothing.
  void load(const Hdf5File& file, bool skip_mismatch = false) const;

  std::map<std::string, Layer*> layers;

 private:
  void place(Layer& layer, const std::string& path);
  void follow_names(const std::vector<Layer::Child>& children, std::vector<std::string>& paths) const;

  const Hdf5File* own_file_;
  std::map<std::string, const Model*> optimizer_owners_;
  std::set<const Layer*> placed_;
};

/// `assignments.add`, but with `is_optional`, values that do not fit are passed over with a warning.
void add_or_warn(Assignments& assignments, const std::vector<Variable>& variables, const std::vector<Tensor>& values,
                 const std::string& context, bool is_optional);

}  // namespace tfcpp::keras
