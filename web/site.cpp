#include "web/site.hpp"

#include <netinet/in.h>
#include <netinet/tcp.h>

#include <cmath>

#include "core/error.hpp"
#include "core/text.hpp"

extern "C" GResource* followspot_pages_get_resource();

namespace followspot {
namespace {

constexpr size_t max_visitors = 128;
constexpr int send_buffer_bytes = 128 << 10;  // what waits there cannot be dropped, and grows stale
constexpr const char* stream_key = "followspot-stream";

constexpr const char* subscription_key = "followspot-subscription";
constexpr goffset max_body_bytes = 128 << 10;

// Keeps a value for as long as a GObject lives.
template <class T>
void attach(gpointer object, const char* key, T value) {
  g_object_set_data_full(G_OBJECT(object), key, new T(std::move(value)),
                         [](gpointer kept) { delete static_cast<T*>(kept); });
}

template <class T>
T& attached(gpointer object, const char* key) {
  return *static_cast<T*>(g_object_get_data(G_OBJECT(object), key));
}

std::string_view text_in(GBytes* bytes) {
  gsize size = 0;
  const auto* data = static_cast<const char*>(g_bytes_get_data(bytes, &size));
  return {data, size};
}

std::string path_of(SoupServerMessage* message) {
  return g_uri_get_path(soup_server_message_get_uri(message));
}

std::optional<std::string> header(SoupServerMessage* message, const char* name) {
  const char* value = soup_message_headers_get_list(soup_server_message_get_request_headers(message), name);
  return value ? std::optional<std::string>(value) : std::nullopt;
}

bool is_plain_get(SoupServerMessage* message) {
  const std::string_view method = soup_server_message_get_method(message);
  return (method == "GET" || method == "HEAD") && !header(message, "Transfer-Encoding") &&
         header(message, "Content-Length").value_or("0") == "0";
}

std::string token_of(SoupServerMessage* message) {
  constexpr std::string_view scheme = "Bearer ";
  if (const std::string value = header(message, "Authorization").value_or(""); value.starts_with(scheme))
    return value.substr(scheme.size());
  // Not read as a form, where the plus signs of a Base64 token would become spaces.
  const char* query = g_uri_get_query(soup_server_message_get_uri(message));
  const auto fields = adopt(g_strsplit(query ? query : "", "&", -1));
  for (char** field = fields.get(); *field; ++field) {
    if (!g_str_has_prefix(*field, "token=")) continue;
    if (const auto token = adopt(g_uri_unescape_string(strchr(*field, '=') + 1, nullptr))) return token.get();
  }
  return {};
}

Request request_of(SoupServerMessage* message) {
  Request request;
  // As from a form, except that a field needs no value.
  const char* query = g_uri_get_query(soup_server_message_get_uri(message));
  const auto fields = adopt(g_strsplit(query ? query : "", "&", -1));
  for (char** field = fields.get(); *field; ++field) {
    const auto parts = adopt(g_strsplit(g_strdelimit(*field, "+", ' '), "=", 2));
    if (!parts.get()[0] || std::string_view(parts.get()[0]) == "token") continue;
    const auto value = adopt(g_uri_unescape_string(parts.get()[1] ? parts.get()[1] : "", nullptr));
    if (!value || !g_utf8_validate(value.get(), -1, nullptr))
      throw Error("{} is not percent-encoded UTF-8", excerpt(parts.get()[0]));
    request.query[parts.get()[0]] = value.get();
  }
  const auto body = adopt(soup_message_body_flatten(soup_server_message_get_request_body(message)));
  request.body = text_in(body.get());
  return request;
}

void answer(SoupServerMessage* message, int status, const char* type, std::string_view body) {
  SoupMessageHeaders* headers = soup_server_message_get_response_headers(message);
  // Playout systems put the overlay in a frame. No site may lure clicks onto the operator's page that way.
  const std::string policy = std::string("default-src 'self'; img-src data:") +
                             (path_of(message) == "/overlay" ? "" : "; frame-ancestors 'none'");
  soup_message_headers_replace(headers, "Content-Security-Policy", policy.c_str());
  soup_message_headers_replace(headers, "Cache-Control", "no-store");
  soup_message_headers_replace(headers, "Referrer-Policy", "no-referrer");
  soup_message_headers_replace(headers, "X-Content-Type-Options", "nosniff");
  soup_message_headers_replace(headers, "Connection", "close");
  soup_server_message_set_status(message, status, nullptr);
  soup_server_message_set_response(message, type, SOUP_MEMORY_COPY, body.data(), body.size());
}

void refuse(SoupServerMessage* message, SoupStatus status, const std::string& why) {
  soup_message_body_set_accumulate(soup_server_message_get_request_body(message), FALSE);
  answer(message, status, "text/plain", why + "\n");
}

// Null unless it is one of the files of pages/.
Owned<GBytes> resource(const std::string& path) {
  return adopt(g_resource_lookup_data(followspot_pages_get_resource(), path.c_str(),
                                      G_RESOURCE_LOOKUP_FLAGS_NONE, nullptr));
}

// Runs a service's function, and tells the client what it throws.
void attempt(SoupServerMessage* message, const auto& work) {
  try {
    work();
  } catch (const std::exception& error) {
    answer(message, SOUP_STATUS_BAD_REQUEST, "application/json", error_json(error));
  }
}

}  // namespace

Site::Site(GSocket* listening, const AccessControl& access_control, int max_clients, Time timeout,
           const Service& service)
    : listening_(listening),
      access_control_(access_control),
      max_clients_(max_clients),
      timeout_(timeout),
      service_(service),
      server_(adopt(soup_server_new(nullptr, nullptr))),
      accepting_(adopt(g_socket_create_source(listening, G_IO_IN, nullptr))) {
  // Compression would cost time for each client, and let a small message unpack into a huge one.
  soup_server_remove_websocket_extension(server_.get(), SOUP_TYPE_WEBSOCKET_EXTENSION_DEFLATE);

  const auto on_headers = [](SoupServer*, SoupServerMessage* message, const char*, GHashTable*,
                             gpointer self) noexcept { static_cast<Site*>(self)->screen(message); };
  const auto on_body = [](SoupServer*, SoupServerMessage* message, const char*, GHashTable*,
                          gpointer self) noexcept { static_cast<Site*>(self)->answer_call(message); };
  const auto on_websocket = [](SoupServer*, SoupServerMessage* message, const char*,
                               SoupWebsocketConnection* connection, gpointer self) noexcept {
    static_cast<Site*>(self)->admit(message, connection);
  };
  // One handler for all paths, so that nothing gets past the screening.
  soup_server_add_early_handler(server_.get(), nullptr, on_headers, this, nullptr);
  soup_server_add_handler(server_.get(), nullptr, on_body, this, nullptr);
  soup_server_add_websocket_handler(server_.get(), nullptr, nullptr, nullptr, on_websocket, this, nullptr);

  const auto on_knock = +[](GSocket*, GIOCondition, gpointer self) noexcept {
    static_cast<Site*>(self)->accept();
    return G_SOURCE_CONTINUE;
  };
  g_source_set_callback(accepting_.get(), G_SOURCE_FUNC(on_knock), this, nullptr);
  g_source_attach(accepting_.get(), g_main_context_get_thread_default());
}

Site::~Site() {
  g_source_destroy(accepting_.get());
  soup_server_disconnect(server_.get());
  clients_.clear();
  // libsoup closes a WebSocket on another thread, and frees it only when this one hears of that.
  for (int wait = 0; wait < 1000 && tether_.use_count() > 1; ++wait) {
    if (!g_main_context_iteration(g_main_context_get_thread_default(), FALSE)) g_usleep(1000);
  }
}

// libsoup's own listener would keep any number of silent connections for ever.
void Site::accept() {
  const auto socket = adopt(g_socket_accept(listening_, nullptr, nullptr));
  if (!socket) return g_usleep(10'000);  // the process may be out of file descriptors
  const auto local = adopt(g_socket_get_local_address(socket.get(), nullptr));
  const auto remote = adopt(g_socket_get_remote_address(socket.get(), nullptr));
  if (!local || !remote) return;
  g_socket_set_timeout(socket.get(), guint(std::ceil(to_seconds(timeout_))));
  g_socket_set_option(socket.get(), IPPROTO_TCP, TCP_NODELAY, 1, nullptr);
  g_socket_set_option(socket.get(), SOL_SOCKET, SO_SNDBUF, send_buffer_bytes, nullptr);

  sweep();
  if (visitors_.size() == max_visitors) {
    g_socket_shutdown(visitors_.front().get(), TRUE, TRUE, nullptr);
    visitors_.pop_front();
  }
  visitors_.push_back(share(socket.get()));
  // A request leads back to this address object, but not to its stream.
  const MeteredStream stream(socket.get());
  attach(local.get(), stream_key, stream);
  soup_server_accept_iostream(server_.get(), stream.get(), local.get(), remote.get(), nullptr);
}

// Runs once the headers are in. A request that gets no answer here goes on to answer_call(), or to the
// WebSocket handshake.
void Site::screen(SoupServerMessage* message) const {
  const std::string path = path_of(message);
  const auto call = service_.calls.find(path);
  // A browser asks for a page's parts without its token. They hold no secret.
  const auto part = path.ends_with(".js") || path.ends_with(".css") ? resource(path) : nullptr;
  const bool open = part || (call != service_.calls.end() && call->second.kind == Call::probe);

  if (const auto why =
          access_control_.objection(header(message, "Host").value_or(""), header(message, "Origin"))) {
    refuse(message, SOUP_STATUS_FORBIDDEN, *why);
  } else if (!open && !access_control_.accepts_token(token_of(message))) {
    soup_message_headers_replace(soup_server_message_get_response_headers(message), "WWW-Authenticate",
                                 "Bearer");
    refuse(message, SOUP_STATUS_UNAUTHORIZED,
           "The token is missing or wrong. Add ?token=... to the address.");
  } else if (call != service_.calls.end()) {
    screen_call(message, call->second.kind);
  } else if (!is_plain_get(message)) {
    refuse(message, SOUP_STATUS_METHOD_NOT_ALLOWED, "This address takes only GET.");
  } else if (part) {
    answer(message, SOUP_STATUS_OK, path.ends_with(".js") ? "text/javascript" : "text/css",
           text_in(part.get()));
  } else if (const auto page = service_.pages.find(path); page != service_.pages.end()) {
    answer(message, SOUP_STATUS_OK, "text/html; charset=utf-8", text_in(resource("/" + page->second).get()));
  } else if (!service_.feeds.contains(path)) {
    refuse(message, SOUP_STATUS_NOT_FOUND, "There is nothing at this address. The first page is at /.");
  } else if (clients_.size() >= max_clients_) {
    refuse(message, SOUP_STATUS_SERVICE_UNAVAILABLE, "There are as many clients as max-clients allows.");
  } else {
    attempt(message,
            [&] { attach(message, subscription_key, service_.feeds.at(path)(request_of(message))); });
  }
}

void Site::screen_call(SoupServerMessage* message, Call::Kind kind) const {
  const std::string_view method = soup_server_message_get_method(message);
  if (kind == Call::probe || kind == Call::read) {
    if (!is_plain_get(message))
      refuse(message, SOUP_STATUS_METHOD_NOT_ALLOWED, "This address takes only GET.");
  } else if (method == "POST") {
    SoupMessageHeaders* headers = soup_server_message_get_request_headers(message);
    if (soup_message_headers_get_content_length(headers) > max_body_bytes)
      refuse(message, SOUP_STATUS_REQUEST_ENTITY_TOO_LARGE, "The limit for a request is 128 KiB.");
  } else if (kind == Call::write || method != "GET") {
    refuse(message, SOUP_STATUS_METHOD_NOT_ALLOWED, "This address takes POST.");
  } else if (header(message, "Sec-Purpose")) {  // as a browser does while an address is being typed
    refuse(message, SOUP_STATUS_FORBIDDEN, "An action is not fetched ahead of time.");
  } else if (const auto why = access_control_.objection_to_trigger(header(message, "Host").value_or(""),
                                                                   header(message, "Sec-Fetch-Site"))) {
    refuse(message, SOUP_STATUS_FORBIDDEN, *why);
  }
}

void Site::answer_call(SoupServerMessage* message) const {
  const auto call = service_.calls.find(path_of(message));
  if (call == service_.calls.end()) return;
  attempt(message, [&] {
    const Response response = call->second.answer(request_of(message));
    answer(message, response.status, response.type, response.body);
  });
}

void Site::admit(SoupServerMessage* message, SoupWebsocketConnection* connection) {
  GSocketAddress* local = soup_server_message_get_local_address(message);
  const auto& stream = attached<MeteredStream>(local, stream_key);
  visitors_.remove_if([&](const auto& visitor) { return visitor.get() == stream.socket(); });
  attach(connection, "followspot-tether", tether_);
  clients_.emplace_back(connection, stream, std::move(attached<Subscription>(message, subscription_key)),
                        service_);
  if (clients_.size() > max_clients_) clients_.pop_back();  // two handshakes ran side by side
}

void Site::sweep() {
  visitors_.remove_if([](const auto& socket) { return g_socket_is_closed(socket.get()); });
  clients_.remove_if([](const Client& client) { return client.gone(); });
}

}  // namespace followspot
