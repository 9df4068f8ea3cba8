/* libsave for C, and for any language that can call C. docs/reference/c-api.md has an example.
 *
 * A function here is never changed or removed, and no struct is shared, so a binary that was built
 * against this header works with any later library.
 *
 * Text is UTF-8. What is passed in is copied or used only during the call. Nothing is thrown, and
 * nothing is printed. Handles never change, so any number of threads may use one at once, until one
 * of them frees it. A step runs on the thread that called save_migrate() or save_validate(). Some
 * other calls start a thread of their own, and wait for it.
 */
#ifndef SAVE_C_API_H
#define SAVE_C_API_H

/* NOLINTBEGIN: the checks for C++ do not apply to a C header */
#include <stddef.h>
#include <stdint.h>

#include "save/export.hpp"

#ifdef __cplusplus
extern "C" {
#endif

/* The steps and rules of a project file. Where one is taken, NULL stands for no project. */
typedef struct save_project save_project;
/* What a call did. A NULL result means that memory ran out, and the functions that read it say so.
 */
typedef struct save_result save_result;
/* Where a step puts its answer. It lasts for that one call. */
typedef struct save_output save_output;

/* Frees a project or a result, in any order. NULL is ignored. */
SAVE_API void save_free(void* handle);

/* As savetool's exit code: 0 for yes or done, 1 for no or refused, 2 for an error. */
SAVE_API int32_t save_result_status(const save_result* result);
/* These three last as long as the result, and end with a zero byte that `size` does not count.
 * `size` may be NULL. */
/* The JSON report that savetool prints with --json. */
SAVE_API const char* save_result_report(const save_result* result, size_t* size);
/* The new save of save_migrate, save_set or save_redact. NULL unless the status is 0. */
SAVE_API const char* save_result_bytes(const save_result* result, size_t* size);
/* The trace of save_migrate's steps, for savetool replay. NULL for other calls and after an error.
 */
SAVE_API const char* save_result_trace(const save_result* result, size_t* size);

/* These three set `*project` to a new handle, or to NULL if they fail. */
SAVE_API save_result* save_project_load(const char* path, save_project** project);
/* The first of `count` files is the project file. The others are the scripts and schemas that it
 * names, each with its path from the same folder as the first. */
SAVE_API save_result* save_project_parse(size_t count, const char* const* names,
                                         const void* const* contents, const size_t* sizes,
                                         save_project** project);

/* A step writes the new payload and returns 0, or writes why it failed and returns another number.
 * It runs on the thread that called libsave, and must not throw or jump out. */
typedef int32_t (*save_step)(void* user, const char* payload, size_t size, save_output* output);
typedef void (*save_release)(void* user);
/* Adds to the step's answer. */
SAVE_API void save_output_write(save_output* output, const void* bytes, size_t size);
/* A copy of `base` with one more step. `step_json` is like a step in the project file, with the
 * package: {"package":"game.bag","from":1,"to":2,"drops":["hat"]}. Unless it is NULL, `release` is
 * called once, when no project has the step any more or this call fails. */
SAVE_API save_result* save_project_with_step(const save_project* base, const char* step_json,
                                             save_step step, void* user, save_release release,
                                             save_project** project);

/* `options` is a JSON object, or NULL. docs/reference/c-api.md lists its members. */
SAVE_API save_result* save_migrate(const save_project* project, const void* save, size_t size,
                                   const char* options);
SAVE_API save_result* save_validate(const save_project* project, const void* save, size_t size,
                                    const char* options);
SAVE_API save_result* save_diff(const save_project* project, const void* before, size_t before_size,
                                const void* after, size_t after_size, const char* options);
SAVE_API save_result* save_get(const save_project* project, const void* save, size_t size,
                               const char* path, const char* options);
/* `json` is stored with its own digits. */
SAVE_API save_result* save_set(const save_project* project, const void* save, size_t size,
                               const char* path, const char* json, const char* options);
SAVE_API save_result* save_redact(const save_project* project, const void* save, size_t size,
                                  const char* options);

#ifdef __cplusplus
}
#endif
/* NOLINTEND */

#endif
