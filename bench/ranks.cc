// ranks BATCH FOLDER: trains the folder's model, alone or under mpirun, and prints the seconds of a warm epoch.
#include "bench/classifier.h"
#include "bench/seconds.h"
#include "tfcpp/distribute/distribute.h"
#include "tfcpp/numpy/files.h"

namespace tf = tfcpp;

int main(int /*argc*/, char** argv) {
  tf::distribute::initialize();
  const std::string folder = argv[2];
  const auto model = tf::bench::load_classifier(folder + "/model.keras");
  const auto data = tf::np::load_npz(folder + "/data.npz");
  const auto epoch = [&] { model->fit(data.at("x"), data.at("y"), {.batch_size = std::stoi(argv[1]), .verbose = 0}); };
  epoch();
  const double seconds = tf::bench::seconds(epoch);
  if (tf::distribute::is_chief()) std::cout << seconds << '\n';
}
