// libsave hides its symbols; SAVE_API marks the ones that programs may link against.
#pragma once

#define SAVE_API __attribute__((visibility("default")))
