#include "tfcpp/core/dtype.h"

#include <hwy/base.h>

#include <algorithm>
#include <array>
#include <bit>
#include <ostream>

#include "tfcpp/core/error.h"

namespace tfcpp {
namespace {

enum class Family : std::uint8_t { real, complex, integer, other_plain, object };

struct Traits {
  std::string_view name;
  std::size_t size;
  Family family;
};

// In the order of `DType`.
constexpr auto kTraits = std::to_array<Traits>({
    {"invalid", 0, Family::object},
    {"float32", 4, Family::real},
    {"float64", 8, Family::real},
    {"int32", 4, Family::integer},
    {"uint8", 1, Family::integer},
    {"int16", 2, Family::integer},
    {"int8", 1, Family::integer},
    {"string", sizeof(std::string), Family::object},
    {"complex64", 8, Family::complex},
    {"int64", 8, Family::integer},
    {"bool", 1, Family::other_plain},
    {"qint8", 1, Family::other_plain},
    {"quint8", 1, Family::other_plain},
    {"qint32", 4, Family::other_plain},
    {"bfloat16", 2, Family::real},
    {"qint16", 2, Family::other_plain},
    {"quint16", 2, Family::other_plain},
    {"uint16", 2, Family::integer},
    {"complex128", 16, Family::complex},
    {"float16", 2, Family::real},
    {"resource", 0, Family::object},
    {"variant", 0, Family::object},
    {"uint32", 4, Family::integer},
    {"uint64", 8, Family::integer},
    {"float8_e5m2", 1, Family::other_plain},
    {"float8_e4m3fn", 1, Family::other_plain},
    {"float8_e4m3fnuz", 1, Family::other_plain},
    {"float8_e4m3b11fnuz", 1, Family::other_plain},
    {"float8_e5m2fnuz", 1, Family::other_plain},
    {"int4", 1, Family::other_plain},
    {"uint4", 1, Family::other_plain},
});

const Traits& traits(DType dtype) {
  const auto number = static_cast<std::size_t>(dtype);
  return kTraits[number < kTraits.size() ? number : 0];
}

}  // namespace

std::string_view dtype_name(DType dtype) { return traits(dtype).name; }
std::size_t size_of(DType dtype) { return traits(dtype).size; }
bool is_floating(DType dtype) { return traits(dtype).family == Family::real; }
bool is_complex(DType dtype) { return traits(dtype).family == Family::complex; }
bool is_integer(DType dtype) { return traits(dtype).family == Family::integer; }
bool is_plain(DType dtype) { return traits(dtype).family != Family::object; }
std::ostream& operator<<(std::ostream& out, DType dtype) { return out << dtype_name(dtype); }

DType as_dtype(std::string_view name) {
  const auto* found = std::ranges::find(kTraits, name, &Traits::name);
  if (found == kTraits.end()) throw InvalidArgumentError("There is no dtype named '", name, "'");
  return static_cast<DType>(found - kTraits.begin());
}

Half::Half(float value) : bits(hwy::BitCastScalar<std::uint16_t>(hwy::F16FromF32(value))) {}
Half::operator float() const { return hwy::F32FromF16(hwy::BitCastScalar<hwy::float16_t>(bits)); }
BFloat16::BFloat16(float value) : bits(hwy::BitCastScalar<std::uint16_t>(hwy::BF16FromF32(value))) {}
BFloat16::operator float() const { return std::bit_cast<float>(std::uint32_t{bits} << 16U); }

}  // namespace tfcpp
