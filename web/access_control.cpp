#include "web/access_control.hpp"

#include <gio/gio.h>

#include <algorithm>
#include <ranges>

#include "core/error.hpp"
#include "core/owned.hpp"
#include "core/text.hpp"

namespace followspot {
namespace {

auto ip_address(const std::string& text) { return adopt(g_inet_address_new_from_string(text.c_str())); }

std::vector<std::string> items_of(const std::string& list) {
  std::vector<std::string> items;
  for (const auto range : std::views::split(list, ',')) {
    std::string item = lower_case(trimmed({range.begin(), range.end()}));
    if (item.ends_with('/') && !item.ends_with("//")) item.pop_back();  // as an address bar shows it
    if (!item.empty()) items.push_back(std::move(item));
  }
  return items;
}

bool has(const std::vector<std::string>& items, const std::string& item) {
  return std::ranges::count(items, item) > 0;
}

// Without port or brackets. Empty if it is malformed.
std::string name_in(const std::string& host) {
  const auto parsed = adopt(g_network_address_parse(host.c_str(), 80, nullptr));
  return parsed ? lower_case(g_network_address_get_hostname(G_NETWORK_ADDRESS(parsed.get()))) : "";
}

std::string digest(const std::string& text) {
  return adopt(g_compute_checksum_for_string(G_CHECKSUM_SHA256, text.data(), std::ssize(text))).get();
}

}  // namespace

AccessControl::AccessControl(const Access& access)
    : token_(access.token), origins_(items_of(access.origins)), hosts_{"localhost"} {
  address_ = trimmed(access.address);
  if (lower_case(address_) == "localhost") address_ = "127.0.0.1";
  const auto ip = ip_address(address_);
  if (!ip) throw Error("address is {}, but must be an IP address such as 127.0.0.1", excerpt(access.address));
  loopback_ = g_inet_address_get_is_loopback(ip.get());
  if (!loopback_ && token_.empty()) {
    throw Error("other machines can reach {}, so a token is needed: set token-file or token", address_);
  }
  for (const std::string& host : items_of(access.hosts)) hosts_.push_back(name_in(host));
  if (!loopback_)
    hosts_.insert(hosts_.end(), {lower_case(g_get_host_name()), lower_case(g_get_host_name()) + ".local"});
  std::erase(hosts_, "");
}

// Anyone can point a name of theirs at this machine, but not a number.
bool AccessControl::is_our_host(const std::string& host) const {
  const std::string name = name_in(host);
  const auto ip = ip_address(name);
  return has(hosts_, name) || (ip && (!loopback_ || g_inet_address_get_is_loopback(ip.get())));
}

std::optional<std::string> AccessControl::objection(const std::string& host,
                                                    const std::optional<std::string>& origin) const {
  if (!is_our_host(host))
    return "This server does not go by that name. Use its address, or add the name to allowed-hosts.";
  if (!origin) return std::nullopt;
  const std::string site = lower_case(*origin);
  if (site == "http://" + lower_case(host) || site == "https://" + lower_case(host) || has(origins_, site))
    return std::nullopt;
  return "Pages from other sites may not connect, unless they are in allowed-origins.";
}

std::optional<std::string> AccessControl::objection_to_trigger(
    const std::string& host, const std::optional<std::string>& fetch_site) const {
  const std::string name = name_in(host);
  const bool may_be_forged = fetch_site ? *fetch_site != "none" && *fetch_site != "same-origin"
                                        : name != "localhost" && !ip_address(name);
  if (may_be_forged && token_.empty())
    return "Another site's page could have sent this. Use POST, or set a token.";
  return std::nullopt;
}

// Comparing digests takes a time that says nothing about the token.
bool AccessControl::accepts_token(const std::string& token) const {
  return token_.empty() || digest(token) == digest(token_);
}

}  // namespace followspot
