// op_sweep SEED [OP...]: calls the raw ops with ordinary mistakes, and lists the calls that end or hang a process.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstdio>
#include <filesystem>
#include <map>
#include <set>

#include "core/schema.h"
#include "sweep/calls.h"
#include "tfcpp/core/error.h"
#include "tfcpp/core/scope.h"

namespace tf = tfcpp;

namespace {

/// What a child shares with its parent.
struct Progress {
  std::size_t op;
  int calls;
  int with_sound_call;
  std::array<char, 4096> description;
};

void sweep_from(const std::vector<const tf::OpDef*>& ops, int seed, const std::set<std::string>& fatal,
                Progress& progress) {
  constexpr int kSecondsForACall = 10;
  for (; progress.op < ops.size(); ++progress.op) {
    const tf::OpDef& op = *ops[progress.op];
    std::map<std::string, std::string> errors;
    const auto attempt = [&](const std::string& arguments, const std::function<void()>& call) -> std::string {
      const std::string description = (op.name + ": " + arguments).substr(0, progress.description.size() - 1);
      if (fatal.contains(description)) return "fatal";
      const auto [entry, is_new] = errors.try_emplace(description);
      if (!is_new) return entry->second;
      std::ranges::copy_n(description.c_str(), std::ssize(description) + 1, progress.description.begin());
      ++progress.calls;
      alarm(kSecondsForACall);
      try {
        call();
      } catch (const tf::Error& error) {
        // Without its numbers, so that another size is not taken for progress.
        std::ranges::copy_if(std::string_view(error.what()), std::back_inserter(entry->second),
                             [](char c) { return std::isalpha(c); });
      }
      return entry->second;
    };
    progress.with_sound_call += tf::sweep::try_mistakes(op, seed, attempt) ? 1 : 0;
  }
}

}  // namespace

int main(int argc, char** argv) {
  constexpr std::size_t kMostReportsForAnOp = 3;
  const std::set<std::string_view> chosen(argv + std::min(argc, 2), argv + argc);
  std::vector<const tf::OpDef*> ops;
  for (const auto& [name, serialized] : tf::schema::entries()) {
    const tf::OpDef& op = tf::schema::get(name);
    if (tf::sweep::can_sweep(op) && (chosen.empty() || chosen.contains(name))) ops.push_back(&op);
  }
  // Some ops write a file called "1".
  std::string folder = std::filesystem::temp_directory_path() / "tfcpp-sweep-XXXXXX";
  std::filesystem::current_path(mkdtemp(folder.data()));
  const tf::Scope removing([&] { std::filesystem::remove_all(folder); });

  auto& progress = *static_cast<Progress*>(
      mmap(nullptr, sizeof(Progress), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  std::set<std::string> fatal;
  std::map<std::size_t, std::size_t> reports;
  while (progress.op < ops.size()) {
    if (fork() == 0) {
      sweep_from(ops, argc > 1 ? std::stoi(argv[1]) : 1, fatal, progress);
      _exit(0);
    }
    int status = 0;
    wait(&status);
    if (progress.op == ops.size()) break;
    std::fprintf(stderr, "FATAL (signal %d) %s\n", WTERMSIG(status), progress.description.data());
    fatal.insert(progress.description.data());
    if (++reports[progress.op] == kMostReportsForAnOp) ++progress.op;
  }
  std::printf("%zu ops, %d of them with a sound call, %d calls, %zu fatal\n", ops.size(), progress.with_sound_call,
              progress.calls, fatal.size());
  return fatal.empty() ? 0 : 1;
}
