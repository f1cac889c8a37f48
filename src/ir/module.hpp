#pragma once

#include <algorithm>
#include <array>
#include <new>
#include <string_view>
#include <vector>

#include "ir/function.hpp"
#include "ir/limits.hpp"
#include "support/arena.hpp"
#include "support/function_ref.hpp"
#include "support/intern_table.hpp"

namespace spvlower {

struct Location {
  Value file = nullptr;  // An OpString.
  uint32_t line = 0;
  uint32_t column = 0;
  bool from_debug_info = false;  // Known from a DebugLine, which stays an instruction of its own.
};

// Owns every node. Types and constants are not listed anywhere: those still in use get written.
class Module {
 public:
  // `input_words` sizes the arena and bounds how far the module may grow.
  explicit Module(size_t input_words = 0);

  uint32_t version = spirv_version(1, 0);
  uint32_t generator = 0;
  std::vector<Capability> capabilities;
  std::vector<std::string_view> extensions;
  Value memory_model = nullptr;
  std::vector<Value> entry_points;
  std::vector<Value> execution_modes;
  std::vector<Value> sources;  // OpSource*, and OpModuleProcessed.
  // Variables, specialization constants and debug information, each after those that it uses.
  std::vector<Value> globals;
  std::vector<Function*> functions;
  std::vector<Type*>
      specializable_types;  // Those that may depend on a specialization constant, in order.
  std::vector<Location> locations{Location{}};

  // The union of the flags of every type created so far.
  TypeFlags created_type_flags = 0;
  // Narrow types that the module may only load, store and convert.
  TypeFlags storage_only = 0;
  // Some variable or member is decorated Volatile, so no load may be removed or value-numbered.
  bool has_volatile = false;

  bool has(Capability capability) const {
    return std::find(capabilities.begin(), capabilities.end(), capability) != capabilities.end();
  }
  void require(Capability capability);
  void require_extension(std::string_view name);
  // Whether any entry point has this float-control mode for this width.
  bool has_float_mode(ExecutionMode mode, uint32_t width) const;
  // Makes the module's own lists follow the replacements of their nodes.
  void follow_replacements();

  uint32_t node_count() const { return node_count_; }
  uint32_t max_type_depth() const { return max_type_depth_; }

  // Counts work that can grow faster than the input, and rejects the module once there is too much.
  // Making a node costs kStepsPerNode.
  void spend(uint64_t steps) {
    if (steps > steps_left_) reject_growth();
    steps_left_ -= steps;
  }

  // Nodes.
  Value make(Op op, Type* type, Operands operands) {
    return fill(make_unfilled(op, type, operands.size()), operands);
  }
  // The caller sets each operand.
  SPVLOWER_INLINE Value make_unfilled(Op op, Type* type, size_t operand_count) {
    Node* node = allocate<Node>(op, type, operand_count);
    node->possible_ones = type->mask();
    return node;
  }
  Block* make_block(Function& function);
  Function* make_function(Type* signature, uint32_t control = 0);
  std::span<Value> copy(Operands operands);
  void set_operands(Node& node, Operands operands);
  Value literal(uint32_t value) {
    const bool is_known = value < small_literals_.size() && small_literals_[value] != nullptr;
    return is_known ? small_literals_[value] : find_literal(value);
  }
  Value text(std::span<const uint32_t> words);
  Value text(std::string_view characters);

  // Annotations.
  Annotation* make_annotation(Annotation annotation, Annotation* next);
  void add_annotation(Node& node, const Annotation& annotation) {
    node.annotations = make_annotation(annotation, node.annotations);
  }
  void decorate(Node& node, Decoration decoration, std::initializer_list<uint32_t> literals = {},
                uint32_t member = kWhole);
  void set_name(Node& node, std::string_view name);
  void copy_annotations(const Node& from, Node& to, FunctionRef<bool(const Annotation&)> keep);

