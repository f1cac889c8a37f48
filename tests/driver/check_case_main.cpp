// Checks the named test shaders with every subset of their features.
#include <iostream>
#include <span>

#include "driver/harness/differential.hpp"

int main(int argc, char** argv) {
  if (argc < 2) {
    std::cerr << "usage: check_case SHADER...\n";
    return 2;
  }
  int failed = 0;
  for (const char* path : std::span(argv + 1, argv + argc)) {
    failed += spvlower::test::report_case(path) ? 0 : 1;
  }
  std::cout << argc - 1 - failed << " passed, " << failed << " failed\n";
  return failed == 0 ? 0 : 1;
}
