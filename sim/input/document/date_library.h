#pragma once

// The date library, set up alike for every file that uses it.

// Month names are English and the decimal mark is a point, whatever the process's locale.
#define ONLY_C_LOCALE 1
// g++ sees that the library copies seconds that it failed to read. Such a result is never used.
#pragma GCC diagnostic push
#ifndef __clang__
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#include <date/tz.h>
#pragma GCC diagnostic pop
