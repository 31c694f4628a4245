#pragma once

#include <optional>
#include <string>
#include <vector>

namespace followspot {

struct Access {
  std::string address = "127.0.0.1";
  std::string token;
  std::string origins;  // of other sites whose pages may connect, separated by commas
  std::string hosts;    // more names that the server goes by, separated by commas

  bool operator==(const Access&) const = default;
};

// Decides which requests the server accepts. Any web page that the operator has open can reach 127.0.0.1, so
// even there a request must come from our own pages (its Origin) and must have been meant for us (its Host).
class AccessControl {
 public:
  // Throws if the address is invalid, or if other machines can reach it and there is no token.
  explicit AccessControl(const Access& access);

  // Numeric.
  const std::string& address() const { return address_; }

  // Why a request with these headers is refused, if it is.
  std::optional<std::string> objection(const std::string& host,
                                       const std::optional<std::string>& origin) const;
  // For a GET that changes something. Any page can make a browser send one, with no Origin, but the browser
  // then says so in Sec-Fetch-Site. It sends that header only to localhost, to loopback numbers and over TLS.
  std::optional<std::string> objection_to_trigger(const std::string& host,
                                                  const std::optional<std::string>& fetch_site) const;
  bool accepts_token(const std::string& token) const;

 private:
  bool is_our_host(const std::string& host) const;

  std::string address_, token_;
  bool loopback_ = false;
  std::vector<std::string> origins_, hosts_;
};

}  // namespace followspot
