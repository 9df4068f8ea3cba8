#include "cli.hpp"

int main(int argc, char** argv) {
  return savetool::run(argc, argv);
}
