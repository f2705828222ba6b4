#include "tfcpp/core/drawing.h"

#include "support/expect.h"

namespace {

namespace drawing = tf::drawing;

TEST(Diagram, RefusesALinkThatDoesNotRunToALaterBox) {
  drawing::Diagram diagram;
  diagram.boxes.resize(2);
  for (const drawing::Link& link : {drawing::Link{1, 1}, drawing::Link{1, 0}, drawing::Link{0, 2}}) {
    diagram.links.assign(1, link);
    EXPECT_THAT([&] { drawing::to_svg(diagram); }, throws<tf::InvalidArgumentError>("a later one"));
    EXPECT_THAT([&] { drawing::to_dot(diagram); }, throws<tf::InvalidArgumentError>("a later one"));
  }
}

}  // namespace
