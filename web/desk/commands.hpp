#pragma once

#include "web/desk/stored_desk.hpp"
#include "web/service.hpp"

// How clients work a desk.
namespace followspot {

// A program's command, which goes on air at once: {"id":3,"name":"Anna"}, {"id":3,"picked":true} or, for
// everyone, {"picked":false}. "stream" and "run" may say whose id is meant. Throws, and changes nothing, if
// it is anything else.
void obey(Desk& desk, std::string_view command);

// /desk and the calls under it.
void add_desk_calls(Service& service, StoredDesk& desk);

}  // namespace followspot
