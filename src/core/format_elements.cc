#include "core/format_elements.h"

#include <array>
#include <charconv>
#include <cmath>

#include "core/visit_dtype.h"

namespace tfcpp {
namespace {

constexpr int kPrecision = 8;  // NumPy's default: the most digits after the point.

/// A number's text, split where a column of them is aligned.
struct Digits {
  std::string whole;
  std::string fraction;
  std::string exponent;  // With its sign.
};

template <class T, class... Precision>
Digits digits_of(T value, std::chars_format format, Precision... precision) {
  std::array<char, 400> text{};
  std::string rest(text.data(), std::to_chars(text.data(), text.data() + text.size(), value, format, precision...).ptr);
  Digits digits;
  const auto cut = [&](char mark, std::string& tail) {
    if (const auto at = rest.find(mark); at != std::string::npos) {
      tail = rest.substr(at + 1);
      rest.resize(at);
    }
  };
  cut('e', digits.exponent);
  cut('.', digits.fraction);
  digits.whole = rest;
  return digits;
}

/// The nearest double to the shortest decimal that reads back as `value`.
template <ShortFloat T>
double shortest_decimal(T value) {
  const double exact = static_cast<float>(value);
  for (int precision = 0; precision < kPrecision && std::isfinite(exact); ++precision) {
    std::array<char, 32> text{};
    double rounded = 0;
    std::from_chars(text.data(),
                    std::to_chars(text.begin(), text.end(), exact, std::chars_format::scientific, precision).ptr,
                    rounded);
    if (T(static_cast<float>(rounded)).bits == value.bits) return rounded;
  }
  return exact;
}

void align_right(std::vector<std::string>& texts, std::size_t width = 0) {
  for (const std::string& text : texts) width = std::max(width, text.size());
  for (std::string& text : texts) text.insert(0, width - text.size(), ' ');
}

/// The type in which a `T` is exact and can be computed with.
template <class T>
using Real = std::conditional_t<ShortFloat<T>, float, T>;

/// The magnitude from which a type is printed with an exponent.
template <class T>
double fixed_limit(bool scalar) {
  return ShortFloat<T> ? 1e3 : sizeof(T) == 4 ? 1e6 : scalar ? 1e16 : 1e8;
}

template <class T>
Digits shortest_digits(T value, std::chars_format format) {
  if (std::isnan(static_cast<Real<T>>(value))) return {"nan", "", ""};
  if constexpr (ShortFloat<T>)
    return digits_of(shortest_decimal(value), format);
  else
    return digits_of(value, format);
}

template <class T>
bool needs_exponent(const std::vector<T>& values) {
  Real<T> low = std::numeric_limits<Real<T>>::max();
  Real<T> high = 0;
  for (const T value : values) {
    const Real<T> magnitude = std::abs(static_cast<Real<T>>(value));
    if (!std::isfinite(magnitude) || magnitude == 0) continue;
    low = std::min(low, magnitude);
    high = std::max(high, magnitude);
  }
  // NumPy compares and divides in the array's own precision.
  const auto rounded = [](Real<T> value) { return static_cast<Real<T>>(T(value)); };
  return high > 0 && (high >= fixed_limit<T>(false) || low < rounded(1e-4) || rounded(high / low) > 1000);
}

template <class T>
std::vector<std::string> format_reals(const std::vector<T>& values, bool plus = false) {
  const bool scientific = needs_exponent(values);
  const auto format = scientific ? std::chars_format::scientific : std::chars_format::fixed;
  std::vector<Digits> all_digits;
  std::size_t fraction_width = 0;
  std::size_t exponent_width = 0;
  for (const T value : values) {
    Digits digits = shortest_digits(value, format);
    if (digits.fraction.size() > kPrecision) digits = digits_of(static_cast<Real<T>>(value), format, kPrecision);
    digits.fraction.erase(digits.fraction.find_last_not_of('0') + 1);
    fraction_width = std::max(fraction_width, digits.fraction.size());
    exponent_width = std::max(exponent_width, digits.exponent.size());
    all_digits.push_back(digits);
  }
  std::vector<std::string> texts;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const auto exact = static_cast<Real<T>>(values[i]);
    const bool finite = std::isfinite(exact);
    Digits digits = all_digits[i];
    if (finite && scientific && digits.fraction.size() < fraction_width)
      digits = digits_of(exact, format, static_cast<int>(fraction_width));
    std::string text = (plus && digits.whole[0] != '-' ? "+" : "") + digits.whole;
    if (finite) text += '.' + digits.fraction + std::string(fraction_width - digits.fraction.size(), ' ');
    if (finite && scientific) text += 'e' + digits.exponent.insert(1, exponent_width - digits.exponent.size(), '0');
    texts.push_back(text);
  }
  align_right(texts);
  return texts;
}

/// A number by itself, which keeps all its digits.
template <class T>
std::string format_scalar(T value, const char* whole_suffix) {
  const double magnitude = std::abs(static_cast<Real<T>>(value));
  const bool scientific = magnitude != 0 && (magnitude < 1e-4 || magnitude >= fixed_limit<T>(true));
  const Digits digits = shortest_digits(value, scientific ? std::chars_format::scientific : std::chars_format::fixed);
  if (!std::isfinite(magnitude)) return digits.whole;
  const std::string fraction = !digits.fraction.empty() ? '.' + digits.fraction : scientific ? "" : whole_suffix;
  return digits.whole + fraction + (scientific ? 'e' + digits.exponent : "");
}

/// As Python prints bytes.
std::string format_bytes(const std::string& bytes) {
  const char quote = bytes.find('\'') != std::string::npos && bytes.find('"') == std::string::npos ? '"' : '\'';
  std::string text{'b', quote};
  for (const char byte : bytes) {
    const auto code = static_cast<unsigned char>(byte);
    if (byte == quote || byte == '\\')
      text += {'\\', byte};
    else if (const auto at = std::string_view("\n\r\t").find(byte); at != std::string::npos)
      text += {'\\', "nrt"[at]};
    else if (code < ' ' || code > '~')
      text += {'\\', 'x', "0123456789abcdef"[code / 16], "0123456789abcdef"[code % 16]};
    else
      text += byte;
  }
  return text + quote;
}

template <class T, class Convert>
auto map(const std::vector<T>& values, Convert convert) {
  std::vector<decltype(convert(T{}))> mapped;
  mapped.reserve(values.size());
  for (const T& value : values) mapped.push_back(convert(value));
  return mapped;
}

template <ComplexElement T>
std::vector<std::string> format_complex(const std::vector<T>& values, bool scalar) {
  if (scalar) {
    const std::string imag = format_scalar(values[0].imag(), "") + 'j';
    if (values[0].real() == 0 && !std::signbit(values[0].real())) return {imag};
    return {'(' + format_scalar(values[0].real(), "") + (imag[0] == '-' ? "" : "+") + imag + ')'};
  }
  auto texts = format_reals(map(values, [](T value) { return value.real(); }));
  auto imags = format_reals(map(values, [](T value) { return value.imag(); }), true);
  for (std::size_t i = 0; i < texts.size(); ++i) texts[i] += imags[i].insert(imags[i].find_last_not_of(' ') + 1, "j");
  return texts;
}

template <class T>
std::vector<std::string> format_values(const std::vector<T>& values, bool scalar) {
  if constexpr (std::same_as<T, std::string>) {
    return map(values, format_bytes);
  } else if constexpr (ComplexElement<T>) {
    return format_complex(values, scalar);
  } else if constexpr (std::floating_point<Real<T>>) {
    return scalar ? std::vector{format_scalar(values[0], ".0")} : format_reals(values);
  } else if constexpr (std::same_as<T, bool>) {
    return map(values, [&](bool value) { return std::string(!value ? "False" : scalar ? "True" : " True"); });
  } else {
    auto texts = map(values, [](T value) { return std::to_string(value); });
    align_right(texts);
    return texts;
  }
}

}  // namespace

std::vector<std::string> format_elements(const Tensor& tensor, std::span<const std::int64_t> positions) {
  return visit_dtype(tensor.dtype(), [&]<class T>(const T&) {
    std::vector<T> values;
    for (const std::int64_t position : positions) values.push_back(tensor.values<T>()[position]);
    return format_values(values, tensor.rank() == 0);
  });
}

}  // namespace tfcpp
