#include <algorithm>
#include <array>
#include <format>

#include "cli/commands.h"
#include "cli/diagram.h"
#include "cli/text.h"
#include "tfcpp/core/file.h"

namespace tfcpp::cli {
namespace {

constexpr double kMargin = 32;
constexpr double kHeadingHeight = 60;
constexpr double kTitleHeight = 26;
constexpr double kLineHeight = 16;
constexpr double kPadding = 10;
constexpr double kMinWidth = 120;
constexpr double kArrowLength = 7;
// The fonts are monospaced, so that a text's width is known without them.
constexpr double kHeadingCharacter = 10.3;
constexpr double kTitleCharacter = 7.9;
constexpr double kLineCharacter = 6.7;
constexpr std::size_t kMaxCharacters = 44;

/// By `BoxKind`.
constexpr std::array kColors{"#334155", "#2563eb", "#c2410c", "#15803d", "#7c6f9b", "#be185d", "#0e7490"};

constexpr std::string_view kStyle = R"(<style>
text{font-family:"DejaVu Sans Mono",Menlo,Consolas,monospace;font-size:11px;fill:#475569}
.heading{font-size:17px;font-weight:bold;fill:#0f172a}
g text{text-anchor:middle}
.title{font-size:13px;font-weight:bold;fill:#fff}
.followers{fill:#c2410c}
.result{font-weight:bold;fill:#0f172a}
.link{fill:none;stroke:#94a3b8;stroke-width:1.5;marker-end:url(#arrow)}
.loop{stroke-dasharray:4 4;marker-end:none}
</style>
<marker id="arrow" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="7" refX="4" orient="0">
<path d="M0 0H8L4 7z" fill="#94a3b8"/></marker>
<rect width="100%" height="100%" fill="#f8fafc"/>
)";

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

double characters_in(const std::string& text) {
  return static_cast<double>(std::ranges::count_if(text, starts_character));
}

std::string shortened(const std::string& text) {
  std::string line = printable(text);
  std::size_t count = 0;
  const auto end = std::ranges::find_if(line, [&](char c) { return starts_character(c) && ++count > kMaxCharacters; });
  return end == line.end() ? line : std::string(line.begin(), end) + "…";
}

std::string xml_text(const std::string& text) {
  std::string escaped;
  for (const char c : printable(text)) {
    escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
    if (escaped.ends_with("\uFFFE") || escaped.ends_with("\uFFFF")) escaped.back() = '\xBD';  // XML forbids them.
  }
  return escaped;
}

struct Line {
  const char* style;
  std::string text;
};

/// The lines under a box's title.
std::vector<Line> lines_of(const Box& box) {
  std::vector<Line> lines;
  const auto add_wrapped = [&](const char* style, const std::vector<std::string>& items, const char* separator) {
    for (const std::string& item : items) {
      if (lines.empty() || lines.back().style != style || lines.back().text.size() + item.size() > kMaxCharacters)
        lines.push_back({style, shortened(item)});
      else
        lines.back().text += separator + item;
    }
  };
  add_wrapped("constants", box.constants, ", ");
  add_wrapped("followers", box.followers, " › ");
  if (!box.result.empty()) add_wrapped("result", {box.result}, "");
  return lines;
}

Rectangle size_of(const Box& box) {
  const std::vector<Line> lines = lines_of(box);
  double width = kTitleCharacter * characters_in(shortened(box.title));
  for (const Line& line : lines) width = std::max(width, kLineCharacter * characters_in(line.text));
  return {.width = std::max(kMinWidth, width + 2 * kPadding),
          .height = kTitleHeight + kLineHeight * static_cast<double>(lines.size()) + kPadding};
}

std::string text_svg(const char* style, Point at, const std::string& text) {
  return std::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>)", style, at.x, at.y, xml_text(text));
}

std::string box_svg(const Box& box, const Rectangle& area) {
  const char* color = kColors.at(static_cast<std::size_t>(box.kind));
  std::string svg =
      std::format(R"svg(<g transform="translate({0:.1f} {1:.1f})"><title>{2}</title>)svg"
                  R"(<rect width="{3:.1f}" height="{4}" rx="7" fill="#fff" stroke="{5}" stroke-width="1.2"/>)"
                  R"(<path d="M0 {6}V7q0-7 7-7H{7:.1f}q7 0 7 7V{6}z" fill="{5}"/>)",
                  area.center.x - area.width / 2, area.center.y - area.height / 2, xml_text(box.name), area.width,
                  area.height, color, kTitleHeight, area.width - 7);
  svg += text_svg("title", {area.width / 2, kTitleHeight - 8}, shortened(box.title));
  double y = kTitleHeight + 1;
  for (const Line& line : lines_of(box)) svg += text_svg(line.style, {area.width / 2, y += kLineHeight}, line.text);
  return svg + "</g>\n";
}

std::string link_svg(std::vector<Point> route, bool is_loop) {
  const double end = route.back().y - (is_loop ? 0 : kArrowLength);
  for (Point& point : route) point.y = std::min(point.y, end);
  std::string path = std::format("M{:.1f} {:.1f}", route[0].x, route[0].y);
  for (std::size_t i = 1; i < route.size(); ++i) {
    const auto [from, to] = std::pair(route[i - 1], route[i]);
    path += from.x == to.x ? std::format("V{:.1f}", to.y)
                           : std::format("C{0:.1f} {1:.1f} {2:.1f} {1:.1f} {2:.1f} {3:.1f}", from.x,
                                         (from.y + to.y) / 2, to.x, to.y);
  }
  return std::format("<path class=\"link{}\" d=\"{}\"/>\n", is_loop ? " loop" : "", path);
}

std::string diagram_svg(const Diagram& diagram, const std::string& heading, const std::string& caption) {
  std::vector<Rectangle> sizes(diagram.boxes.size());
  std::ranges::transform(diagram.boxes, sizes.begin(), [](const Box& box) { return size_of(box); });
  std::vector<Link> links = diagram.links;
  links.insert(links.end(), diagram.loops.begin(), diagram.loops.end());
  const Placement placement = place(sizes, links);

  const double width = 2 * kMargin + std::max({placement.width, kHeadingCharacter * characters_in(heading),
                                               kLineCharacter * characters_in(caption)});
  std::string svg = std::format(
      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{0:.0f}\" height=\"{1:.0f}\" viewBox=\"0 0 {0:.0f} "
      "{1:.0f}\">\n",
      width, placement.height + kHeadingHeight + 2 * kMargin);
  svg += kStyle;
  svg += text_svg("heading", {kMargin, kMargin + 8}, heading) + text_svg("caption", {kMargin, kMargin + 28}, caption);
  svg += std::format("\n<g transform=\"translate({:.1f} {})\">\n", (width - placement.width) / 2,
                     kMargin + kHeadingHeight);
  for (std::size_t i = 0; i < links.size(); ++i) svg += link_svg(placement.routes[i], i >= diagram.links.size());
  for (std::size_t i = 0; i < sizes.size(); ++i) svg += box_svg(diagram.boxes[i], placement.boxes[i]);
  return svg + "</g>\n</svg>\n";
}

}  // namespace

void plot(const ModelArguments& model, const std::string& output) {
  const LoadedModel loaded = model.load();
  const Signature signature = model.signature_of(loaded);
  const std::string name = std::filesystem::canonical(model.path).filename();
  const std::string caption = shortened(signature.key()) + " · parameters: " + with_commas(loaded.parameter_count());
  detail::replace_file(output, diagram_svg(diagram_of(signature), shortened(name), caption));
}

}  // namespace tfcpp::cli
