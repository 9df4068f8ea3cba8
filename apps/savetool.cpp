#include "cli/run.hpp"

int main(int argc, char** argv) {
  return savetool::run(argc, argv);
}
