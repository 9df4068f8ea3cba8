/* Each call of the C API, right and wrong, over and over. usage: calls COUNT */
#include <malloc.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "save/c_api.h"

static const char kSave[] = "{\"v\":1,\"id\":76561198012345677}";
static const char kProject[] = "{\"root\":{\"versionPath\":\"v\",\"version\":1}}";
static const char kStep[] = "{\"package\":\"root\",\"from\":1,\"to\":2}";
static long calls;
static long steps_held;

/* `part` must be in the report or in the new save. */
static void expect(save_result* result, int32_t status, const char* part) {
  const char* report = save_result_report(result, NULL);
  const char* bytes = save_result_bytes(result, NULL);
  if (save_result_status(result) != status || (bytes && status != 0) ||
      !(strstr(report, part) || (bytes && strstr(bytes, part)))) {
    fprintf(stderr, "wanted %d and %s, but got %d and %s\n", status, part,
            save_result_status(result), report);
    exit(1);
  }
  save_free(result);
  ++calls;
}

static int32_t add_gold(void* user, const char* payload, size_t size, save_output* output) {
  save_output_write(output, payload, size - 1);
  save_output_write(output, user, strlen(user));
  return 0;
}

static void release(void* user) {
  (void)user;
  --steps_held;
}

static void call_each(void) {
  const char* names[] = {"savetool.json"};
  const void* contents[] = {kProject};
  const size_t sizes[] = {sizeof kProject - 1};
  const size_t size = sizeof kSave - 1;
  static char gold[] = ",\"gold\":2.50}";
  save_project* base = NULL;
  save_project* project = NULL;
  save_project* none = NULL;
  expect(save_project_parse(1, names, contents, sizes, &base), 0, "\"warnings\":[]");
  steps_held += 3;
  expect(save_project_with_step(base, kStep, add_gold, gold, release, &project), 0, "warnings");
  save_free(base);
  expect(save_project_with_step(project, kStep, add_gold, gold, release, &none), 2, "another step");
  expect(save_project_with_step(project, kStep, add_gold, gold, release, NULL), 2, "is NULL");
  expect(save_project_load("no such file", &none), 2, "not-found");
  expect(save_migrate(project, kSave, size, NULL), 0,
         "{\"v\":2,\"id\":76561198012345677,\"gold\":2.50}");
  expect(save_migrate(project, "{\"v\":3}", 7, NULL), 1, "never downgraded");
  expect(save_validate(project, kSave, size, "{\"name\":\"Ann\"}"), 0, "\"location\":\"Ann\"");
  expect(save_validate(NULL, kSave, size - 1, NULL), 1, "cut short");
  expect(save_validate(NULL, kSave, size, "{\"maxSize\":5}"), 2, "limit");
  expect(save_validate(NULL, NULL, 5, NULL), 2, "save is NULL");
  expect(save_diff(NULL, kSave, size, "{\"v\":1}", 7, NULL), 1, "76561198012345677");
  expect(save_diff(NULL, kSave, size, "{\"v\":1}", 7, "{\"ignore\":[\"id\"]}"), 0, "before");
  expect(save_diff(NULL, kSave, size, kSave, size, "{\"ignor\":[]}"), 2, "ignore");
  expect(save_get(NULL, kSave, size, "id", NULL), 0, "76561198012345677");
  expect(save_set(NULL, kSave, size, "v", "1.10", NULL), 0, "{\"v\":1.10,");
  expect(save_redact(NULL, kSave, size, NULL), 0, "steam-id");
  expect(NULL, 2, "out of memory");
  save_free(project);
  save_free(none);
}

/* A save as deep as the limit allows. */
static void* call_with_deep_save(void* unused) {
  enum { kDepth = 999, kSize = 6 * kDepth + 1 };
  static char before[kSize];
  static char after[kSize];
  for (size_t level = 0; level < kDepth; ++level) {
    memcpy(before + 5 * level, "{\"a\":", 5);
    before[kSize - 1 - level] = '}';
  }
  memcpy(after, before, kSize);
  before[5 * kDepth] = '1';
  after[5 * kDepth] = '2';
  expect(save_diff(NULL, before, kSize, after, kSize, NULL), 1, "a.a.a");
  expect(save_get(NULL, before, kSize, "**.none", NULL), 2, "not-found");
  expect(save_validate(NULL, before, kSize, NULL), 0, "valid");
  return unused;
}

int main(int argc, char** argv) {
  size_t held = 0;
  pthread_attr_t small_stack;
  pthread_t thread;
  if (pthread_attr_init(&small_stack) || pthread_attr_setstacksize(&small_stack, 1 << 20) ||
      pthread_create(&thread, &small_stack, call_with_deep_save, NULL) ||
      pthread_join(thread, NULL)) {
    return 1;
  }
  /* The allocator's caches count as memory in use, and fill during the first calls. */
  while (calls < 2000) {
    call_each();
  }
  held = mallinfo2().uordblks;
  for (calls = 0; argc > 1 && calls < atol(argv[1]);) {
    call_each();
  }
  printf("%ld calls left %ld steps and %ld bytes\n", calls, steps_held,
         (long)(mallinfo2().uordblks - held));
  return steps_held != 0 || mallinfo2().uordblks > held + 16384;
}
