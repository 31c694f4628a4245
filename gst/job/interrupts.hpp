#pragma once

namespace followspot {

// From now on SIGINT and SIGTERM only ask for an orderly end. A second one, a second later, ends the process.
void catch_interrupts();
// The signal that came, or 0.
int interrupt();

}  // namespace followspot
