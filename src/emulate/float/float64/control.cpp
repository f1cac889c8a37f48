#include "emulate/float/float64/control.hpp"

namespace spvlower::f64 {
namespace {

// Beyond this count, a table of coefficients would grow the module more than it saves.
constexpr uint32_t kMaxSpecializedCopies = 32;
constexpr HelperKind kSpecializedCopyCounter{"f64_specialized"};
// Distinguishes a parameter index from a 32-bit constant in a HelperKey.
constexpr uint64_t kParameterTag = uint64_t{1} << 32;

// Where a specialized helper function gets a word: a constant, or else one of its parameters.
struct Source {
  Value constant;
  size_t parameter;
};

struct Specialization {
  HelperKey key;
  SmallVector<Source> sources;
  Values arguments;
};

Specialization specialize(const HelperKind& kind, Operands words) {
  Specialization copy{kind, {}, {}};
  for (Value word : words) {
    if (word->has(kSplat)) {
      copy.sources.push_back({word, 0});
      copy.key.variant.push_back(word->constant_value());
      continue;
    }
    const auto index =
        static_cast<size_t>(std::ranges::find(copy.arguments, word) - copy.arguments.begin());
    if (index == copy.arguments.size()) copy.arguments.push_back(word);
    copy.sources.push_back({nullptr, index});
    copy.key.variant.push_back(kParameterTag | index);
  }
  return copy;
}

bool reserve_specialized_copy(Builder& builder, const HelperKey& key) {
  return find_helper(builder, key) != nullptr ||
         count_helper_use(builder, kSpecializedCopyCounter) < kMaxSpecializedCopies;
}

}  // namespace

Values call_on_words(Builder& builder, const HelperKind& kind, Sharing sharing, uint32_t count,
                     Operands words, FunctionRef<Values(Builder&, Operands)> body) {
  Type* type = count == 0 ? builder.module().bool_type() : builder.module().uint_type(32, count);
  const auto generic = [&](Builder& inner, Operands all) {
    inner.is_rare = sharing == Sharing::kSlowPath;
    return inner.construct(type, body(inner, all));
  };
  const Specialization copy =
      sharing == Sharing::kSpecialized ? specialize(kind, words) : Specialization{kind, {}, {}};
  const auto specialized = [&](Builder& inner, Operands parameters) {
    Values all;
    for (const auto& [constant, index] : copy.sources)
      all.push_back(constant != nullptr ? constant : parameters[index]);
    return generic(inner, all);
  };
  const bool is_profitable = !copy.arguments.empty() && copy.arguments.size() < words.size();
  Value result = is_profitable && reserve_specialized_copy(builder, copy.key)
                     ? call_helper(builder, copy.key, type, copy.arguments, specialized)
                     : call_helper(builder, kind, type, words, generic);
  Values results;
  for (uint32_t component = 0; component < type->component_count; ++component)
    results.push_back(builder.get_component(result, component));
  return results;
}

}  // namespace spvlower::f64
