// Turns the children of an element that share a name into a list, while its tree is being built.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "formats/syntax/xml/xml_tree.hpp"

namespace save {

/// It keeps its buffers from one element to the next.
class XmlGrouper {
 public:
  struct Grouped {
    bool has_lists;
    std::string order;  ///< The text of "#order", or empty if the members show the order.
  };

  XmlGrouper(Tree& tree, const XmlOrderRules* rules) : tree_(tree), rules_(rules) {}

  /// Rearranges the nodes from `first` on, which are the content of the element `name`. Its text
  /// is dropped unless it `is_mixed`.
  Grouped group(std::string_view name, NodeId first, bool is_mixed, bool is_root);

 private:
  struct Group {
    std::string_view name;
    std::size_t size;
  };

  std::size_t group_named(std::string_view name);
  std::string order_of(std::string_view name, bool is_mixed, bool is_root) const;
  void rearrange(NodeId first, bool drops_some);

  Tree& tree_;
  const XmlOrderRules* rules_;
  std::vector<Value> children_;
  std::vector<std::size_t> group_of_;  // For each child.
  std::vector<Group> groups_;
  std::unordered_map<std::string_view, std::size_t>
      by_name_;  // Holds only the groups beyond those that are searched linearly.
};

}  // namespace save
