#include "kernels/sparse_convolution.h"

#include <atomic>
#include <bit>

#include "kernels/convolution.h"
#include "kernels/copy.h"
#include "kernels/padded_images.h"
#include "kernels/thread_pool.h"
#include "tfcpp/core/error.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "kernels/sparse_convolution.cc"
#include <hwy/foreach_target.h>

#include "kernels/epilogue-inl.h"

HWY_BEFORE_NAMESPACE();
namespace tfcpp::kernels::HWY_NAMESPACE {
namespace {

constexpr int kMostVectors = 8;

/// Up to 64 filters that have a value at one pixel.
struct Team {
  std::uint64_t members;
  const float* values;
  std::int64_t first_filter;
  std::int64_t offset;
};

/// Bit `i` is set if `holds(i, access)` has it for the lane of element `i`.
template <class Holds>
HWY_INLINE std::uint64_t bits_of(std::int64_t count, Holds holds) {
  std::uint64_t bits = 0;
  for_each_vector(Floats(), count, [&](std::size_t i, auto access) HWY_ATTR {
    bits |= hn::BitsFromMask(Floats(), holds(i, access)) << i;
  });
  return bits;
}

/// A piece of the image under a pixel stays in registers while it meets the taps of each filter of the team.
template <int Vectors, bool ToImage>
HWY_NOINLINE HWY_FLATTEN void visit_piece(std::span<const Team> teams, std::int64_t length, float* taps,
                                          std::int64_t stride, float* image) {
  for (const Team team : teams) {
    float* under = image + team.offset;
    // NOLINTNEXTLINE(modernize-avoid-c-arrays): as a template argument, a vector would lose its alignment.
    Vector kept[Vectors];
    for_each_column<Vectors>(length, [&](auto v, auto access) HWY_ATTR {
      kept[v] = ToImage ? hn::Zero(Floats()) : access.load(under + v * kLanes);
    });
    const auto add_to = [](float* sum, Vector a, Vector b, auto access)
                            HWY_ATTR { access.store(hn::MulAdd(a, b, access.load(sum)), sum); };
    for (std::uint64_t left = team.members; left != 0; left &= left - 1) {
      const int member = std::countr_zero(left);
      const Vector value = hn::Set(Floats(), team.values[member]);
      float* own = taps + (team.first_filter + member) * stride;
      for_each_column<Vectors>(length, [&](auto v, auto access) HWY_ATTR {
        if constexpr (ToImage)
          kept[v] = hn::MulAdd(value, access.load(own + v * kLanes), kept[v]);
        else
          add_to(own + v * kLanes, value, kept[v], access);
      });
    }
    if constexpr (ToImage)
      for_each_column<Vectors>(length, [&](auto v, auto access) HWY_ATTR {
        add_to(under + v * kLanes, hn::Set(Floats(), 1), kept[v], access);
      });
  }
}

void visit_run(std::span<const Team> teams, std::int64_t length, float* taps, std::int64_t stride, float* image,
               bool to_image) {
  const std::int64_t most = even_part(ceil_div<std::int64_t>(length, kLanes), kMostVectors) * kLanes;
  for (std::int64_t first = 0; first < length; first += most) {
    const std::int64_t piece = std::min(most, length - first);
    unrolled<kMostVectors>([&](auto v) HWY_ATTR {
      if (ceil_div<std::int64_t>(piece, kLanes) == v + 1)
        (to_image ? visit_piece<v + 1, true> : visit_piece<v + 1, false>)(teams, piece, taps + first, stride,
                                                                          image + first);
    });
  }
}

/// Adds to `image` if `to_image`, and otherwise to `taps`, which has a row for each filter.
void visit_winners(const Winners& winners, std::span<const Run> runs, float* taps, float* image, bool to_image) {
  constexpr std::int64_t kMembers = 64;
  std::array<Team, 256> teams;
  std::size_t count = 0;
  const auto flush = [&]() HWY_ATTR {
    for (float* own = taps; const Run& run : runs)
      visit_run({teams.data(), count}, run.length, std::exchange(own, own + run.length), winners.taps,
                image + run.offset, to_image);
    count = 0;
  };
  const hn::RebindToSigned<Floats> integers;
  for (std::int64_t filter = 0; filter < winners.filters; filter += kMembers) {
    const std::int64_t size = std::min(kMembers, winners.filters - filter);
    for (std::int64_t at = filter; at < winners.count * winners.filters; at += winners.filters) {
      std::uint64_t left = bits_of(size, [&](std::size_t i, auto access) HWY_ATTR {
        return hn::Not(hn::Eq(access.load(winners.values + at + i), hn::Zero(Floats())));
      });
      while (left != 0) {
        const std::int32_t pixel = winners.pixels[at + std::countr_zero(left)];
        const std::uint64_t members =
            left & bits_of(size, [&](std::size_t i, auto access) HWY_ATTR {
              const auto pixels =
                  hn::BitCast(integers, access.load(reinterpret_cast<const float*>(winners.pixels + at + i)));
              return hn::RebindMask(Floats(), hn::Eq(pixels, hn::Set(integers, pixel)));
            });
        teams[count++] = {members, winners.values + at, filter, winners.offsets[pixel]};
        left ^= members;
      }
      if (count + kMembers > teams.size()) flush();
    }
    flush();
  }
}

bool all_finite(const float* values, std::int64_t count) {
  auto flags = hn::Zero(Floats());
  for_each_vector(Floats(), count, [&](std::size_t i, auto access) HWY_ATTR {
    const Vector value = access.load(values + i);
    flags = hn::Or(flags, hn::Sub(value, value));
  });
  return hn::AllFalse(Floats(), hn::IsNaN(flags));
}

}  // namespace
}  // namespace tfcpp::kernels::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace tfcpp::kernels {
namespace {

HWY_EXPORT(visit_winners);
HWY_EXPORT(all_finite);

class SparseConvolution {
 public:
  SparseConvolution(const SparseConvolutionShape& shape, int threads)
      : shape_(shape),
        window_(shape.window),
        images_(window_),
        runs_(images_.runs(window_.channels)),
        taps_(window_.height.size * window_.width.size * window_.channels),
        padded_size_(images_.layout().image_stride),
        parts_(static_cast<int>(std::min<std::int64_t>(
            window_.batch,
            threads_to_multiply(static_cast<double>(window_.batch * shape.winners * filter_size()), threads)))) {
    const RowLayout layout = images_.layout();
    for (std::int64_t pixel = 0; pixel < window_.output_pixels(); ++pixel)
      offsets_.push_back(static_cast<std::int32_t>(pixel / layout.rows_per_line * layout.line_stride +
                                                   pixel % layout.rows_per_line * layout.row_stride));
  }

