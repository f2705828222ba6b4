// Finds the centres of three clouds of points with Lloyd's algorithm.
#include <tfcpp/tfcpp.h>

#include <cstdio>

namespace tf = tfcpp;

int main() {
  tf::random::set_seed(1);
  const tf::Tensor truth = tf::constant({{1., 1.}, {5., 1.}, {3., 6.}});
  const tf::Tensor points = tf::tile(truth, {1000, 1}) + tf::random::normal({3000, 2}, {.stddev = 0.5});

  const auto improve = tf::function([&](const tf::Tensor& centres) {
    const tf::Tensor distances = tf::reduce_sum(tf::square(points(tf::all, tf::newaxis) - centres), {.axis = -1});
    return tf::math::unsorted_segment_mean(points, tf::argmin(distances, {.axis = 1}), 3);
  });
  tf::Tensor centres = points[tf::slice(0, 3)];
  for (int i = 0; i < 10; ++i) centres = improve(centres);

  for (int i = 0; i < 3; ++i) std::printf("centre %.1f %.1f\n", centres.at<float>({i, 0}), centres.at<float>({i, 1}));
}
