// One step of a ladder. Ops, Lua and exec each implement it.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "formats/model.hpp"
#include "project/steps/losses.hpp"
#include "save/result.hpp"
#include "save/version.hpp"
#include "tree/edit/editor.hpp"
#include "tree/value/view.hpp"

namespace save {

class Step;

struct Rung {
  /// Whether a save of this version takes the step.
  bool starts_at(const Version& version) const {
    return version == from || (last && version > from && version <= *last && version < to);
  }

  Version from;
  Version to;
  std::shared_ptr<const Step> step;
  std::vector<Path> drops{};      ///< What the step may lose.
  std::optional<Version> last{};  ///< If it starts from a range, the highest version in that.
  bool is_placeholder = false;    ///< It has nothing but its versions and `"todo": true`.
};

/// The inputs of one run of a step, followed by everything that it reports besides its result.
struct StepCall {
  const Rung& rung;
  const Model& model;      ///< The save as it was before the ladder's first step.
  const Section* section;  ///< Null for the root.
  bool allow_exec = false;
  /// Adds the new version to the step's last edits, and says whether it could. May be empty.
  std::function<bool(Editor&)> stamp_early{};

  bool is_stamped = false;
  std::vector<Loss> losses{};
  std::vector<std::size_t> idle_ops{};  ///< The indexes of the ops that found nothing to do.
  std::vector<std::string> printed{};
  std::vector<std::string> skips{};  ///< Says where an op may have left data in the old form.
  Provenance provenance{};           ///< If the step knows it.
  /// Owns the result in `provenance`, where that is not the tree of the view that was returned.
  std::unique_ptr<Tree> result{};
};

class Step {
 public:
  Step() = default;
  Step(const Step&) = delete;
  Step& operator=(const Step&) = delete;
  virtual ~Step() = default;

  /// The same input always gives the same bytes. A step that exceeds one of its own limits fails
  /// with ErrorCode::Limit.
  virtual Result<ViewPtr> apply(const ViewPtr& input, StepCall& call) const = 0;
  /// Whether apply() fills in the losses. If not, its input and output are compared to find them.
  virtual bool knows_its_losses() const { return false; }
  /// A name for each of its ops.
  virtual std::vector<std::string> op_names() const { return {}; }
};

}  // namespace save
