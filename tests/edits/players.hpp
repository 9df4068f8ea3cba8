// A small database of players, two of whom have a stuck quest.
#pragma once

#include "support/saves.hpp"
#include "support/scratch.hpp"

inline constexpr const char* kStuck = R"( --where 'get("q[id=1].s") == "stuck"' )";

inline void write_players(const Scratch& scratch) {
  scratch.sql("s.db", R"(CREATE TABLE saves(slot TEXT PRIMARY KEY, data TEXT);
      INSERT INTO saves VALUES ('a', '{"gold":9,"q":[{"id":1,"s":"stuck"}]}'),
        ('b', '{"gold":8,"q":[]}'), ('c', '{"gold":7,"q":[{"id":1,"s":"stuck"}]}'))");
}

inline std::string players_in(const Scratch& scratch, const std::string& database = "s.db") {
  return scratch.sql(database, "SELECT slot, data FROM saves ORDER BY slot");
}
