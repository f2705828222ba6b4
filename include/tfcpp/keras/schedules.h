#pragma once

#include "tfcpp/keras/optimizer.h"

/// Each gives a float32 rate.
namespace tfcpp::keras::optimizers::schedules {

using keras::LearningRateSchedule;

/// A schedule that is a function of the step as a float32.
class Formula : public LearningRateSchedule {
 protected:
  Formula(Arguments arguments, std::function<Tensor(const Tensor&)> rate);

 private:
  Tensor call(const Tensor& step) const override;

  std::function<Tensor(const Tensor&)> rate_;
};

struct ExponentialDecayOptions {
  bool staircase = false;
  std::string name = "ExponentialDecay";
};
/// `initial_learning_rate * pow(decay_rate, step / decay_steps)`
struct ExponentialDecay : Formula {
  ExponentialDecay(double initial_learning_rate, double decay_steps, double decay_rate,
                   const ExponentialDecayOptions& options = {});
};
Handle<ExponentialDecay> exponential_decay(double initial_learning_rate, double decay_steps, double decay_rate,
                                           const ExponentialDecayOptions& options = {});

struct InverseTimeDecayOptions {
  bool staircase = false;
  std::string name = "InverseTimeDecay";
};
/// `initial_learning_rate / (1 + decay_rate * step / decay_steps)`
struct InverseTimeDecay : Formula {
  InverseTimeDecay(double initial_learning_rate, double decay_steps, double decay_rate,
                   const InverseTimeDecayOptions& options = {});
};
Handle<InverseTimeDecay> inverse_time_decay(double initial_learning_rate, double decay_steps, double decay_rate,
                                            const InverseTimeDecayOptions& options = {});

struct PolynomialDecayOptions {
  double end_learning_rate = 0.0001;
  double power = 1;
  bool cycle = false;
  std::string name = "PolynomialDecay";
};
struct PolynomialDecay : Formula {
  PolynomialDecay(double initial_learning_rate, double decay_steps, const PolynomialDecayOptions& options = {});
};
Handle<PolynomialDecay> polynomial_decay(double initial_learning_rate, double decay_steps,
                                         const PolynomialDecayOptions& options = {});

struct CosineDecayOptions {
  double alpha = 0;
  std::string name = "CosineDecay";
  std::optional<double> warmup_target{};
  double warmup_steps = 0;
};
/// Half a cosine down to `alpha` times its top, after a straight rise to `warmup_target` if that is set.
struct CosineDecay : Formula {
  CosineDecay(double initial_learning_rate, double decay_steps, const CosineDecayOptions& options = {});
};
Handle<CosineDecay> cosine_decay(double initial_learning_rate, double decay_steps,
                                 const CosineDecayOptions& options = {});

struct CosineDecayRestartsOptions {
  double t_mul = 2;
  double m_mul = 1;
  double alpha = 0;
  std::string name = "SGDRDecay";
};
/// Half cosines, each `t_mul` times as long as the last and `m_mul` times as high.
struct CosineDecayRestarts : Formula {
  CosineDecayRestarts(double initial_learning_rate, double first_decay_steps,
                      const CosineDecayRestartsOptions& options = {});
};
Handle<CosineDecayRestarts> cosine_decay_restarts(double initial_learning_rate, double first_decay_steps,
                                                  const CosineDecayRestartsOptions& options = {});

struct PiecewiseConstantDecayOptions {
  std::string name = "PiecewiseConstant";
};
/// `values[i]` up to and including step `boundaries[i]`, and the last value after them all.
class PiecewiseConstantDecay : public LearningRateSchedule {
 public:
  PiecewiseConstantDecay(const std::vector<double>& boundaries, const std::vector<double>& values,
                         const PiecewiseConstantDecayOptions& options = {});

 private:
  Tensor call(const Tensor& step) const override;

  std::vector<double> boundaries_;
  std::vector<double> values_;
};
Handle<PiecewiseConstantDecay> piecewise_constant_decay(const std::vector<double>& boundaries,
                                                        const std::vector<double>& values,
                                                        const PiecewiseConstantDecayOptions& options = {});

}  // namespace tfcpp::keras::optimizers::schedules
