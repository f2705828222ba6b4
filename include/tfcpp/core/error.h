#pragma once

#include <cstdint>
#include <sstream>
#include <stdexcept>
#include <string>

namespace tfcpp {

/// TensorFlow's status codes, with their numbers.
enum class StatusCode : std::uint8_t {
  cancelled = 1,
  unknown,
  invalid_argument,
  deadline_exceeded,
  not_found,
  already_exists,
  permission_denied,
  resource_exhausted,
  failed_precondition,
  aborted,
  out_of_range,
  unimplemented,
  internal,
  unavailable,
  data_loss,
  unauthenticated,
};

namespace detail {

/// Prints the parts one after another.
template <class... Parts>
[[gnu::noinline]] std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return std::move(text).str();
}

/// Prints the items with a separator between them.
template <class Range>
std::string join(Range&& items, const char* separator = ", ") {
  std::string text;
  const char* next = "";
  for (const auto& item : items) {
    text += concat(next, item);
    next = separator;
  }
  return text;
}

}  // namespace detail

inline namespace errors {

/// The base of every exception that tfcpp throws.
class Error : public std::runtime_error {
 public:
  Error(StatusCode code, const std::string& message) : std::runtime_error(message), code_(code) {}
  StatusCode code() const { return code_; }

 private:
  StatusCode code_;
};

/// An error whose message is its arguments, printed in turn.
template <StatusCode Code>
struct CodedError : Error {
  template <class... Parts>
  explicit CodedError(const std::string& first, const Parts&... rest) : Error(Code, detail::concat(first, rest...)) {}
};

// clang-format off
struct CancelledError : CodedError<StatusCode::cancelled> { using CodedError::CodedError; };
struct UnknownError : CodedError<StatusCode::unknown> { using CodedError::CodedError; };
struct InvalidArgumentError : CodedError<StatusCode::invalid_argument> { using CodedError::CodedError; };
struct DeadlineExceededError : CodedError<StatusCode::deadline_exceeded> { using CodedError::CodedError; };
struct NotFoundError : CodedError<StatusCode::not_found> { using CodedError::CodedError; };
struct AlreadyExistsError : CodedError<StatusCode::already_exists> { using CodedError::CodedError; };
struct PermissionDeniedError : CodedError<StatusCode::permission_denied> { using CodedError::CodedError; };
struct ResourceExhaustedError : CodedError<StatusCode::resource_exhausted> { using CodedError::CodedError; };
struct FailedPreconditionError : CodedError<StatusCode::failed_precondition> { using CodedError::CodedError; };
struct AbortedError : CodedError<StatusCode::aborted> { using CodedError::CodedError; };
struct OutOfRangeError : CodedError<StatusCode::out_of_range> { using CodedError::CodedError; };
struct UnimplementedError : CodedError<StatusCode::unimplemented> { using CodedError::CodedError; };
struct InternalError : CodedError<StatusCode::internal> { using CodedError::CodedError; };
struct UnavailableError : CodedError<StatusCode::unavailable> { using CodedError::CodedError; };
struct DataLossError : CodedError<StatusCode::data_loss> { using CodedError::CodedError; };
struct UnauthenticatedError : CodedError<StatusCode::unauthenticated> { using CodedError::CodedError; };
// clang-format on

/// Throws the exception class that belongs to `code`.
[[noreturn]] void throw_error(StatusCode code, const std::string& message);

}  // namespace errors
}  // namespace tfcpp