  std::int64_t filter_size() const { return taps_ * shape_.filters; }
  std::size_t scratch_bytes() const { return parts_ * part_bytes(); }
  Kernel transposer(bool to_rows) const {
    const StridedView view = to_rows ? StridedView({shape_.filters, taps_}, {1, shape_.filters})
                                     : StridedView({taps_, shape_.filters}, {1, taps_});
    return copy_view(view, sizeof(float), 1);
  }

  // Each returns false if the zeros would have met a number that is not finite.
  bool to_images(const Frame& frame) const {
    parallel_ranges(window_.batch, parts_, [&](std::int64_t begin, std::int64_t end, int part) {
      for (std::int64_t image = begin; image < end; ++image) {
        float* out = frame.out<float>() + image * image_size();
        float* padded = window_.is_padded() ? scratch(frame, part) : out;
        std::fill_n(padded, padded_size_, 0.F);
        visit(frame, image, const_cast<float*>(reinterpret_cast<const float*>(frame.packed[0])), padded, true);
        if (window_.is_padded()) images_.crop(padded, out);
      }
    });
    return HWY_DYNAMIC_DISPATCH(all_finite)(frame.in<float>(0), filter_size());
  }

  bool to_filter(const Frame& frame, const Kernel& transpose) const {
    const auto sums = [&](int part) { return scratch(frame, part) + whole_vectors(padded_size_); };
    std::atomic<bool> finite = true;
    parallel_ranges(window_.batch, parts_, [&](std::int64_t begin, std::int64_t end, int part) {
      std::fill_n(sums(part), filter_size(), 0.F);
      for (std::int64_t image = begin; image < end; ++image) {
        const float* in = frame.in<float>(0) + image * image_size();
        if (!HWY_DYNAMIC_DISPATCH(all_finite)(in, image_size())) finite = false;
        if (window_.is_padded()) images_.write(in, {0, window_.height.padded()}, scratch(frame, part));
        visit(frame, image, sums(part), window_.is_padded() ? scratch(frame, part) : const_cast<float*>(in), false);
      }
    });
    for (int part = 1; part < parts_; ++part)
      std::transform(sums(0), sums(0) + filter_size(), sums(part), sums(0), std::plus());
    const void* const total = sums(0);
    transpose.run({&total, frame.outputs, nullptr, nullptr});
    return finite;
  }

