#include "distribute/job.h"

#include <absl/crc/crc32c.h>

namespace tfcpp::distribute {

Job::Job(std::unique_ptr<Transport> transport)
    : rank(transport->rank()), size(transport->size()), transport_(std::move(transport)) {
  worker_ = std::jthread([this](const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_work_.wait(lock, stop, [&] { return !waiting_.empty(); })) {
      const Ticket next = waiting_.front().first;
      lock.unlock();
      work_until(next);
      lock.lock();
    }
  });
}

Job::Ticket Job::enqueue(Exchange exchange) {
  const std::scoped_lock lock(mutex_);
  return waiting_.emplace_back(++last_ticket_, std::move(exchange)).first;
}

Job::Ticket Job::start(Exchange exchange) {
  const Ticket ticket = enqueue(std::move(exchange));
  has_work_.notify_one();
  return ticket;
}

Tensor Job::finish(Ticket ticket) {
  std::unique_lock lock(mutex_);
  if (!outcomes_.contains(ticket)) {
    lock.unlock();
    work_until(ticket);
    lock.lock();
  }
  const auto outcome = outcomes_.extract(ticket);
  if (outcome.empty()) throw InvalidArgumentError("No exchange has the ticket ", ticket);
  if (outcome.mapped().error) std::rethrow_exception(outcome.mapped().error);
  return outcome.mapped().values;
}

void Job::work_until(Ticket last) {
  const std::scoped_lock talking(transport_mutex_);
  std::unique_lock lock(mutex_);
  while (!waiting_.empty() && waiting_.front().first <= last) {
    auto [ticket, exchange] = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    std::exception_ptr error;
    try {
      agree_on(exchange.description, false);
      exchange.run(*transport_, exchange.values.mutable_bytes().data());
    } catch (...) {
      error = std::current_exception();
    }
    lock.lock();
    outcomes_[ticket] = {std::move(exchange.values), error};
  }
}

/// MPI would hang on calls that do not match, or mix their values up.
void Job::agree_on(const std::string& description, bool is_leaving) {
  if (!ended_rank_) {
    const std::int64_t hash = static_cast<std::uint32_t>(absl::ComputeCrc32c(description));
    std::array<std::int64_t, 3> greatest{hash, -hash, is_leaving ? rank : -1};
    transport_->all_reduce(greatest.data(), greatest.size(), int64, ReduceOp::max);
    if (greatest[2] >= 0) {
      ended_rank_ = greatest[2];
    } else if (greatest[0] != -greatest[1]) {
      throw FailedPreconditionError("Rank ", rank, " came to ", description, ", but another rank to a different call");
    }
  }
  if (ended_rank_ && !is_leaving)
    throw AbortedError("Rank ", rank, " came to ", description, ", but rank ", *ended_rank_, " has ended");
}

void Job::leave() {
  worker_ = {};
  const std::scoped_lock talking(transport_mutex_);
  agree_on({}, true);
  transport_.reset();
}

}  // namespace tfcpp::distribute
