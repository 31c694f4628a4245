#pragma once

namespace followspot {

// From now on SIGINT, SIGTERM and SIGHUP only ask for an orderly end. Another SIGINT or SIGTERM, a second
// later, ends the process. A closed pipe or a limit on file size makes a write fail, and ends nothing.
void catch_interrupts();
// The signal that came, or 0.
int interrupt();

}  // namespace followspot
