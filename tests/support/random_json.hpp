// Random JSON texts for property tests, which know where each of their values is.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

struct Spot {
  std::string path;
  std::size_t begin;  ///< In the whole text, through any strings around it.
  std::size_t end;
  std::string json;  ///< As its own JSON spells it.
};

struct Sample {
  std::string text;
  std::vector<Spot> spots;
};

enum class Dialect : bool {
  Strict,  ///< What nlohmann_json reads too, with no repeated names and no JSON in strings.
  Game,
};

/// These pick through RapidCheck, and so work only inside a property.
std::size_t pick_below(std::size_t bound);
Sample random_json(Dialect dialect);
/// `inner` as a JSON string, each character escaped in one of the ways that allow it.
Sample randomly_quoted(const Sample& inner);
