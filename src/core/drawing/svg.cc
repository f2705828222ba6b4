#include "core/drawing/svg.h"

#include <algorithm>
#include <array>
#include <format>

#include "tfcpp/core/text.h"

namespace tfcpp::drawing {
namespace {

constexpr std::string_view kStyle = R"(<style>
text{font-family:"DejaVu Sans Mono",Menlo,Consolas,monospace;font-size:11px;fill:#475569}
.heading{font-size:17px;font-weight:bold;fill:#0f172a}
g text{text-anchor:middle}
.title{font-size:13px;font-weight:bold;fill:#fff}
.colored{fill:#c2410c}
.bold{font-weight:bold;fill:#0f172a}
.start{text-anchor:start}
.end{text-anchor:end}
.grid{stroke:#e2e8f0}
.curve{fill:none;stroke-width:2;stroke-linejoin:round}
.link{fill:none;stroke:#94a3b8;stroke-width:1.5;marker-end:url(#arrow)}
.loop{stroke-dasharray:4 4;marker-end:none}
</style>
<marker id="arrow" markerUnits="userSpaceOnUse" markerWidth="8" markerHeight="7" refX="4" orient="0">
<path d="M0 0H8L4 7z" fill="#94a3b8"/></marker>
<rect width="100%" height="100%" fill="#f8fafc"/>
)";

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) != 0x80U; }

}  // namespace

const char* hex(Color color) {
  static constexpr std::array kColors{"#334155", "#2563eb", "#c2410c", "#15803d", "#7c6f9b", "#be185d", "#0e7490"};
  return kColors.at(static_cast<std::size_t>(color));
}

double characters_in(const std::string& text) {
  return static_cast<double>(std::ranges::count_if(text, starts_character));
}

std::string shortened(const std::string& text) {
  std::string line = detail::printable(text);
  std::size_t count = 0;
  const auto end = std::ranges::find_if(line, [&](char c) { return starts_character(c) && ++count > kMaxCharacters; });
  return end == line.end() ? line : std::string(line.begin(), end) + "…";
}

std::string xml_text(const std::string& text) {
  std::string escaped;
  for (const char c : detail::printable(text)) {
    escaped += c == '<' ? "&lt;" : c == '>' ? "&gt;" : c == '&' ? "&amp;" : std::string(1, c);
    if (escaped.ends_with("\uFFFE") || escaped.ends_with("\uFFFF")) escaped.back() = '\xBD';  // XML forbids them.
  }
  return escaped;
}

std::string text_svg(const char* style, Point at, const std::string& text) {
  return std::format(R"(<text class="{}" x="{:.1f}" y="{:.1f}">{}</text>)", style, at.x, at.y, xml_text(text));
}

std::string moved(const std::string& svg, double x, double y) {
  return std::format("<g transform=\"translate({:.1f} {:.1f})\">{}</g>\n", x, y, svg);
}

std::string svg_file(double width, double height, const std::string& body) {
  return std::format(R"(<svg xmlns="http://www.w3.org/2000/svg" width="{0:.0f}" height="{1:.0f}" )"
                     "viewBox=\"0 0 {0:.0f} {1:.0f}\">\n{2}{3}</svg>\n",
                     width, height, kStyle, body);
}

}  // namespace tfcpp::drawing
