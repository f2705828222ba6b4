#pragma once

#include <optional>
#include <string>

#include "tfcpp/core/options.h"
#include "tfcpp/keras/configurable.h"

namespace tfcpp::keras {

/// A penalty on a weight or an output, which training adds to the loss. Derive from it and override `call`.
class Regularizer : public Configurable {
 public:
  static constexpr std::string_view module = "keras.regularizers";
  /// A new regularizer from Python's name, such as "l2".
  static Handle<Regularizer> get(const std::string& name) { return deserialize<Regularizer>(name); }

  Tensor operator()(const Tensor& x) const { return call(x); }

 protected:
  using Configurable::Configurable;
  virtual Tensor call(const Tensor& x) const = 0;
};
using OptionalRegularizer = std::optional<Identifier<Regularizer>>;

namespace regularizers {

struct L1L2Options {
  double l1 = 0;
  double l2 = 0;
};
/// `l1` times the sum of magnitudes, plus `l2` times the sum of squares.
class L1L2 : public Regularizer {
 public:
  explicit L1L2(const L1L2Options& options = {});

 protected:
  L1L2(Arguments arguments, const L1L2Options& options);

 private:
  Tensor call(const Tensor& x) const override;

  L1L2Options options_;
};
Handle<L1L2> l1_l2(const L1L2Options& options = {});

struct L1 : L1L2 {
  explicit L1(double l1 = 0.01);
};
Handle<L1> l1(double l1 = 0.01);

struct L2 : L1L2 {
  explicit L2(double l2 = 0.01);
};
Handle<L2> l2(double l2 = 0.01);

struct OrthogonalModeSet {
  enum Value : std::uint8_t { rows, columns };
  static constexpr std::array<std::string_view, 2> names{"rows", "columns"};
  static constexpr std::string_view what = "mode";
};
struct OrthogonalOptions {
  double factor = 0.01;
  Choice<OrthogonalModeSet> mode = OrthogonalModeSet::rows;
};
/// Penalises the cosines between a matrix's rows or columns.
class OrthogonalRegularizer : public Regularizer {
 public:
  explicit OrthogonalRegularizer(const OrthogonalOptions& options = {});

 private:
  Tensor call(const Tensor& x) const override;

  OrthogonalOptions options_;
};
Handle<OrthogonalRegularizer> orthogonal_regularizer(const OrthogonalOptions& options = {});

}  // namespace regularizers
}  // namespace tfcpp::keras
