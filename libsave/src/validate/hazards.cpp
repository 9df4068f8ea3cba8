#include "validate/hazards.hpp"

#include <algorithm>
#include <map>
#include <unordered_set>

#include "core/error.hpp"
#include "core/strings.hpp"
#include "damage/nested.hpp"
#include "diff/members.hpp"
#include "diff/trail.hpp"
#include "syntax/nested_json.hpp"

namespace save {
namespace {

constexpr std::size_t kMostOfAKind = 10;

// Without a copy of its members, for the many small objects.
bool may_repeat_names(Value object) {
  constexpr std::size_t kFew = 16;
  std::size_t count = 0;
  for (auto member = object.begin(); member != object.end(); ++member) {
    for (auto earlier = object.begin(); earlier != member; ++earlier) {
      if ((*earlier).name() == (*member).name()) {
        return true;
      }
    }
    if (++count > kFew) {
      return true;
    }
  }
  return false;
}

class HazardSearch {
 public:
  explicit HazardSearch(const Model& model) : model_(model), findings_(model.root->liberties()) {}

  std::vector<Finding> run() {
    for (const SectionPlace& place : model_.places) {
      payloads_.insert(place.payload.id());
    }
    visit(model_.root->root());
    for (std::size_t i = 0; i < model_.sections.size() && !model_.world; ++i) {
      section_ = model_.sections[i].id;
      if (const Result<PartPtr> payload = model_.payload(i)) {
        visit((*payload)->root());
      }
    }
    for (const auto& [code, count] : counts_) {
      if (count > kMostOfAKind) {
        findings_.push_back(
            {code, Severity::Warning, {}, {}, fmt::format("and {} more", count - kMostOfAKind)});
      }
    }
    return std::move(findings_);
  }

 private:
  void note(const std::string& code, std::string message, Severity severity = Severity::Warning) {
    if (++counts_[code] <= kMostOfAKind) {
      findings_.push_back({code, severity, section_, path_of(steps_), std::move(message)});
    }
  }

  void visit(Value value) {
    if (&value.tree() == &model_.root->tree() && payloads_.contains(value.id())) {
      return;
    }
    if (value.is(Kind::Number) && !is_digit(value.json().back()) && !value.tree().is_xml &&
        !value.tree().is_prefs) {
      note("non-finite-number",
           (&value.tree() == &model_.root->tree() ? model_.root->spelled(value) : value.text()) +
               " is no number in strict JSON, and often the result of a bug");
    } else if (may_hold_json(value)) {
      visit_inside(value);
    } else if (value.is(Kind::Object)) {
      check_members(value);
    }
    std::size_t index = 0;
    for (const Value child : value) {
      steps_.push_back({child, value.is(Kind::Object), false,
                        value.is(Kind::Object) ? std::nullopt : std::optional(index++)});
      visit(child);
      steps_.pop_back();
    }
  }

  void visit_inside(Value host) {
    if (const Result<PartPtr> inside = read_nested(host)) {
      if (host.tree().string_depth < kMaxStringNesting) {
        visit((*inside)->root());
      }
    } else if (const std::optional<Error> damage = damage_inside(host)) {
      note(std::string(kDamagedPayload),
           fmt::format("the JSON in this text cannot be read at its own offset {}, {}",
                       damage->position.value_or(Position{}).offset, damage->message),
           Severity::Error);
    }
  }

  void check_members(Value object) {
    bool leading = true;
    for (const Value member : object) {
      const bool is_metadata = member.name() == "$type" || member.name() == "$id";
      if (is_metadata && !leading) {
        note("metadata-order", fmt::format("{} is not at the start of its object, the only place "
                                           "where Newtonsoft.Json heeds it by default",
                                           member.name()));
      }
      leading = leading && is_metadata;
    }
    if (may_repeat_names(object)) {
      const std::vector<Value> members = object.children();
      const auto numbers = occurrences(members);
      for (std::size_t i = 0; i < members.size(); ++i) {
        if (numbers[i] == 1) {
          note("repeated-key",
               fmt::format("\"{}\" appears more than once, and readers differ on which counts",
                           members[i].name()));
        }
      }
    }
  }

  const Model& model_;
  std::vector<Finding> findings_;
  std::unordered_set<NodeId> payloads_;
  std::string section_;
  std::vector<Foothold> steps_;
  std::map<std::string, std::size_t> counts_;
};

}  // namespace

std::vector<Finding> find_hazards(const Model& model) {
  return HazardSearch(model).run();
}

}  // namespace save
