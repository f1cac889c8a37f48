#pragma once

#include <array>
#include <bit>
#include <tuple>
#include <type_traits>
#include <utility>

#include "emulate/values.hpp"
#include "rewrite/helper_function.hpp"

// Helper functions and branches over records: structs that hold nothing but emitted words.
namespace spvlower::f64 {

template <class Record>
using WordsOf = std::array<Emitted, sizeof(Record) / sizeof(Emitted)>;

template <class Record>
Values get_values(const Record& record) {
  Values values;
  for (const Emitted& word : std::bit_cast<WordsOf<Record>>(record)) values.push_back(word.value);
  return values;
}

template <class Record>
Record get_record(Builder& builder, Operands values) {
  WordsOf<Record> words{};
  for (size_t index = 0; index < words.size(); ++index) words[index] = {&builder, values[index]};
  return std::bit_cast<Record>(words);
}

// `fast_path()` if the condition is true, else `slow_path()`. Every invocation computes the first,
// so the branch has one arm: SwiftShader's compile time doubles with each two-armed one in a loop.
template <class FastPath, class SlowPath>
auto select_path(Bool is_fast_path, const FastPath& fast_path, const SlowPath& slow_path) {
  if (is_fast_path.value->equals(0)) return slow_path();
  Builder& builder = *is_fast_path.builder;
  Values fast_results = get_values(fast_path());
  const bool was_rare = std::exchange(builder.is_rare, true);
  const Values results = if_(
      builder, is_fast_path.value, [&] { return fast_results; },
      [&] { return get_values(slow_path()); });
  builder.is_rare = was_rare;
  return get_record<decltype(fast_path())>(builder, results);
}

enum class Sharing : uint8_t {
  kOneCopy,
  kSlowPath,     // One copy, which only slow paths call.
  kSpecialized,  // Constant and repeated words are built into a copy of the helper function.
};

// Calls a helper function from words to `count` words; a count of zero stands for one boolean.
Values call_on_words(Builder& builder, const HelperKind& kind, Sharing sharing, uint32_t count,
                     Operands words, FunctionRef<Values(Builder&, Operands)> body);

// `body(arguments...)`, as a helper function.
template <Sharing How = Sharing::kOneCopy, class Result, class... Arguments>
Result call(const HelperKind& kind, Result (*body)(Arguments...), Arguments... arguments) {
  Builder& builder = *std::array{std::bit_cast<WordsOf<Arguments>>(arguments)[0]...}[0].builder;
  Values words;
  (words.append(get_values(arguments)), ...);
  const uint32_t count = std::is_same_v<Result, Bool> ? 0 : sizeof(Result) / sizeof(Emitted);
  const Values results =
      call_on_words(builder, kind, How, count, words, [&](Builder& inner, Operands remaining) {
        const auto take_record = [&]<class Record>(const Record&) {
          const auto record = get_record<Record>(inner, remaining);
          remaining = remaining.subspan(sizeof(Record) / sizeof(Emitted));
          return record;
        };
        return get_values(std::apply(body, std::tuple{take_record(arguments)...}));
      });
  return get_record<Result>(builder, results);
}

}  // namespace spvlower::f64
