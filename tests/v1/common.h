#pragma once

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/tfcpp.h"

namespace v1 = tfcpp::v1;
using testing::ElementsAre;

/// A default graph, and a session of it.
class InGraph : public testing::Test {
 protected:
  void initialize() const { session.run(v1::global_variables_initializer()); }

  tf::Graph graph;
  tf::Scope building = graph.as_default();
  tf::Session session{graph};
};

inline std::vector<std::string> names_of(const std::vector<tf::Variable>& variables) {
  std::vector<std::string> names(variables.size());
  std::ranges::transform(variables, names.begin(), &tf::Variable::name);
  return names;
}
