#pragma once

#include <string>
#include <string_view>

namespace followspot {

// The URL of a receiver, in its parts, and the files that go with it.
struct Endpoint {
  // `plain_scheme` is "http" or "mqtt", and the same with an s has TLS. Throws if the URL is another, or a
  // file cannot be read, but does not quote the URL.
  Endpoint(const std::string& url, std::string_view plain_scheme, std::string secret_file,
           std::string ca_file);

  // Read anew each time, so that it can be changed during a run. Empty for none.
  std::string secret() const;

  std::string url, secret_file, ca_file;
  bool tls = false;
  std::string user, password, host, path;
  int port = -1;      // if the URL has none
  std::string shown;  // scheme, host and port: a path may be a secret
};

// 13 letters and digits that stand for the text and do not reveal it.
std::string digest_of(std::string_view text);

}  // namespace followspot
