// libsave hides its symbols; SAVE_API marks the ones that programs may link against.
#pragma once

#if !defined(_WIN32)
#define SAVE_API __attribute__((visibility("default")))
#define SAVE_HIDDEN [[gnu::visibility("hidden")]]
#elif defined(SAVE_EXPORTS)
#define SAVE_API __declspec(dllexport)
#define SAVE_HIDDEN
#else
#define SAVE_API
#define SAVE_HIDDEN
#endif
