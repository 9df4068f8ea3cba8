#include "operations/draft/section_moves.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "operations/draft/new_values.hpp"
#include "project/steps/root_version.hpp"

namespace save {
namespace {

struct CrossMove {
  const PackageChange* from;
  LooseMember gone;
  const PackageChange* to;
  LooseMember added;
  Evidence evidence;
};

std::optional<Path> payload_path_in_root(const Model& model, const DraftOwner& owner) {
  const Result<SectionForm> form = model.form_of(owner.samples.front().section);
  if (!form || form->id_members.size() != 1 || form->payload_member.empty()) {
    return std::nullopt;
  }
  const auto& [name, id] = form->id_members.front();
  return joined(form->list,
                Path{PathSegment::selector(name, id), PathSegment::member(form->payload_member)});
}

// Adds a new member and every member inside it to `targets`.
void add_targets(std::vector<LooseMember>& targets, const Shape& shape, const Path& path) {
  if (!path.empty()) {
    targets.push_back({&shape, path});
  }
  for (const Shape::Member& member : shape.members) {
    add_targets(targets, member.shape, with_member(path, member.name));
  }
}

std::vector<LooseMember> gone_from(const PackageChange& change) {
  std::vector<LooseMember> gone = change.proposal->gone;
  if (change.old_shape != nullptr) {
    for (const Shape::Member& member : change.old_shape->members) {
      gone.push_back({&member.shape, {PathSegment::member(member.name)}, member.is_required});
    }
  }
  return gone;
}

// Returns the unambiguous moves. Each needs the same name or an equal value, and no competing move
// with a similar score.
std::vector<CrossMove> clear_moves(const std::vector<PackageChange>& changes) {
  constexpr double kEnoughAcrossSections = 3;
  const Shape nothing;
  EvidenceScale scale(nothing, nothing);
  std::vector<CrossMove> moves;
  for (const PackageChange& to : changes) {
    std::vector<LooseMember> targets;
    if (to.new_shape != nullptr) {
      add_targets(targets, *to.new_shape, {});
    }
    for (const LooseMember& added : to.proposal->added) {
      add_targets(targets, *added.shape, added.path);
    }
    for (const PackageChange& from : changes) {
      for (const LooseMember& gone : &from == &to ? std::vector<LooseMember>() : gone_from(from)) {
        for (const LooseMember& added : targets) {
          Evidence evidence = scale.weigh({*gone.shape, gone.path}, {*added.shape, added.path},
                                          Vicinity::Elsewhere);
          // A section that the newer saves lack may only be unused in them.
          if (evidence.score >= kEnoughAcrossSections &&
              gone.shape->solid_types() == added.shape->solid_types() &&
              (from.old_shape == nullptr || to.new_shape != nullptr || evidence.has_equal_values)) {
            moves.push_back({&from, gone, &to, added, std::move(evidence)});
          }
        }
      }
    }
  }
  std::vector<CrossMove> clear;
  std::ranges::copy_if(moves, std::back_inserter(clear), [&](const CrossMove& move) {
    return std::ranges::none_of(moves, [&](const CrossMove& other) {
      return &other != &move && other.evidence.score + 1 > move.evidence.score &&
             (other.gone.shape == move.gone.shape || other.added.shape == move.added.shape);
    });
  });
  return clear;
}

void forget(Proposal& proposal, const Path& path) {
  std::erase_if(proposal.todo, [&](const Question& question) { return question.path == path; });
  std::erase_if(proposal.ops,
                [&](const ProposedOp& op) { return op.path == path || op.from == path; });
}

std::string section_argument(const DraftOwner& owner) {
  return ", \"section\": " + quote_visibly(owner.samples.front().section);
}

// The new section starts with the members that do not move into it.
ProposedOp add_section_op(const PackageChange& to, const std::vector<CrossMove>& moves) {
  Shape rest{Shape::kObject};
  std::ranges::copy_if(to.new_shape->members, std::back_inserter(rest.members),
                       [&](const auto& member) {
                         return std::ranges::none_of(moves, [&](const CrossMove& move) {
                           return move.to == &to && move.added.path.front().name == member.name;
                         });
                       });
  return {"addSection",
          {},
          {},
          fmt::format(R"({}, "version": {}, "value": {})", section_argument(*to.owner),
                      version_json(to.owner->versions().front()),
                      rest.members.empty() ? "{}" : default_for(rest, {}).json),
          ' ' + to.owner->title(),
          "only the newer saves have it, and members move into it",
          true};
}

// Whether all that a section held is in one new section, under the same names.
bool is_renamed_section(const CrossMove& move, const std::vector<CrossMove>& moves) {
  const auto kept =
      static_cast<std::size_t>(std::ranges::count_if(moves, [&](const CrossMove& each) {
        return each.from == move.from && each.to == move.to && each.gone.path == each.added.path;
      }));
  return move.from->old_shape != nullptr && move.to->new_shape != nullptr &&
         kept == move.from->old_shape->members.size() &&
         kept == move.to->new_shape->members.size() &&
         move.from->owner->versions() == move.to->owner->versions();
}

void ask_about_move(const CrossMove& move, bool are_files) {
  const std::string text =
      fmt::format("{} of {} looks moved to {} of {} ({}). {}", format_path(move.gone.path),
                  move.from->owner->title(), format_path(move.added.path), move.to->owner->title(),
                  move.evidence.text,
                  are_files ? "No step can move a value between files."
                            : "Only a step of the root can do that, so have the game raise the "
                              "root's version, and draft again.");
  std::vector<Question>& todo = move.from->proposal->todo;
  if (const auto old = std::ranges::find(todo, move.gone.path, &Question::path);
      old != todo.end()) {
    old->text = text;
  }
  move.from->proposal->unmade_moves.push_back(text);
}

}  // namespace

void propose_section_moves(const Model& model, const std::vector<PackageChange>& changes,
                           Proposal* root) {
  const std::vector<CrossMove> moves = clear_moves(changes);
  std::vector<const PackageChange*> made;
  for (const CrossMove& move : moves) {
    const std::optional<Path> from = payload_path_in_root(model, *move.from->owner);
    const std::optional<Path> to = payload_path_in_root(model, *move.to->owner);
    if (root == nullptr || !from || !to) {
      ask_about_move(move, model.sections_are_files);
      continue;
    }
    const bool is_first = move.to->new_shape != nullptr && std::ranges::count(made, move.to) == 0;
    made.push_back(move.to);
    if (is_renamed_section(move, moves)) {
      if (is_first) {
        root->ops.push_back({"renameSection",
                             {},
                             {},
                             section_argument(*move.from->owner) +
                                 ", \"to\": " + quote_visibly(move.to->owner->title()),
                             ' ' + move.from->owner->title() + " to " + move.to->owner->title(),
                             "the same members",
                             true});
      }
      continue;
    }
    if (is_first) {
      root->ops.push_back(add_section_op(*move.to, moves));
    }
    root->ops.push_back({"move",
                         joined(*to, move.added.path),
                         joined(*from, move.gone.path),
                         {},
                         {},
                         move.evidence.text,
                         true});
    forget(*move.from->proposal, move.gone.path);
    forget(*move.to->proposal, move.added.path);
  }
}

}  // namespace save
