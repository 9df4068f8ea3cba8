#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "support/host.hpp"

int main(int argc, char** argv) {
  // Property tests are seeded. Set RC_PARAMS yourself to explore, as in "seed=7 max_success=50000".
  set_default_variable("RC_PARAMS", "seed=20260314 max_success=400");
  return doctest::Context(argc, argv).run();
}
