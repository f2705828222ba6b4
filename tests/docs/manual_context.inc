// What the manual's code takes for granted.
#include <tfcpp/raw_ops.h>
#include <tfcpp/tfcpp.h>

#include <iostream>
#include <opencv2/imgcodecs.hpp>
#include <opencv2/imgproc.hpp>

namespace tf = tfcpp;
namespace keras = tf::keras;
namespace layers = keras::layers;

extern tf::Tensor x, y, x_test, y_test, image, images, labels, loss, path;
extern tf::Variable w;
extern keras::KerasTensor h;
extern keras::Handle<keras::Model> model;
extern keras::Handle<keras::Optimizer> optimizer;
extern tf::data::DatasetOf<std::tuple<tf::Tensor, tf::Tensor>> texts;
extern tf::Graph graph;
extern tf::Session session;
extern Eigen::MatrixXf points;
extern std::string url, sha256;
extern int step;

struct Gain : keras::Layer {
  static keras::Handle<Gain> from_config(const keras::Config& config);
};

tf::Tensor train();
void train_step(const tf::Tensor& x, const tf::Tensor& y);
