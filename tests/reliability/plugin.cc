// A library that a host opens at run time.
#include "tfcpp/raw_ops.h"
#include "tfcpp/tfcpp.h"

namespace tf = tfcpp;

/// Uses the engine's threads and libtensorflow's.
extern "C" float compute() {
  const tf::Tensor x = tf::ones({256, 256});
  return tf::reduce_sum(tf::raw_ops::Cumsum(tf::matmul(x, x)[0], tf::constant(0))[0] + 1).item<float>();
}
