// Diagrams as SVG and as DOT.
#include <algorithm>
#include <array>
#include <format>

#include "core/drawing/layout.h"
#include "core/drawing/svg.h"
#include "tfcpp/core/error.h"

namespace tfcpp::drawing {
namespace {

constexpr double kHeadingHeight = 60;
constexpr double kTitleHeight = 26;
constexpr double kLineHeight = 16;
constexpr double kPadding = 10;
constexpr double kMinWidth = 120;
constexpr double kArrowLength = 7;

/// The layout needs links that run forwards.
void check_links(const Diagram& diagram) {
  for (const auto* links : {&diagram.links, &diagram.loops}) {
    for (const Link& link : *links) {
      if (link.from < link.to && link.to < diagram.boxes.size()) continue;
      throw InvalidArgumentError("Expected a link from one of ", diagram.boxes.size(), " boxes to a later one, got ",
                                 link.from, " to ", link.to);
    }
  }
  for (const Box& box : diagram.boxes) check_links(box.inside);
}

/// Elements that start at the origin, and their size.
struct Picture {
  std::string svg;
  double width = 0;
  double height = 0;
};

Picture picture_of(const Diagram& diagram, Direction direction);

Picture picture_of(const Box& box, Direction direction) {
  static constexpr std::array kStyles{"plain", "colored", "bold"};
  const Picture inside = box.inside.boxes.empty() ? Picture() : picture_of(box.inside, direction);
  double width = std::max(inside.width + kPadding, kTitleCharacter * characters_in(shortened(box.title)));
  for (const Line& line : box.lines) width = std::max(width, kLineCharacter * characters_in(shortened(line.text)));
  width = std::max(kMinWidth, width + 2 * kPadding);

  std::string content = text_svg("title", {width / 2, kTitleHeight - 8}, shortened(box.title));
  double y = kTitleHeight + 1;
  for (const auto& [text, emphasis] : box.lines)
    content += text_svg(kStyles.at(static_cast<std::size_t>(emphasis)), {width / 2, y += kLineHeight}, shortened(text));
  if (!inside.svg.empty()) {
    content += moved(inside.svg, (width - inside.width) / 2, y + 1.5 * kPadding);
    y += inside.height + 2 * kPadding;
  }
  const double height = y - 1 + kPadding;
  return {std::format(R"(<title>{0}</title>)"
                      R"(<rect width="{1:.1f}" height="{2:.1f}" rx="7" fill="#fff" stroke="{3}" stroke-width="1.2"/>)"
                      R"(<path d="M0 {4}V7q0-7 7-7H{5:.1f}q7 0 7 7V{4}z" fill="{3}"/>{6})",
                      xml_text(box.tooltip), width, height, hex(box.color), kTitleHeight, width - 7, content),
          width, height};
}

std::string link_svg(std::vector<Point> route, bool is_loop, const std::string& transform) {
  const double end = route.back().y - (is_loop ? 0 : kArrowLength);
  for (Point& point : route) point.y = std::min(point.y, end);
  std::string path = std::format("M{:.1f} {:.1f}", route[0].x, route[0].y);
  for (std::size_t i = 1; i < route.size(); ++i) {
    const auto [from, to] = std::pair(route[i - 1], route[i]);
    path += from.x == to.x ? std::format("V{:.1f}", to.y)
                           : std::format("C{0:.1f} {1:.1f} {2:.1f} {1:.1f} {2:.1f} {3:.1f}", from.x,
                                         (from.y + to.y) / 2, to.x, to.y);
  }
  return std::format("<path class=\"link{}\" d=\"{}\"{}/>\n", is_loop ? " loop" : "", path, transform);
}

/// It is laid out downwards, and then mirrored to run in `direction`.
Picture picture_of(const Diagram& diagram, Direction direction) {
  const bool sideways = direction == Direction::right || direction == Direction::left;
  const auto turned = [&](double x, double y) { return sideways ? Point{y, x} : Point{x, y}; };
  std::vector<Picture> boxes;
  std::vector<Rectangle> sizes;
  for (const Box& box : diagram.boxes) {
    const Picture& picture = boxes.emplace_back(picture_of(box, direction));
    const Point size = turned(picture.width, picture.height);
    sizes.push_back({.width = size.x, .height = size.y});
  }
  std::vector<Link> links = diagram.links;
  links.insert(links.end(), diagram.loops.begin(), diagram.loops.end());
  const Placement placement = place(sizes, links);

  const double sign = direction == Direction::up || direction == Direction::left ? -1 : 1;
  const double start = sign < 0 ? placement.height : 0;
  const std::string transform = direction == Direction::down ? ""
                                : sideways ? std::format(" transform=\"matrix(0 1 {} 0 {:.1f} 0)\"", sign, start)
                                           : std::format(" transform=\"matrix(1 0 0 {} 0 {:.1f})\"", sign, start);
  std::string svg = "\n";
  for (std::size_t i = 0; i < links.size(); ++i)
    svg += link_svg(placement.routes[i], i >= diagram.links.size(), transform);
  for (std::size_t i = 0; i < boxes.size(); ++i) {
    const Point center = turned(placement.boxes[i].center.x, start + sign * placement.boxes[i].center.y);
    svg += moved(boxes[i].svg, center.x - boxes[i].width / 2, center.y - boxes[i].height / 2);
  }
  const Point size = turned(placement.width, placement.height);
  return {svg, size.x, size.y};
}

/// A DOT string. Graphviz reads both escapes and entities in labels.
std::string dot_string(const std::vector<std::string>& lines) {
  std::string text = "\"";
  for (const std::string& line : lines) {
    if (&line != &lines.front()) text += "\\n";
    for (const char c : xml_text(line)) text += c == '"' || c == '\\' ? std::string{'\\', c} : std::string{c};
  }
  return text + '"';
}

/// An edge must end at a node, so one of a cluster is at the cluster's first or last.
std::string node_in(const Box& box, const std::string& id, bool last) {
  if (box.inside.boxes.empty()) return id;
  const std::size_t index = last ? box.inside.boxes.size() - 1 : 0;
  return node_in(box.inside.boxes[index], id + '_' + std::to_string(index), last);
}

std::string statements_of(const Diagram& diagram, const std::string& prefix) {
  const auto id = [&](std::size_t index) { return prefix + '_' + std::to_string(index); };
  std::string dot;
  for (std::size_t i = 0; i < diagram.boxes.size(); ++i) {
    const Box& box = diagram.boxes[i];
    std::vector lines{box.title};
    std::ranges::transform(box.lines, std::back_inserter(lines), &Line::text);
    const std::string look = std::format("label={} color=\"{}\"", dot_string(lines), hex(box.color));
    dot += box.inside.boxes.empty() ? std::format("{} [{}]\n", id(i), look)
                                    : std::format("subgraph cluster_{} {{\ngraph [{}]\n{}}}\n", id(i), look,
                                                  statements_of(box.inside, id(i)));
  }
  const auto add_edge = [&](const Link& link, std::string look) {
    const std::string from = node_in(diagram.boxes[link.from], id(link.from), true);
    const std::string to = node_in(diagram.boxes[link.to], id(link.to), false);
    if (from != id(link.from)) look += " ltail=cluster_" + id(link.from);
    if (to != id(link.to)) look += " lhead=cluster_" + id(link.to);
    dot += std::format("{} -> {} [{}]\n", from, to, look);
  };
  for (const Link& link : diagram.links) add_edge(link, "");
  for (const Link& link : diagram.loops) add_edge(link, "style=dashed dir=back");
  return dot;
}

}  // namespace

void add_lines(Box& box, const std::vector<std::string>& items, const std::string& separator, Emphasis emphasis) {
  for (const std::string& item : items) {
    if (&item == &items.front() ||
        characters_in(box.lines.back().text) + characters_in(separator + item) > kMaxCharacters)
      box.lines.push_back({item, emphasis});
    else
      box.lines.back().text += separator + item;
  }
}

std::string to_svg(const Diagram& diagram, const DiagramOptions& options) {
  check_links(diagram);
  const Picture picture = picture_of(diagram, options.direction);
  const std::string heading = shortened(options.heading);
  const double width = 2 * kMargin + std::max({picture.width, kHeadingCharacter * characters_in(heading),
                                               kLineCharacter * characters_in(options.caption)});
  return svg_file(width, picture.height + kHeadingHeight + 2 * kMargin,
                  text_svg("heading", {kMargin, kMargin + 8}, heading) +
                      text_svg("caption", {kMargin, kMargin + 28}, options.caption) + '\n' +
                      moved(picture.svg, (width - picture.width) / 2, kMargin + kHeadingHeight));
}

std::string to_dot(const Diagram& diagram, const DiagramOptions& options) {
  check_links(diagram);
  static constexpr std::array kRankDirections{"TB", "BT", "LR", "RL"};
  return std::format(
      "digraph {{\ngraph [label={} labelloc=t rankdir={} compound=true fontname=monospace]\n"
      "node [shape=box style=rounded fontname=monospace]\n{}}}\n",
      dot_string({options.heading, options.caption}), kRankDirections.at(static_cast<std::size_t>(options.direction)),
      statements_of(diagram, "box"));
}

}  // namespace tfcpp::drawing