  /// Runs a kernel that takes the whole gradient, with its zeros.
  void run_dense(const Kernel& kernel, const Frame& frame) const {
    const std::int64_t filters = shape_.filters;
    const Buffer memory = Buffer::allocate(window_.batch * window_.output_pixels() * filters * sizeof(float));
    auto* gradient = static_cast<float*>(memory.data());
    std::fill_n(gradient, window_.batch * window_.output_pixels() * filters, 0.F);
    for (std::int64_t i = 0; i < window_.batch * shape_.winners * filters; ++i) {
      const std::int64_t pixel = i / filters / shape_.winners * window_.output_pixels() + frame.in<std::int32_t>(2)[i];
      gradient[pixel * filters + i % filters] += frame.in<float>(1)[i];
    }
    run_once(kernel, std::array<const void*, 3>{frame.inputs[0], frame.inputs[0], gradient}.data(), frame.outputs);
  }

 private:
  std::int64_t image_size() const { return window_.input_pixels() * window_.channels; }
  std::size_t part_bytes() const { return aligned((whole_vectors(padded_size_) + filter_size()) * sizeof(float)); }
  float* scratch(const Frame& frame, int part) const {
    return reinterpret_cast<float*>(frame.scratch + part * part_bytes());
  }

  void visit(const Frame& frame, std::int64_t image, float* taps, float* padded, bool to_image) const {
    const std::int64_t at = image * shape_.winners * shape_.filters;
    HWY_DYNAMIC_DISPATCH(visit_winners)({frame.in<float>(1) + at, frame.in<std::int32_t>(2) + at, offsets_.data(),
                                         shape_.winners, shape_.filters, taps_},
                                        runs_, taps, padded, to_image);
  }

  SparseConvolutionShape shape_;
  Window window_;
  PaddedImages images_;
  std::vector<Run> runs_;
  std::int64_t taps_;  // Times the channels.
  std::int64_t padded_size_;
  int parts_;
  std::vector<std::int32_t> offsets_;
};

}  // namespace

bool is_sparse_enough(const SparseConvolutionShape& shape) {
  const Window& window = shape.window;
  return 3 * shape.winners <= window.output_pixels() &&
         window.channels * (window.width.dilation == 1 ? window.width.size : 1) >= 2 * panel_routines().lanes &&
         window.height.padded() * window.width.padded() * window.channels <= INT32_MAX;
}

Kernel sparse_input_gradient(const SparseConvolutionShape& shape, int threads) {
  const SparseConvolution sparse(shape, threads);
  const auto pack = [transpose = sparse.transposer(true)](const void* filter, void* packed) {
    transpose.run({&filter, &packed, nullptr, nullptr});
  };
  const auto run = [=](const Frame& frame) {
    if (!sparse.to_images(frame))
      sparse.run_dense(convolution_input_gradient(shape.window, shape.filters, threads), frame);
  };
  return {.run = run,
          .scratch_bytes = sparse.scratch_bytes(),
          .packings = {
              {0, sparse.filter_size() * sizeof(float), detail::concat("rows of ", shape.filters, " filters"), pack}}};
}

Kernel sparse_filter_gradient(const SparseConvolutionShape& shape, int threads) {
  const SparseConvolution sparse(shape, threads);
  const auto run = [=, transpose = sparse.transposer(false)](const Frame& frame) {
    if (!sparse.to_filter(frame, transpose))
      sparse.run_dense(convolution_filter_gradient(shape.window, shape.filters, threads), frame);
  };
  return {.run = run, .scratch_bytes = sparse.scratch_bytes()};
}

}  // namespace tfcpp::kernels
#endif
