#include "tfcpp/numpy/files.h"

#include <sys/resource.h>

#include <csignal>
#include <fstream>

#include "support/expect.h"
#include "support/process.h"
#include "tfcpp/ops/random.h"

namespace {

namespace np = tf::np;
using tf::DataLossError;
using namespace std::string_literals;

class NumpyFiles : public testing::Test {
 protected:
  static std::string read(const std::string& path) {
    std::ifstream file(path, std::ios::binary);
    return {std::istreambuf_iterator(file), {}};
  }
  static void write(const std::string& path, const std::string& bytes) {
    std::ofstream(path, std::ios::binary) << bytes;
  }

  /// Loads a version 1 file with this header and data.
  tf::Tensor load(const std::string& header, const std::string& data = "") const {
    write(npy, "\x93NUMPY\1\0"s + static_cast<char>(header.size()) + '\0' + header + data);
    return np::load(npy);
  }

  const TemporaryFolder folder;
  const std::string npy = folder / "a.npy";
  const std::string npz = folder / "a.npz";
  const tf::Tensor matrix = tf::constant({{1.F, 2.F, 3.F}, {4.F, 5.F, 6.F}});
};

TEST_F(NumpyFiles, RoundTrip) {
  const std::map<std::string, tf::Tensor> arrays{{"matrix", matrix},
                                                 {"flag", tf::constant(true)},
                                                 {"empty", tf::zeros({0, 2})},
                                                 {"texts", tf::constant({""s, "a\0b"s, "né"s})}};
  np::savez(folder / "stored", arrays);
  np::savez_compressed(npz, arrays);
  for (const auto& [name, array] : arrays) {
    np::save(folder / name, array);
    EXPECT_TRUE(is_close(np::load(folder / name + ".npy"), array));
    EXPECT_TRUE(is_close(np::load_npz(folder / "stored.npz").at(name), array));
    EXPECT_TRUE(is_close(np::load_npz(npz).at(name), array));
  }
}

TEST_F(NumpyFiles, ReadOtherLayouts) {
  EXPECT_TRUE(is_close(load(R"({"shape": (2L, 2L), "fortran_order": True, "descr": ">i2"})", "\0\1\0\2\0\3\1\0"s),
                       {{1, 3}, {2, 256}}));
  EXPECT_TRUE(is_close(load("{'descr': '<U2', 'fortran_order': False, 'shape': ()}", "\xAC\x20\0\0\0\0\0\0"s), "€"));
  EXPECT_TRUE(is_close(load("{'descr': '|b1', 'fortran_order': False, 'shape': (2,)}", "\0\7"s), {false, true}));
}

TEST_F(NumpyFiles, BadHeadersAreExplained) {
  const auto loading = [&](const std::string& descr, const std::string& shape) {
    return [=, this] { load("{'descr': '" + descr + "', 'fortran_order': False, 'shape': " + shape + "}"); };
  };
  EXPECT_THAT(loading("<f8", "(1000000000000,)"), throws<DataLossError>("only 0 bytes follow"));
  EXPECT_THAT(loading("|S1", "(1000000000000,)"), throws<DataLossError>("only 0 bytes follow"));
  EXPECT_THAT(loading("|S0", "(1000000000000,)"), throws<DataLossError>("0 characters"));
  EXPECT_THAT(loading("<f4", "(-1,)"), throws<DataLossError>("expected a size"));
  EXPECT_THAT(loading("|O", "()"), throws<tf::UnimplementedError>("object array"));
  EXPECT_THAT([&] { load("{'shape': ()}"); }, throws<DataLossError>("needs descr"));
}

TEST_F(NumpyFiles, EveryTruncationIsAnErrorThatNamesTheFile) {
  np::save(npy, matrix);
  np::savez_compressed(npz, {{"matrix", matrix}});
  for (std::size_t size = std::filesystem::file_size(npy); size-- > 0;) {
    std::filesystem::resize_file(npy, size);
    EXPECT_THAT([&] { np::load(npy); }, throws<DataLossError>(npy)) << size;
  }
  for (std::size_t size = std::filesystem::file_size(npz); size-- > 0;) {
    std::filesystem::resize_file(npz, size);
    EXPECT_THAT([&] { np::load_npz(npz); }, throws<DataLossError>(npz)) << size;
  }
}

TEST_F(NumpyFiles, DamageInAnArchiveIsFound) {
  np::savez(npz, {{"text", tf::constant("intact")}});
  std::string bytes = read(npz);
  write(npz, bytes.replace(bytes.find("intact"), 1, "I"));
  EXPECT_THAT([&] { np::load_npz(npz); }, throws<DataLossError>("array 'text': CRC error"));

  np::savez_compressed(npz, {{"matrix", matrix}});
  bytes = read(npz);
  constexpr std::size_t kSizeInDirectoryEntry = 24;
  write(npz, bytes.replace(bytes.find("PK\1\2") + kSizeInDirectoryEntry, 4, "\xF0\xFF\xFF\x7F"));
  EXPECT_THAT([&] { np::load_npz(npz); }, throws<DataLossError>("more than the archive can hold"));
}

TEST_F(NumpyFiles, WrongPathsAreExplained) {
  EXPECT_THAT([&] { np::load(npy); }, throws<tf::NotFoundError>(npy));
  EXPECT_THAT([&] { np::load_npz(npz); }, throws<tf::NotFoundError>(npz));
  EXPECT_THAT([&] { np::load(folder / "."); }, throws<tf::FailedPreconditionError>("directory"));
  EXPECT_THAT([&] { np::save(folder / "no/a", matrix); }, throws<tf::NotFoundError>("no/a.npy"));
  EXPECT_THAT([&] { np::savez(folder / "no/a", {{"a", matrix}}); }, throws<tf::NotFoundError>("no/a.npz"));
  np::save(npy, matrix);
  np::savez(npz, {{"matrix", matrix}});
  EXPECT_THAT([&] { np::load(npz); }, throws<tf::InvalidArgumentError>("np::load_npz"));
  EXPECT_THAT([&] { np::load_npz(npy); }, throws<DataLossError>("np::load"));
}

TEST_F(NumpyFiles, WhatNumpyCannotHoldIsRefused) {
  EXPECT_THAT([&] { np::save(npy, tf::cast(matrix, tf::bfloat16)); }, throws<tf::InvalidArgumentError>("bfloat16"));
  EXPECT_THAT([&] { np::savez(npz, {{"text", tf::constant("a\0"s)}}); },
              throws<tf::InvalidArgumentError>("'text': a string ends with a NUL"));
  EXPECT_TRUE(std::filesystem::is_empty(folder / "."));
}

TEST_F(NumpyFiles, AFailedSaveLeavesTheOldFile) {
  np::save(npy, matrix);
  np::savez(npz, {{"matrix", matrix}});
  const tf::Tensor large = tf::random::normal({100000});
  rlimit limit{};
  getrlimit(RLIMIT_FSIZE, &limit);
  const rlimit full_disk{1000, limit.rlim_max};
  const auto handler = std::signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &full_disk);
  EXPECT_THROW(np::save(npy, large), tf::ResourceExhaustedError);
  EXPECT_THROW(np::savez(npz, {{"large", large}}), tf::ResourceExhaustedError);
  setrlimit(RLIMIT_FSIZE, &limit);
  std::signal(SIGXFSZ, handler);

  EXPECT_TRUE(is_close(np::load(npy), matrix));
  EXPECT_TRUE(is_close(np::load_npz(npz).at("matrix"), matrix));
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / "."), {}), 2);
}

}  // namespace
