// The libFuzzer target: any bytes must give a module or a rejection with a message.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "fuzz/any_input.hpp"
#include "fuzz/mutator.hpp"

extern "C" size_t LLVMFuzzerMutate(uint8_t* data, size_t size, size_t max_size);

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace spvlower::test;
  const auto input = std::as_bytes(std::span(data, size));
  const Request request = derive_request(input);
  if (const std::string violation = find_contract_violation(try_lower(input, request), request);
      !violation.empty()) {
    std::fprintf(stderr, "%s\n", violation.c_str());
    std::abort();
  }
  return 0;
}

extern "C" size_t LLVMFuzzerCustomMutator(uint8_t* data, size_t size, size_t max_size,
                                          unsigned seed) {
  using namespace spvlower::test;
  Random random(seed);
  if (random.one_in(8)) {
    return LLVMFuzzerMutate(data, size, max_size);
  }
  const auto bytes =
      reinterpret<uint8_t>(mutate(reinterpret<uint32_t>(std::span(data, size)), random));
  const size_t copied_size = std::min(bytes.size(), max_size);
  std::copy_n(bytes.begin(), copied_size, data);
  return copied_size;
}
