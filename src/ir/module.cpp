#include "ir/module.hpp"

#include <bit>
#include <functional>

#include "support/error.hpp"

namespace spvlower {
namespace {

uint64_t compute_hash(Op op, const Type* type, Operands operands, uint64_t bits) {
  uint64_t hash =
      mix_hash(uint64_t{std::to_underlying(op)} << 32 | type->index, bits * 0xff51afd7ed558ccd);
  for (Value operand : operands) hash = mix_hash(hash, operand->index);
  return hash;
}

bool has_operands(const Node& node, Operands operands) {
  return std::equal(operands.begin(), operands.end(), node.operands().begin(),
                    node.operands().end());
}

void set_known_value(Node& node, uint64_t bits) {
  node.flags |= kKnown | kSplat;
  node.possible_ones = bits;
  if (node.type->is_int()) {
    const int64_t value = sign_extend(bits, node.type->width);
    const int leading = std::countl_zero(static_cast<uint64_t>(value < 0 ? ~value : value));
    node.sign_copies = static_cast<uint8_t>(leading - (64 - node.type->width) - 1);
  }
}

}  // namespace

Module::Module(size_t input_words)
    : arena_(24 * input_words), steps_left_(step_limit(input_words)) {
  none_ = new (arena_.take(sizeof(Type))) Type;
  interned_.reserve(input_words / 32);
  none_->type = none_;
  none_->index = node_count_++;
}

void Module::reject_growth() {
  fail(ErrorCode::kCannotLower,
       "lowering it would take more instructions than the limit for an input of this size");
}

void Module::require(Capability capability) {
  if (!has(capability)) capabilities.push_back(capability);
}

void Module::require_extension(std::string_view name) {
  if (std::find(extensions.begin(), extensions.end(), name) == extensions.end()) {
    extensions.push_back(name);
  }
}

bool Module::has_float_mode(ExecutionMode mode, uint32_t width) const {
  return std::any_of(execution_modes.begin(), execution_modes.end(), [&](Value one) {
    return one->literal(1) == std::to_underlying(mode) && one->literal(2) == width;
  });
}

void Module::follow_replacements() {
  for (Value& global : globals) global = resolve_replacement(global);
  for (const auto* list : {&globals, &entry_points, &execution_modes}) {
    for (Value node : *list) {
      for (Value& operand : node->operands()) operand = resolve_replacement(operand);
    }
  }
}

Block* Module::make_block(Function& function) {
  auto* block = allocate<Block>(Op::Label, none_, 0, std::ref(arena_));
  block->function = &function;
  return block;
}

Function* Module::make_function(Type* signature, uint32_t control) {
  const std::array<Value, 2> operands{literal(control), signature};
  return functions.emplace_back(fill(allocate<Function>(Op::Function, signature->operand_type(0),
                                                        operands.size(), std::ref(arena_)),
                                     operands));
}

std::span<Value> Module::copy(Operands operands) {
  if (operands.empty()) return {};
  auto* data = static_cast<Value*>(arena_.take(operands.size_bytes()));
  std::copy(operands.begin(), operands.end(), data);
  return {data, operands.size()};
}

void Module::set_operands(Node& node, Operands operands) {
  node.operand_data = copy(operands).data();
  node.operand_count = static_cast<uint32_t>(operands.size());
}

Value Module::find_literal(uint32_t value) {
  if (value >= small_literals_.size()) return intern(Op::Literal, none_, {}, value);
  Value node = small_literals_[value] = make(Op::Literal, none_, {});
  node->possible_ones = value;
  return node;
}

Value Module::text(std::span<const uint32_t> words) {
  auto* node = allocate<Text>(Op::Text, none_, 0);
  node->words = words;
  return node;
}

Value Module::text(std::string_view characters) {
  const size_t count = characters.size() / 4 + 1;
  auto* words = static_cast<uint32_t*>(arena_.take(4 * count));
  words[count - 1] = 0;
  std::copy(characters.begin(), characters.end(), reinterpret_cast<char*>(words));
  return text({words, count});
}

Annotation* Module::make_annotation(Annotation annotation, Annotation* next) {
  annotation.next = next;
  return new (arena_.take(sizeof(Annotation))) Annotation(annotation);
}

void Module::decorate(Node& node, Decoration decoration, std::initializer_list<uint32_t> literals,
                      uint32_t member) {
  Values operands;
  for (const uint32_t value : literals) operands.push_back(literal(value));
  const Op form = member == kWhole ? Op::Decorate : Op::MemberDecorate;
  add_annotation(node, {form, member, decoration, copy(operands), nullptr});
}

void Module::set_name(Node& node, std::string_view name) {
  add_annotation(node, {Op::Name, kWhole, {}, copy({text(name)}), nullptr});
}

void Module::copy_annotations(const Node& from, Node& to,
                              FunctionRef<bool(const Annotation&)> keep) {
  SmallVector<const Annotation*> kept;
  for (const Annotation* annotation = from.annotations; annotation != nullptr;
       annotation = annotation->next) {
    if (keep(*annotation)) kept.push_back(annotation);
  }
  for (size_t index = kept.size(); index-- > 0;) add_annotation(to, *kept[index]);
}

Type* Module::type(Op op, Operands operands, uint32_t stride) {
  Value& slot = interned_.slot(compute_hash(op, none_, operands, stride), [&](const Node& other) {
    return other.op == op && static_cast<const Type&>(other).stride == stride &&
           has_operands(other, operands);
  });
  if (slot == nullptr) slot = unique_type(op, operands, stride);
  return static_cast<Type*>(slot);
}

Type* Module::unique_type(Op op, Operands operands, uint32_t stride) {
  auto* type = fill(allocate<Type>(op, none_, operands.size()), operands);
  type->stride = stride;
  describe_type(*type);
  max_type_depth_ = std::max<uint32_t>(max_type_depth_, type->depth);
  created_type_flags |= type->type_flags;
  return type;
}

Type* Module::find_number_type(Scalar scalar, uint32_t width, uint32_t component_count,
                               bool is_signed) {
  if (component_count > 1)
    return type(Op::TypeVector,
                {number_type(scalar, width, 1, is_signed), literal(component_count)});
  if (scalar == Scalar::kInt)
    return type(Op::TypeInt, {literal(width), literal(static_cast<uint32_t>(is_signed))});
  return scalar == Scalar::kBool ? type(Op::TypeBool, {}) : type(Op::TypeFloat, {literal(width)});
}

Type* Module::array_type(Type* element, uint32_t length, uint32_t stride) {
  return type(Op::TypeArray, {element, u32(length)}, stride);
}

Type* Module::make_block_type(Type* member, Decoration kind) {
  Type* block = unique_type(Op::TypeStruct, {member});
  decorate(*block, kind);
  decorate(*block, Decoration::Offset, {0}, 0);
  return block;
}

Type* Module::pointer_type(StorageClass storage, Type* pointee, uint32_t stride) {
  return type(Op::TypePointer, {literal(std::to_underlying(storage)), pointee}, stride);
}

Value Module::intern(Op op, Type* type, Operands operands, uint64_t bits) {
  const bool is_number = op == Op::Constant || op == Op::Literal;
  Value& slot = interned_.slot(compute_hash(op, type, operands, bits), [&](const Node& other) {
    return other.op == op && other.type == type && (!is_number || other.possible_ones == bits) &&
           has_operands(other, operands);
  });
  if (slot == nullptr) {
    slot = make(op, type, operands);
    if (op == Op::Literal) slot->possible_ones = bits;
    if (op == Op::Constant) set_known_value(*slot, bits);
  }
  return slot;
}

Value Module::constant(Type* type, uint64_t bits) {
  if (type->is_scalar()) {
    bits &= type->mask();
    Value& recent = recent_constants_[(bits ^ bits >> 15 ^ type->index) % recent_constants_.size()];
    if (recent == nullptr || recent->possible_ones != bits || recent->type != type)
      recent = intern(Op::Constant, type, {}, bits);
    return recent;
  }
  return constant_composite(type, Values(type->component_count, constant(type->element, bits)));
}

Value Module::float_constant(Type* type, double value) {
  return constant(type, float_bits(type->width, value));
}

Value Module::constant_composite(Type* type, Operands elements) {
  Value node = intern(Op::ConstantComposite, type, elements, 0);
  const auto all = [&](auto test) { return std::all_of(elements.begin(), elements.end(), test); };
  if (node->has(kKnown) || (type->type_flags & kHasOpaque) != 0 ||
      !all([](Value element) { return element->has(kKnown); })) {
    return node;
  }
  node->flags |= kKnown;
  if (!type->is_vector()) return node;
  if (all([&](Value element) { return element->possible_ones == elements[0]->possible_ones; })) {
    set_known_value(*node, elements[0]->possible_ones);
  } else {
    node->possible_ones = 0;
    for (Value element : elements) node->possible_ones |= element->possible_ones;
  }
  return node;
}

Value Module::null(Type* type) {
  return type->component_count > 0 ? constant(type, 0) : intern(Op::ConstantNull, type, {}, 0);
}

Value Module::spec_op(Op op, Type* type, Operands operands) {
  Value node = intern(op, type, operands, 0);
  node->flags |= kSpecOp;
  return node;
}

double float_value(uint32_t width, uint64_t bits) {
  if (width == 16) return half_to_double(static_cast<uint16_t>(bits));
  if (width == 32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return std::bit_cast<double>(bits);
}

uint64_t float_bits(uint32_t width, double value) {
  if (width == 16) return double_to_half(value);
  if (width == 32) return std::bit_cast<uint32_t>(static_cast<float>(value));
  return std::bit_cast<uint64_t>(value);
}

}  // namespace spvlower
