// The table savetool_parts: what belongs to a slot and has no column in the game's own table.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "backends/sqlite_connection.hpp"
#include "save/bundle.hpp"

namespace save::sqlite {

/// A view of the rows of one store. Only put() creates the table.
class Parts {
 public:
  Parts(Connection& connection, std::string_view store) : connection_(connection), store_(store) {}

  /// The parts whose name starts with `prefix`, named by what follows it.
  Result<Bundle> get(std::string_view slot, std::string_view prefix);
  /// One part of every slot, by slot.
  Result<std::map<std::string, std::string>> of_all_slots(std::string_view part);
  Result<void> put(std::string_view slot, std::string_view part, std::string_view bytes);
  Result<void> drop(std::string_view slot, std::string_view prefix);

 private:
  Result<void> run(const std::string& sql, const std::vector<Parameter>& parameters,
                   const std::function<void(const Row&)>& each_row = {});

  Connection& connection_;
  std::string_view store_;
};

}  // namespace save::sqlite
