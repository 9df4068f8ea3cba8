// Saves that nest as deeply as the limits allow, through every command that looks into strings.
#include "support/saves.hpp"
#include "support/scratch.hpp"

namespace {

// `layers` texts, each inside a string of the one before, and each `depth` objects deep.
std::string layered_save(int layers, std::size_t depth, std::string text) {
  for (int layer = 0; layer < layers; ++layer) {
    std::string opening;
    for (std::size_t level = 0; level < depth; ++level) {
      opening += "{\"a\":";
    }
    text = opening.append(layer == 0 ? text : in_quotes(text)).append(depth, '}');
  }
  return text;
}

}  // namespace

TEST_CASE("nesting through strings is followed up to its limit") {
  const Scratch scratch;
  scratch.write("a.json", layered_save(2, 1000, "1"));
  scratch.write("b.json", layered_save(2, 1000, "2"));
  CHECK(scratch.savetool("diff a.json b.json").exit == 1);
  CHECK_CONTAINS(scratch.savetool("get a.json '**.zz'").err, "has no member \"zz\"");
  CHECK(scratch.savetool("validate a.json").exit == 0);
}

TEST_CASE("nesting through strings is refused past its limit") {
  const Scratch scratch;
  scratch.write("a.json", layered_save(5, 990, "1"));
  scratch.write("b.json", layered_save(5, 990, "2"));
  for (const std::string command :
       {"diff a.json b.json", "get a.json '**.zz'", "set a.json '**.zz' 1 -o -",
        "log '**.zz' a.json b.json", "inspect a.json --flat"}) {
    CAPTURE(command);
    const Run run = scratch.savetool(command);
    CHECK(run.exit == 2);
    CHECK_CONTAINS(run.err, "the limit of 2000 levels");
  }
  const Run validated = scratch.savetool("validate a.json");
  CHECK_CONTAINS(validated.out + validated.err, "was not checked");
}
