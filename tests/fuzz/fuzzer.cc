// fuzzer --READER CORPUS [libFuzzer's options]: libFuzzer's entry points.
#include <absl/log/globals.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iostream>

#include "fuzz/readers.h"
#include "tfcpp/core/config.h"

namespace {

const tfcpp::fuzz::Reader* reader = nullptr;
bool is_reading = false;

}  // namespace

// A sanitizer's own operator would end the process where a real one throws.
void* operator new(std::size_t bytes) {
  constexpr std::size_t kMost = 16 << 20;
  if (is_reading && bytes > kMost) throw std::bad_alloc();
  return std::malloc(bytes);
}
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(bytes); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }

// NOLINTNEXTLINE(readability-non-const-parameter)
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
  tfcpp::config::set_threads(1);
  tfcpp::fuzz::keep_libtensorflow_closed();
  const auto& all = tfcpp::fuzz::readers();
  const auto found =
      std::ranges::find_if(all, [&](const auto& each) { return *count > 2 && (*arguments)[1] == "--" + each.name; });
  if (found == all.end()) {
    std::cerr << "usage: fuzzer --READER CORPUS. The readers are:";
    for (const auto& each : all) std::cerr << ' ' << each.name;
    std::cerr << '\n';
    std::exit(2);
  }
  reader = &*found;
  const std::filesystem::path corpus = (*arguments)[2];
  for (int number = 0; const std::string& seed : reader->seeds())
    std::ofstream(corpus / ("seed" + std::to_string(number++)), std::ios::binary) << seed;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* bytes, std::size_t size) {
  is_reading = true;
  reader->survive({bytes, size});
  is_reading = false;
  return 0;
}
