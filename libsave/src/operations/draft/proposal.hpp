// What a draft proposes for one step, before it is written as text.
#pragma once

#include <string>
#include <vector>

#include "save/init.hpp"
#include "tree/shape/shape.hpp"
#include "tree/value/path.hpp"

namespace save {

struct ProposedOp {
  DraftedOp drafted() const;

  std::string name;
  Path path;
  Path from{};
  std::string arguments{};  ///< Further members, as JSON, each after a comma.
  std::string summary{};    ///< What follows the name and the path, such as " to count".
  std::string evidence{};
  bool is_optional = false;
  bool is_candidate = false;
  std::string new_name{};  ///< Set only for a rename.
};

/// A member outside every list that only one side has, and that may have changed sections.
struct LooseMember {
  const Shape* shape;
  Path path;
  bool is_always = true;
};

struct Question {
  Path path;
  std::string text;
};

struct Proposal {
  std::vector<ProposedOp> ops{};
  std::vector<Question> todo{};
  std::vector<std::string> notes{};
  /// Descriptions of moves between sections that got no op. They are shown even if there is no
  /// step.
  std::vector<std::string> unmade_moves{};
  std::vector<LooseMember> gone{};
  std::vector<LooseMember> added{};
};

/// A path as the JSON string that an op takes.
std::string path_json(PathView path);

}  // namespace save
