#include "support/address.hpp"

#include "core/error.hpp"
#include "support/owned.hpp"

namespace followspot {
namespace {

// A '%' that begins no escape is taken as typed.
std::string unescaped(const std::string& text) {
  const auto plain = adopt(g_uri_unescape_string(text.c_str(), nullptr));
  return plain ? plain.get() : text;
}

// Some cameras take their password as a parameter.
std::string masked(const std::string& uri) {
  static GRegex* const secret = g_regex_new("((pass(word|wd)?|pwd|token|secret)=)[^&]*", G_REGEX_CASELESS,
                                            G_REGEX_MATCH_DEFAULT, nullptr);
  const auto text = adopt(g_utf8_make_valid(uri.c_str(), -1));
  return adopt(g_regex_replace(secret, text.get(), -1, 0, "\\1***", G_REGEX_MATCH_DEFAULT, nullptr)).get();
}

}  // namespace

Address::Address(const std::string& uri) : location(uri) {
  const size_t scheme_end = uri.find("://");
  if (scheme_end == std::string::npos || !gst_uri_is_valid(uri.c_str()))
    throw Error("a camera's address is a URI, such as rtsp://user@host/stream");
  const size_t start = scheme_end + 3;
  if (const size_t at = uri.rfind('@'); at != std::string::npos) {
    const std::string login = uri.substr(start, at - start);
    const size_t colon = login.find(':');
    user = unescaped(login.substr(0, colon));
    if (colon != std::string::npos) password = unescaped(login.substr(colon + 1));
    location.erase(start, at + 1 - start);
  }
  shown = masked(location);
}

}  // namespace followspot
