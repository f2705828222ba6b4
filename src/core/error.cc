#include "tfcpp/core/error.h"

namespace tfcpp::inline errors {

void throw_error(StatusCode code, const std::string& message) {
  switch (code) {
    case StatusCode::cancelled:
      throw CancelledError(message);
    case StatusCode::invalid_argument:
      throw InvalidArgumentError(message);
    case StatusCode::deadline_exceeded:
      throw DeadlineExceededError(message);
    case StatusCode::not_found:
      throw NotFoundError(message);
    case StatusCode::already_exists:
      throw AlreadyExistsError(message);
    case StatusCode::permission_denied:
      throw PermissionDeniedError(message);
    case StatusCode::resource_exhausted:
      throw ResourceExhaustedError(message);
    case StatusCode::failed_precondition:
      throw FailedPreconditionError(message);
    case StatusCode::aborted:
      throw AbortedError(message);
    case StatusCode::out_of_range:
      throw OutOfRangeError(message);
    case StatusCode::unimplemented:
      throw UnimplementedError(message);
    case StatusCode::internal:
      throw InternalError(message);
    case StatusCode::unavailable:
      throw UnavailableError(message);
    case StatusCode::data_loss:
      throw DataLossError(message);
    case StatusCode::unauthenticated:
      throw UnauthenticatedError(message);
    default:
      throw UnknownError(message);
  }
}

}  // namespace tfcpp::inline errors
