#include "fuzz/any_input.hpp"

#include <algorithm>
#include <format>

#include "fuzz/mutator.hpp"

namespace spvlower::test {

Request derive_request(std::span<const std::byte> input) {
  static const std::vector<spvlower_lowering> classes = single_classes();
  Words header = reinterpret<uint32_t>(input.first(std::min(input.size(), 4 * (kOptionsWord + 1))));
  header.resize(kOptionsWord + 1);
  Random random(header[kOptionsWord]);

  Request request;
  request.lower &= random.one_in(2) ? ~spvlower_set{0} : random.bits();
  const bool has_classes = random.one_in(2);
  for (const spvlower_lowering& lowering : classes) {
    request.lower |= has_classes && random.one_in(2) ? lowering.set : 0;
  }
  request.fp64 = random.pick({SPVLOWER_FP64_EXACT, SPVLOWER_FP64_EXACT, SPVLOWER_FP64_PAIR,
                              SPVLOWER_FP64_FAST, SPVLOWER_FP64_F32});
  request.fp16 = random.pick({SPVLOWER_FP16_EXACT, SPVLOWER_FP16_F32});
  request.flags = SPVLOWER_FLAG_IGNORE_UNKNOWN_SPECIALIZATION;
  request.flags |= random.one_in(4) ? 0 : SPVLOWER_FLAG_DEFAULT_SPECIALIZATION;
  request.flags |= random.one_in(2) ? SPVLOWER_FLAG_INEXACT : 0;
  request.flags |= random.one_in(8) ? SPVLOWER_FLAG_REPORT | SPVLOWER_FLAG_STATS : 0;
  request.flags |= random.one_in(16) ? SPVLOWER_FLAG_CHECK : 0;
  if (random.one_in(4)) {
    auto value = reinterpret<std::byte>(std::array{random.hard_integer(64)});
    value.resize(random.pick({1, 2, 4, 8}));
    request.specializations[random.below(4)] = value;
  }
  return request;
}

std::string find_contract_violation(const Outcome& outcome, const Request& request) {
  const bool expects_module =
      outcome.status == SPVLOWER_OK && (request.flags & SPVLOWER_FLAG_CHECK) == 0;
  const auto is_control = [](unsigned char character) { return character < ' '; };
  const char* violation = nullptr;
  if (outcome.status == SPVLOWER_INTERNAL_ERROR || outcome.status == SPVLOWER_OUT_OF_MEMORY) {
    violation = "the compiler failed";
  } else if (outcome.words.empty() == expects_module) {
    violation = "the status and the module disagree";
  } else if (outcome.message.empty() != (outcome.status == SPVLOWER_OK)) {
    violation = "the status and the message disagree";
  } else if (std::ranges::any_of(outcome.message, is_control)) {
    violation = "the message contains a control character";
  }
  return violation == nullptr ? ""
                              : std::format("{}: {} (--lower={}, fp64 {}, fp16 {}, flags {:#x})",
                                            violation, outcome.message, describe_set(request.lower),
                                            request.fp64, request.fp16, request.flags);
}

}  // namespace spvlower::test
