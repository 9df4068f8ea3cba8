// Lets the XML reader skip repeated elements whose bytes also occur in a document that was already
// read, called the lender. They are known to be well formed, and their nodes are borrowed from the
// lender's tree.
//
// While the tree is built, each skipped stretch is one empty stand-in element with the flag
// kBorrows. At the end, each stand-in is replaced by as many node ids as its stretch needs.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "tree/value/loan_search.hpp"

namespace save {

class XmlLoans {
 public:
  /// A run of two or more skipped elements. There is a stand-in for the first and one for the
  /// others, so that they become a list.
  struct Stretch {
    std::string_view first;
    std::string_view others;
  };

  /// `tree` is still empty. It starts with the lender's decoded texts.
  XmlLoans(Tree& tree, std::shared_ptr<const Tree> lender);

  /// Call it before each start tag but the root's, with the text from there on and the tag's name.
  std::optional<Stretch> find(std::string_view rest, std::string_view name);
  void open() { open_.push_back({next_twin_}); }
  void close() { open_.pop_back(); }
  /// Replaces the stand-ins. Returns false if the skipped elements would be read differently here
  /// than in the lender.
  bool finish();

 private:
  struct Element {
    Value twin;  // The lender's element that is most likely to be similar, or nothing.
    std::string_view last_name{};
    Value last_member{};  // The twin's member of that name.
    LoanSearch search{};
  };

  std::optional<Stretch> find_in_list(LoanSearch& search, std::string_view rest);
  std::string_view lend(Value first, Value last, std::uint32_t shift);

  Tree& tree_;
  const Tree& lender_;
  std::vector<Element> open_;
  Value next_twin_;
  NodeId lent_until_ = 0;  // No node is lent twice, since its decoded text records its one place.
  std::map<std::uint32_t, Loan> loans_;  // By the offset of the stand-in.
};

}  // namespace save
