#pragma once

#include <list>

#include "core/owned.hpp"
#include "web/access_control.hpp"
#include "web/client.hpp"

namespace followspot {

// Answers HTTP: the pages, the calls, and the handshakes of the WebSockets. It belongs to the thread that
// made it, and works whenever that thread's main context runs.
class Site {
 public:
  // `listening` is a socket that is already bound.
  Site(GSocket* listening, const AccessControl& access_control, int max_clients, Time timeout,
       const Service& service);
  ~Site();
  Site(const Site&) = delete;
  Site& operator=(const Site&) = delete;

  std::list<Client>& clients() { return clients_; }
  // Forgets the connections that have ended.
  void sweep();

 private:
  void accept();
  void screen(SoupServerMessage* message) const;
  void screen_call(SoupServerMessage* message, Call::Kind kind) const;
  void answer_call(SoupServerMessage* message) const;
  void admit(SoupServerMessage* message, SoupWebsocketConnection* connection);

  GSocket* listening_;
  const AccessControl& access_control_;
  size_t max_clients_;
  Time timeout_;
  const Service& service_;

  Owned<SoupServer> server_;
  Owned<GSource> accepting_;
  std::list<Owned<GSocket>> visitors_;  // connections that are not WebSockets, oldest first
  std::list<Client> clients_;
  std::shared_ptr<int> tether_ = std::make_shared<int>();  // each WebSocket holds it until it is freed
};

}  // namespace followspot
