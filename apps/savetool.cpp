#include "cli.hpp"

int main(int argc, char** argv) {
  return savetool::run({argv + 1, argv + argc});
}
