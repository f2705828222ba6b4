#pragma once

#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "distribute/transport.h"

namespace tfcpp::distribute {

/// One collective call, which replaces its values by the result.
struct Exchange {
  /// All that the ranks must agree on, in words for an error.
  std::string description;
  Tensor values;
  std::function<void(Transport& transport, void* memory)> run;
};

/// This process as one of several ranks. Exchanges happen in the order in which they were started.
class Job {
 public:
  using Ticket = std::int64_t;

  /// Null unless `initialize` has found other ranks.
  static Job* current();
  explicit Job(std::unique_ptr<Transport> transport);

  /// Has a background thread make the exchange.
  Ticket start(Exchange exchange);
  Tensor finish(Ticket ticket);
  /// Both at once, on the calling thread.
  Tensor run(Exchange exchange) { return finish(enqueue(std::move(exchange))); }
  /// Tells any rank that still waits for this one, and shuts MPI down.
  void leave();

  const int rank;
  const int size;

 private:
  struct Outcome {
    Tensor values;
    std::exception_ptr error;
  };

  Ticket enqueue(Exchange exchange);
  void work_until(Ticket last);
  void agree_on(const std::string& description, bool is_leaving);

  std::mutex transport_mutex_;  // Taken before `mutex_`.
  std::unique_ptr<Transport> transport_;
  std::optional<std::int64_t> ended_rank_;

  std::mutex mutex_;
  std::condition_variable_any has_work_;
  std::deque<std::pair<Ticket, Exchange>> waiting_;
  std::map<Ticket, Outcome> outcomes_;
  Ticket last_ticket_ = 0;
  std::jthread worker_;
};

}  // namespace tfcpp::distribute
