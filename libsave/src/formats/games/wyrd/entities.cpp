#include "formats/games/wyrd/entities.hpp"

#include <algorithm>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "base/hash.hpp"
#include "tree/compare/pairing.hpp"

namespace save::wyrd {
namespace {

using Digest = std::uint64_t;

Digest mix(Digest a, Digest b) {
  return hash_bytes({}, hash_bytes({}, a) + b);
}

struct Edge {
  Digest label;  // A hash of the relation's type, payload and direction.
  std::size_t other;
};

struct Entity {
  EntityId id;
  Digest key = 0;      // 0 without the key component.
  Digest shape = 1;    // Hashes the types of its components and tags.
  Digest content = 1;  // Hashes those types and their values.
  Digest colour = 0;   // Hashes its content and that of all related entities.
  std::vector<Digest> values{};
  std::vector<Edge> edges{};
  std::size_t partner = kUnpaired;
  bool open = true;  // It may still be matched.
};

using Entities = std::vector<Entity>;

Entities entities_of(std::span<const Record> records, std::string_view key_type) {
  Entities entities;
  std::map<EntityId, std::size_t> index;
  const auto at = [&](const EntityId& id) {
    const auto [found, fresh] = index.emplace(id, entities.size());
    if (fresh) {
      entities.push_back({id});
    }
    return found->second;
  };
  for (const Record& record : records) {
    const Digest type = hash_bytes(record.type);
    const Digest value = hash_bytes(record.payload, type);
    const std::size_t self = at(record.entity);
    if (record.kind == RecordKind::Relation) {
      const std::size_t target = at(record.target);
      entities[self].edges.push_back({value, target});
      entities[target].edges.push_back({~value, self});
      continue;
    }
    Entity& entity = entities[self];
    entity.shape += type;
    entity.content += mix(value, record.hash.value_or(0));
    entity.values.push_back(value);
    entity.key = record.type == key_type ? value : entity.key;
  }
  return entities;
}

// Colour refinement, as in graph isomorphism tests: each round mixes the neighbours' colours into
// an entity's own, until no more entities become distinct.
void colour(Entities& a, Entities& b) {
  constexpr int kMostRounds = 16;
  std::size_t distinct = 0;
  for (int round = 0; round < kMostRounds; ++round) {
    std::unordered_set<Digest> seen;
    for (Entities* side : {&a, &b}) {
      std::vector<Digest> next;
      for (const Entity& entity : *side) {
        Digest around = 0;
        for (const Edge& edge : entity.edges) {
          around += mix(edge.label, (*side)[edge.other].colour);
        }
        next.push_back(mix(entity.content + entity.colour, around) | 1U);
      }
      for (std::size_t i = 0; i < next.size(); ++i) {
        seen.insert((*side)[i].colour = next[i]);
      }
    }
    if (std::exchange(distinct, seen.size()) == seen.size()) {
      return;
    }
  }
}

class Matcher {
 public:
  Matcher(Entities a, Entities b) : a_(std::move(a)), b_(std::move(b)) {}

  EntityMatch run() {
    EntityMatch match;
    colour(a_, b_);
    match.by_key = match_keys();
    match_alike(&Entity::colour, false);
    match_alike(&Entity::content, false);
    match_rare_values();
    match_alike(&Entity::shape, true);
    for (const Entity& entity : a_) {
      if (entity.partner != kUnpaired) {
        match.first_to_second.emplace(entity.id, b_[entity.partner].id);
      }
    }
    return match;
  }

 private:
  struct Class {
    std::vector<std::size_t> a;
    std::vector<std::size_t> b;
  };

  void pair(std::size_t i, std::size_t j) {
    a_[i].partner = j;
    a_[i].open = b_[j].open = false;
  }

  // Groups the open entities by each hash that `hashes` gives for them, the smallest group first.
  template <class Hashes>
  std::vector<Class> classes(Hashes hashes) const {
    std::map<Digest, Class> by_hash;
    for (const auto& [side, members] : {std::pair(&a_, &Class::a), std::pair(&b_, &Class::b)}) {
      for (std::size_t i = 0; i < side->size(); ++i) {
        for (const Digest hash : (*side)[i].open ? hashes((*side)[i]) : std::vector<Digest>{}) {
          (by_hash[hash].*members).push_back(i);
        }
      }
    }
    by_hash.erase(0);
    std::vector<Class> all;
    all.reserve(by_hash.size());
    for (auto& entry : by_hash) {
      all.push_back(std::move(entry.second));
    }
    std::ranges::stable_sort(all, {},
                             [](const Class& each) { return each.a.size() + each.b.size(); });
    return all;
  }

