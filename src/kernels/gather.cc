#include "kernels/gather.h"

#include <cstring>

#include "kernels/cpu.h"
#include "kernels/thread_pool.h"
#include "kernels/with_element.h"
#include "tfcpp/core/error.h"

namespace tfcpp::kernels {
namespace {

constexpr std::int64_t kRowsAhead = 2;
constexpr std::size_t kMostPrefetched = 4096;

/// `bytes` is a constant if it is small.
template <class Bytes>
void gather_slices(const GatherShape shape, const Frame& frame, Band slices, Bytes bytes) {
  const void* const indices = frame.inputs[1];
  const std::byte* values = frame.in<std::byte>(0) + slices.begin / shape.indices * shape.choices * bytes;
  std::byte* out = frame.out<std::byte>() + slices.begin * bytes;
  std::int64_t position = slices.begin % shape.indices;
  for (std::int64_t left = slices.size(); left > 0; position = 0, values += shape.choices * bytes) {
    const std::int64_t end = std::min(shape.indices, position + left);
    for (left -= end - position; position < end; ++position, out += bytes) {
      const std::int64_t index = index_at(indices, shape.index_type, position);
      if (index < 0 || index >= shape.choices) {
        throw InvalidArgumentError("GatherV2: expected indices from 0 to below ", shape.choices, ", got ", index,
                                   " at position ", position);
      }
      // The processor cannot guess where a later row starts. The rest of a long one it streams by itself.
      if (std::is_integral_v<Bytes> && position + kRowsAhead < end) {
        const auto later =
            std::clamp<std::int64_t>(index_at(indices, shape.index_type, position + kRowsAhead), 0, shape.choices - 1);
        prefetch(values + later * bytes, std::min<std::size_t>(bytes, kMostPrefetched));
      }
      std::memcpy(out, values + index * bytes, bytes);
    }
  }
}

}  // namespace

Kernel gather(const GatherShape& shape, int threads) {
  const std::int64_t slices = shape.outer * shape.indices;
  const auto work = static_cast<std::int64_t>(slices * ceil_div(shape.slice_bytes, sizeof(float)));
  return {.run = [shape, slices, parts = threads_for(work, threads)](const Frame& frame) {
    parallel_ranges(slices, parts, [&](std::int64_t begin, std::int64_t end, int) {
      if (!is_element_size(shape.slice_bytes)) {
        gather_slices(shape, frame, {begin, end}, shape.slice_bytes);
        return;
      }
      with_element(shape.slice_bytes, [&]<class T>(T) {
        gather_slices(shape, frame, {begin, end}, std::integral_constant<std::size_t, sizeof(T)>());
      });
    });
  }};
}

}  // namespace tfcpp::kernels
