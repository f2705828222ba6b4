#include "contact_sheet.h"

#include <algorithm>
#include <array>
#include <cstdint>

#include "font.h"

namespace {

using Colour = std::array<std::uint8_t, 3>;
constexpr Colour kRight{0, 120, 40};
constexpr Colour kWrong{210, 20, 20};
constexpr Colour kActual{110, 110, 110};

constexpr int kImageSide = 28;
constexpr int kImageZoom = 4;
constexpr int kTextZoom = 2;
constexpr int kMargin = 10;
constexpr int kLineHeight = (font::kHeight + 2) * kTextZoom;
constexpr int kTileWidth = kImageSide * kImageZoom + 2 * kMargin;
constexpr int kTileHeight = kTileWidth + 2 * kLineHeight;

/// White to begin with. What falls outside it is not drawn.
class Canvas {
 public:
  Canvas(int height, int width) : height_(height), width_(width), pixels_(height * width * 3, 255) {}

  void draw_image(int top, int centre, const tfcpp::Tensor& image) {
    const int left = centre - kImageSide * kImageZoom / 2;
    for (int row = 0; row < kImageSide; ++row) {
      for (int column = 0; column < kImageSide; ++column) {
        const auto grey = image.at<std::uint8_t>({row, column});
        draw_square(top + row * kImageZoom, left + column * kImageZoom, kImageZoom, {grey, grey, grey});
      }
    }
  }

  void draw_text(int top, int centre, const std::string& text, Colour colour) {
    int left = centre - static_cast<int>(text.size()) * font::kAdvance * kTextZoom / 2;
    for (const char letter : text) {
      for (int row = 0; row < font::kHeight; ++row) {
        for (int column = 0; column < font::kWidth; ++column) {
          if (font::has_ink(letter, row, column))
            draw_square(top + row * kTextZoom, left + column * kTextZoom, kTextZoom, colour);
        }
      }
      left += font::kAdvance * kTextZoom;
    }
  }

  tfcpp::Tensor picture() const { return tfcpp::Tensor::copy_of(pixels_, tfcpp::Shape{height_, width_, 3}); }

 private:
  void draw_square(int top, int left, int side, Colour colour) {
    for (int y = std::max(top, 0); y < std::min(top + side, height_); ++y) {
      for (int x = std::max(left, 0); x < std::min(left + side, width_); ++x)
        std::ranges::copy(colour, pixels_.begin() + (y * width_ + x) * 3);
    }
  }

  int height_;
  int width_;
  std::vector<std::uint8_t> pixels_;
};

}  // namespace

tfcpp::Tensor contact_sheet(const std::vector<Tile>& tiles, int columns) {
  const int count = static_cast<int>(tiles.size());
  Canvas canvas((count + columns - 1) / columns * kTileHeight, columns * kTileWidth);
  for (int i = 0; i < count; ++i) {
    const auto& [image, predicted, actual] = tiles[i];
    const int top = i / columns * kTileHeight + kMargin;
    const int centre = i % columns * kTileWidth + kTileWidth / 2;
    const int caption = top + kImageSide * kImageZoom + kMargin / 2;
    canvas.draw_image(top, centre, image);
    canvas.draw_text(caption, centre, predicted, predicted == actual ? kRight : kWrong);
    if (predicted != actual) canvas.draw_text(caption + kLineHeight, centre, actual, kActual);
  }
  return canvas.picture();
}
