#include <array>

#include "cli/commands.h"
#include "cli/diagram.h"
#include "cli/text.h"
#include "tfcpp/core/file.h"

namespace tfcpp::cli {
namespace {

drawing::Box drawn(const Box& box) {
  using enum drawing::Color;
  static constexpr std::array kByKind{slate, blue, orange, green, violet, pink, teal};
  drawing::Box result{.title = box.title, .color = kByKind.at(static_cast<std::size_t>(box.kind)), .tooltip = box.name};
  add_lines(result, box.constants, ", ", drawing::Emphasis::plain);
  add_lines(result, box.followers, " › ", drawing::Emphasis::colored);
  if (!box.result.empty()) result.lines.push_back({box.result, drawing::Emphasis::bold});
  return result;
}

}  // namespace

void plot(const ModelArguments& model, const std::string& output) {
  const LoadedModel loaded = model.load();
  const Signature signature = model.signature_of(loaded);
  const Diagram diagram = diagram_of(signature);
  drawing::Diagram picture{{}, diagram.links, diagram.loops};
  for (const Box& box : diagram.boxes) picture.boxes.push_back(drawn(box));
  const std::string name = std::filesystem::canonical(model.path).filename();
  const std::string caption = signature.key() + " · parameters: " + with_commas(loaded.parameter_count());
  detail::replace_file(output, to_svg(picture, {.heading = name, .caption = caption}));
}

}  // namespace tfcpp::cli