  // An entity whose key is on only one side was added or removed. Entities that share a key are
  // left for the later passes.
  std::size_t match_keys() {
    std::vector<std::size_t> paired;
    for (const Class& each :
         classes([](const Entity& entity) { return std::vector{entity.key}; })) {
      if (each.a.size() == 1 && each.b.size() == 1) {
        pair(each.a[0], each.b[0]);
        paired.push_back(each.a[0]);
      } else if (each.a.empty() || each.b.empty()) {
        for (const std::size_t i : each.a.empty() ? each.b : each.a) {
          (each.a.empty() ? b_ : a_)[i].open = false;
        }
      }
    }
    for (const std::size_t i : paired) {
      spread(i, &Entity::colour);
    }
    return paired.size();
  }

  void match_alike(Digest Entity::* likeness, bool only_unique) {
    for (std::size_t i = 0; i < a_.size(); ++i) {
      if (a_[i].partner != kUnpaired) {
        spread(i, likeness);
      }
    }
    for (const Class& each :
         classes([&](const Entity& entity) { return std::vector{entity.*likeness}; })) {
      if (only_unique && (each.a.size() != 1 || each.b.size() != 1)) {
        continue;
      }
      auto next = each.b.begin();
      for (const std::size_t i : each.a) {
        next = std::find_if(next, each.b.end(), [&](std::size_t j) { return b_[j].open; });
        if (a_[i].open && next != each.b.end()) {
          pair(i, *next);
          spread(i, likeness);
        }
      }
    }
  }

  // Identical entities are interchangeable only until one is matched. Its neighbours are then
  // matched with those of its partner, so that the relations stay the same.
  void spread(std::size_t from, Digest Entity::* likeness) {
    for (std::vector<std::size_t> waiting{from}; !waiting.empty();) {
      const Entity& mine = a_[waiting.back()];
      waiting.pop_back();
      std::unordered_map<Digest, std::vector<std::size_t>> theirs;
      for (const Edge& edge : b_[mine.partner].edges) {
        theirs[mix(edge.label, b_[edge.other].*likeness)].push_back(edge.other);
      }
      for (const Edge& edge : mine.edges) {
        std::vector<std::size_t>& choices = theirs[mix(edge.label, a_[edge.other].*likeness)];
        for (; a_[edge.other].open && !choices.empty(); choices.pop_back()) {
          if (b_[choices.back()].open) {
            pair(edge.other, choices.back());
            waiting.push_back(edge.other);
          }
        }
      }
    }
  }

  // If exactly one entity on each side has some component value, that is a vote to match the two.
  void match_rare_values() {
    std::map<std::pair<std::size_t, std::size_t>, std::size_t> votes;
    for (const Class& each : classes([](const Entity& entity) { return entity.values; })) {
      if (each.a.size() == 1 && each.b.size() == 1) {
        ++votes[{each.a[0], each.b[0]}];
      }
    }
    std::vector<std::pair<std::pair<std::size_t, std::size_t>, std::size_t>> ranked(votes.begin(),
                                                                                    votes.end());
    std::ranges::stable_sort(ranked, std::greater(), [](const auto& vote) { return vote.second; });
    for (const auto& [both, count] : ranked) {
      if (a_[both.first].open && b_[both.second].open) {
        pair(both.first, both.second);
      }
    }
  }

  Entities a_;
  Entities b_;
};

}  // namespace

EntityMatch match_entities(std::span<const Record> a, std::span<const Record> b,
                           std::string_view key_type) {
  // Fast path: if two saves come from the same run, the first entity is nearly always in both.
  if (a.empty() || std::ranges::find(b, a.front().entity, &Record::entity) != b.end()) {
    return {.same_run = true};
  }
  Entities first = entities_of(a, key_type);
  Entities second = entities_of(b, key_type);
  std::vector<EntityId> ids(first.size());
  std::ranges::transform(first, ids.begin(), &Entity::id);
  std::ranges::sort(ids);
  if (second.empty() || std::ranges::any_of(second, [&](const Entity& entity) {
        return std::ranges::binary_search(ids, entity.id);
      })) {
    return {.same_run = true};
  }
  return Matcher(std::move(first), std::move(second)).run();
}

}  // namespace save::wyrd
