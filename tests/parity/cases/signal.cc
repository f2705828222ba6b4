#include "tfcpp/ops/signal.h"

#include "support/cases.h"
#include "tfcpp/ops/math.h"

namespace cases {
namespace {

INPUT(sound);

}  // namespace

const std::vector<Case> table{
    CASE("tf.signal.fft(complexes)", tf::signal::fft(complexes)),
    CASE("tf.signal.fft2d(complexes)", tf::signal::fft2d(complexes)),
    CASE("tf.signal.fft3d(complexes)", tf::signal::fft3d(complexes)),
    CASE("tf.signal.ifft(complexes)", tf::signal::ifft(complexes)),
    CASE("tf.signal.ifft2d(complexes)", tf::signal::ifft2d(complexes)),
    CASE("tf.signal.ifft3d(complexes)", tf::signal::ifft3d(complexes)),
    CASE("tf.signal.fft(floats)", tf::signal::fft(floats)).refused(),
    CASE("tf.signal.rfft(floats)", tf::signal::rfft(floats)),
    CASE("tf.signal.rfft(empty)", tf::signal::rfft(empty)),
    CASE("tf.signal.rfft(doubles, [7])", tf::signal::rfft(doubles, {.fft_length = {{7}}})),
    CASE("tf.signal.rfft(scalar)", tf::signal::rfft(scalar)).refused(),
    CASE("tf.signal.rfft(ints)", tf::signal::rfft(ints)).refused(),
    CASE("tf.signal.rfft2d(doubles, [int_scalar, 6])", tf::signal::rfft2d(doubles, {.fft_length = {{int_scalar, 6}}})),
    CASE("tf.signal.rfft3d(doubles)", tf::signal::rfft3d(doubles)),
    CASE("tf.signal.irfft(complexes)", tf::signal::irfft(complexes)),
    CASE("tf.signal.irfft(complexes, [11])", tf::signal::irfft(complexes, {.fft_length = {{11}}})),
    CASE("tf.signal.irfft2d(complexes, [4, 3])", tf::signal::irfft2d(complexes, {.fft_length = {{4, 3}}})),
    CASE("tf.signal.irfft3d(complexes)", tf::signal::irfft3d(complexes)),
    CASE("tf.signal.fftshift(floats)", tf::signal::fftshift(floats)),
    CASE("tf.signal.ifftshift(ints, [-2, 0])", tf::signal::ifftshift(ints, {.axes = {-2, 0}})),

    CASE("tf.signal.dct(doubles, 1)", tf::signal::dct(doubles, {.type = 1})),
    CASE("tf.signal.dct(floats)", tf::signal::dct(floats)),
    CASE("tf.signal.dct(doubles, 2, 7, norm='ortho')", tf::signal::dct(doubles, {2, 7, "ortho"})),
    CASE("tf.signal.dct(doubles, 3, 3)", tf::signal::dct(doubles, {3, 3})),
    CASE("tf.signal.dct(doubles, 4, norm='ortho')", tf::signal::dct(doubles, {.type = 4, .norm = "ortho"})),
    CASE("tf.signal.dct(doubles, 1, norm='ortho')", tf::signal::dct(doubles, {.type = 1, .norm = "ortho"})).refused(),
    CASE("tf.signal.dct(doubles, 5)", tf::signal::dct(doubles, {.type = 5})).refused(),
    CASE("tf.signal.idct(doubles, norm='ortho')", tf::signal::idct(doubles, {.norm = "ortho"})),
    CASE("tf.signal.idct(doubles, 3)", tf::signal::idct(doubles, {.type = 3})),
    CASE("tf.signal.idct(doubles, 4)", tf::signal::idct(doubles, {.type = 4})),
    CASE("tf.signal.mfccs_from_log_mel_spectrograms(sound)", tf::signal::mfccs_from_log_mel_spectrograms(sound)),

    CASE("tf.signal.hann_window(8)", tf::signal::hann_window(8)),
    CASE("tf.signal.hann_window(1)", tf::signal::hann_window(1)),
    CASE("tf.signal.hann_window(0)", tf::signal::hann_window(0)),
    CASE("tf.signal.hann_window(4, dtype=tf.int32)", tf::signal::hann_window(4, {.dtype = tf::int32})).refused(),
    CASE("tf.signal.hamming_window(7, True, tf.float64)", tf::signal::hamming_window(7, {true, tf::float64})),
    CASE("tf.signal.hamming_window(6, False)", tf::signal::hamming_window(6, {false})),
    CASE("tf.signal.vorbis_window(9)", tf::signal::vorbis_window(9)),
    CASE("tf.signal.kaiser_window(9, 5.0, tf.float64)", tf::signal::kaiser_window(9, {5, tf::float64})),
    CASE("tf.signal.kaiser_bessel_derived_window(11)", tf::signal::kaiser_bessel_derived_window(11)),
    CASE("tf.signal.linear_to_mel_weight_matrix(40, 257, 16000, 0.0, 8000.0, tf.float64)",
         tf::signal::linear_to_mel_weight_matrix({40, 257, 16000, 0, 8000, tf::float64})),
    CASE("tf.cast(tf.signal.linear_to_mel_weight_matrix(dtype=tf.float64), tf.float32)",
         tf::signal::linear_to_mel_weight_matrix()),
    CASE("tf.signal.linear_to_mel_weight_matrix(sample_rate=4000)",
         tf::signal::linear_to_mel_weight_matrix({.sample_rate = 4000}))
        .refused(),

    CASE("tf.signal.frame(sound, 12, 8)", tf::signal::frame(sound, 12, 8)),
    CASE("tf.signal.frame(sound, 3, 7, True, -1)", tf::signal::frame(sound, 3, 7, {true, -1})),
    CASE("tf.signal.frame(ints, 2, 2, True, axis=-2)", tf::signal::frame(ints, 2, 2, {.pad_end = true, .axis = -2})),
    CASE("tf.signal.frame(vec, 6, 2)", tf::signal::frame(vec, 6, 2)),
    CASE("tf.signal.frame(empty, 2, 1, True, axis=0)", tf::signal::frame(empty, 2, 1, {.pad_end = true, .axis = 0})),
    CASE("tf.signal.frame(scalar, 1, 1)", tf::signal::frame(scalar, 1, 1)).refused(),
    CASE("tf.signal.overlap_and_add(floats, 3)", tf::signal::overlap_and_add(floats, 3)),
    CASE("tf.signal.overlap_and_add(ints, 1)", tf::signal::overlap_and_add(ints, 1)),
    CASE("tf.signal.overlap_and_add(mat, 4)", tf::signal::overlap_and_add(mat, 4)),
    CASE("tf.signal.stft(sound, 12, 5)", tf::signal::stft(sound, 12, 5)),
    CASE("tf.signal.stft(floats, 3, 2, 5, tf.signal.hamming_window, True)",
         tf::signal::stft(floats, 3, 2, {5, tf::signal::hamming_window, true})),
    CASE("tf.signal.stft(sound, 16, 16, window_fn=None)", tf::signal::stft(sound, 16, 16, {.window_fn = tf::none})),
    CASE("tf.signal.stft(vec, 8, 2)", tf::signal::stft(vec, 8, 2)),
    CASE("tf.signal.inverse_stft(complexes, 5, 2)", tf::signal::inverse_stft(complexes, 5, 2)),
    CASE("tf.signal.inverse_stft(complexes, 9, 4, 6)", tf::signal::inverse_stft(complexes, 9, 4, {6})),
    CASE("tf.signal.inverse_stft(tf.signal.stft(sound, 12, 5), 12, 5, window_fn=tf.signal.inverse_stft_window_fn(5))",
         tf::signal::inverse_stft(tf::signal::stft(sound, 12, 5), 12, 5,
                                  {.window_fn = tf::signal::inverse_stft_window_fn(5)})),
};

}  // namespace cases
