#include "keras/utils/download.h"

#include <curl/curl.h>
#include <unistd.h>

#include <array>
#include <exception>
#include <indicators/progress_bar.hpp>
#include <iostream>
#include <memory>
#include <optional>

namespace tfcpp::keras::utils {
namespace {

constexpr long kPatienceSeconds = 60;

class Url {
 public:
  explicit Url(const std::string& text) : handle_(curl_url(), curl_url_cleanup) {
    const bool parsed = curl_url_set(get(), CURLUPART_URL, text.c_str(), CURLU_ALLOW_SPACE) == CURLUE_OK;
    const std::string scheme = parsed ? part(CURLUPART_SCHEME) : "";
    if (scheme != "http" && scheme != "https" && scheme != "file")
      throw InvalidArgumentError("Expected a URL that starts with http://, https:// or file://, got '", text, "'");
  }

  CURLU* get() const { return handle_.get(); }

  std::string part(CURLUPart which) const {
    char* text = nullptr;
    curl_url_get(get(), which, &text, 0);
    const std::unique_ptr<char, void (*)(void*)> owner(text, curl_free);
    return text == nullptr ? "" : text;
  }

 private:
  std::unique_ptr<CURLU, void (*)(CURLU*)> handle_;
};

/// Takes the bytes as they arrive.
class Receiver {
 public:
  Receiver(CURL* transfer, const detail::Replacement& file) : transfer_(transfer), file_(file) {}

  void show_progress() {
    namespace option = indicators::option;
    bar_.emplace(option::BarWidth{40}, option::ShowPercentage{true}, option::ShowElapsedTime{true},
                 option::ShowRemainingTime{true}, option::Stream{std::cerr});
  }

  static std::size_t receive(const char* bytes, std::size_t /*one*/, std::size_t count, void* receiver) noexcept {
    auto& self = *static_cast<Receiver*>(receiver);
    try {
      self.file_.append({bytes, count});
      self.received_ += count;
      if (self.bar_) self.advance(*self.bar_);
      return count;
    } catch (...) {  // An exception must not pass through libcurl.
      self.failure_ = std::current_exception();
      return CURL_WRITEFUNC_ERROR;
    }
  }

  void finish() {
    if (bar_ && bar_->current() > 0 && !bar_->is_completed()) std::cerr << '\n';
    if (failure_) std::rethrow_exception(failure_);
  }

 private:
  void advance(indicators::ProgressBar& bar) const {
    curl_off_t total = -1;
    curl_easy_getinfo(transfer_, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    const std::size_t percent = total > 0 ? 100 * received_ / total : 0;
    if (percent > bar.current()) bar.set_progress(percent);
  }

  CURL* transfer_;
  const detail::Replacement& file_;
  std::optional<indicators::ProgressBar> bar_;
  std::size_t received_ = 0;
  std::exception_ptr failure_;
};

StatusCode status_of(CURLcode code, long http_status) {
  if (code == CURLE_FILE_COULDNT_READ_FILE || http_status == 404) return StatusCode::not_found;
  if (http_status == 401 || http_status == 403) return StatusCode::permission_denied;
  return code == CURLE_PARTIAL_FILE ? StatusCode::data_loss : StatusCode::unavailable;
}

}  // namespace

std::string file_name_in(const std::string& url) {
  const std::string path = Url(url).part(CURLUPART_PATH);
  return path.substr(path.rfind('/') + 1);
}

void download(const std::string& url, const detail::Replacement& file) {
  const Url parsed(url);
  std::array<char, CURL_ERROR_SIZE> reason{};
  const std::unique_ptr<CURL, void (*)(CURL*)> transfer(curl_easy_init(), curl_easy_cleanup);
  Receiver receiver(transfer.get(), file);
  const auto set = [&](CURLoption option, auto value) {
    if (const CURLcode code = curl_easy_setopt(transfer.get(), option, value))
      throw InternalError("Cannot set up libcurl: ", curl_easy_strerror(code));
  };
  set(CURLOPT_CURLU, parsed.get());
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_REDIR_PROTOCOLS_STR, parsed.part(CURLUPART_SCHEME) == "https" ? "https" : "http,https");
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, kPatienceSeconds);
  set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  set(CURLOPT_LOW_SPEED_TIME, kPatienceSeconds);
  set(CURLOPT_USERAGENT, "tfcpp");
  set(CURLOPT_ERRORBUFFER, reason.data());
  set(CURLOPT_WRITEFUNCTION, &Receiver::receive);
  set(CURLOPT_WRITEDATA, &receiver);
  if (isatty(STDERR_FILENO) != 0) {
    std::cerr << "Downloading data from " << url << '\n';
    receiver.show_progress();
  }

  const CURLcode code = curl_easy_perform(transfer.get());
  receiver.finish();
  long http_status = 0;
  curl_easy_getinfo(transfer.get(), CURLINFO_RESPONSE_CODE, &http_status);
  if (code != CURLE_OK) throw_error(status_of(code, http_status), reason[0] ? reason.data() : curl_easy_strerror(code));
  if (http_status >= 300) throw UnavailableError("the server answered ", http_status, " and sent no file");
}

}  // namespace tfcpp::keras::utils
