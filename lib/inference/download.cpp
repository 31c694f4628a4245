#include "inference/download.hpp"

#include <curl/curl.h>

#include <array>
#include <cstdlib>
#include <memory>

#include "core/error.hpp"

namespace followspot {
namespace {

constexpr long connect_seconds = 5;
constexpr long stall_seconds = 15;

struct Transfer {
  CURL* curl;
  const DownloadProgress& progress;
  std::string bytes;
  std::exception_ptr failure;
};

size_t receive(char* data, size_t /*one*/, size_t size, void* context) {
  Transfer& transfer = *static_cast<Transfer*>(context);
  try {
    curl_off_t total = 0;
    curl_easy_getinfo(transfer.curl, CURLINFO_CONTENT_LENGTH_DOWNLOAD_T, &total);
    transfer.bytes.append(data, size);
    transfer.progress(transfer.bytes.size(), std::max<curl_off_t>(total, 0));
    return size;
  } catch (...) {
    transfer.failure = std::current_exception();
    return CURL_WRITEFUNC_ERROR;
  }
}

}  // namespace

std::string download(const std::string& url, size_t max_bytes, const DownloadProgress& progress) {
  const std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> curl(curl_easy_init(), curl_easy_cleanup);
  if (!curl) throw Error("libcurl does not start");
  Transfer transfer{curl.get(), progress};
  std::array<char, CURL_ERROR_SIZE> detail{};

  const auto set = [&](CURLoption option, auto value) { curl_easy_setopt(curl.get(), option, value); };
  set(CURLOPT_URL, url.c_str());
  set(CURLOPT_USERAGENT, "followspot/" FOLLOWSPOT_VERSION);
  set(CURLOPT_PROTOCOLS_STR, "http,https");
  set(CURLOPT_FOLLOWLOCATION, 1L);
  set(CURLOPT_FAILONERROR, 1L);
  set(CURLOPT_MAXFILESIZE_LARGE, curl_off_t(max_bytes));
  set(CURLOPT_CONNECTTIMEOUT, connect_seconds);
  set(CURLOPT_QUICK_EXIT, 1L);  // or it would wait for a name server that does not answer
  set(CURLOPT_LOW_SPEED_LIMIT, 100L);
  set(CURLOPT_LOW_SPEED_TIME, stall_seconds);
  set(CURLOPT_ERRORBUFFER, detail.data());
  set(CURLOPT_WRITEFUNCTION, receive);
  set(CURLOPT_WRITEDATA, &transfer);
  // As the hub's own client does, for networks with their own certificates.
  if (const char* file = std::getenv("SSL_CERT_FILE"); file && *file) set(CURLOPT_CAINFO, file);

  const CURLcode result = curl_easy_perform(curl.get());
  if (transfer.failure) std::rethrow_exception(transfer.failure);
  if (result != CURLE_OK) throw Error("{}", detail[0] ? detail.data() : curl_easy_strerror(result));
  return std::move(transfer.bytes);
}

}  // namespace followspot