  // Types.
  Type* none() const { return none_; }
  Type* type(Op op, Operands operands, uint32_t stride = 0);
  Type* unique_type(Op op, Operands operands, uint32_t stride = 0);
  // A new Block or BufferBlock struct with one member, at offset 0.
  Type* make_block_type(Type* member, Decoration kind = Decoration::Block);
  // The runtime array of 32-bit words.
  Type* word_array_type() { return type(Op::TypeRuntimeArray, {uint_type()}, 4); }
  SPVLOWER_INLINE Type* number_type(Scalar scalar, uint32_t width, uint32_t component_count = 1,
                                    bool is_signed = false) {
    const uint32_t size = width / 16 - width / 64;
    Type*& known =
        number_types_[((std::to_underlying(scalar) * 4 + size) * 4 + component_count - 1) * 2 +
                      static_cast<uint32_t>(is_signed)];
    return known != nullptr ? known
                            : known = find_number_type(scalar, width, component_count, is_signed);
  }
  Type* bool_type(uint32_t component_count = 1) {
    return number_type(Scalar::kBool, 1, component_count);
  }
  Type* uint_type(uint32_t width = 32, uint32_t component_count = 1) {
    return number_type(Scalar::kInt, width, component_count);
  }
  Type* float_type(uint32_t width = 32, uint32_t component_count = 1) {
    return number_type(Scalar::kFloat, width, component_count);
  }
  Type* with_component_count(const Type* type, uint32_t component_count) {
    return number_type(type->scalar, type->width, component_count, type->is_signed);
  }
  Type* with_width(const Type* type, uint32_t width) {
    return number_type(type->scalar, width, type->component_count, type->is_signed);
  }
  Type* array_type(Type* element, uint32_t length, uint32_t stride = 0);
  Type* pointer_type(StorageClass storage, Type* pointee, uint32_t stride = 0);
  // A struct with no decorations, which unlike other structs is interned.
  Type* tuple_type(Operands members) { return type(Op::TypeStruct, members); }

  // Constants. A vector type gets `bits` in every component.
  Value constant(Type* type, uint64_t bits);
  Value u32(uint32_t value) { return constant(uint_type(), value); }
  Value float_constant(Type* type, double value);
  Value constant_composite(Type* type, Operands elements);
  Value null(Type* type);
  Value undef(Type* type) { return intern(Op::Undef, type, {}, 0); }
  Value spec_op(Op op, Type* type, Operands operands);

 private:
  template <class T, class... Args>
  SPVLOWER_INLINE T* allocate(Op op, Type* type, size_t operand_count, Args... args) {
    spend(kStepsPerNode + operand_count);
    T* node = new (arena_.take(sizeof(T) + operand_count * sizeof(Value))) T(args...);
    node->op = op;
    node->type = type;
    node->index = node_count_++;
    node->operand_data = reinterpret_cast<Value*>(node + 1);
    node->operand_count = static_cast<uint32_t>(operand_count);
    return node;
  }
  template <class T>
  static T* fill(T* node, Operands operands) {
    for (size_t index = 0; index < operands.size(); ++index)
      node->operand_data[index] = operands[index];
    return node;
  }
  SPVLOWER_OUT_OF_LINE Value find_literal(uint32_t value);
  SPVLOWER_OUT_OF_LINE Type* find_number_type(Scalar scalar, uint32_t width,
                                              uint32_t component_count, bool is_signed);
  [[noreturn]] static void reject_growth();
  Value intern(Op op, Type* type, Operands operands, uint64_t bits);

  Arena arena_;
  uint32_t node_count_ = 0;
  uint32_t max_type_depth_ = 0;
  uint64_t steps_left_;
  Type* none_ = nullptr;
  InternTable<Node> interned_;
  std::array<Value, 64> small_literals_{};
  std::array<Value, 128> recent_constants_{};  // A cache for emulation's constants.
  std::array<Type*, 128> number_types_{};
};

// The value of a float constant's bits, and the reverse, which rounds to nearest even.
double float_value(uint32_t width, uint64_t bits);
uint64_t float_bits(uint32_t width, double value);

}  // namespace spvlower
