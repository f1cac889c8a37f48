#include "formats/spirv/encoder.hpp"

#include <cstring>

#include "formats/spirv/flag_decorations.hpp"
#include "ir/diagnostics.hpp"
#include "ir/op_table.hpp"

namespace spvlower {
namespace {

uint32_t get_array_stride(const Node& node) {
  return is_type(node.op) ? static_cast<const Type&>(node).stride : 0;
}

}  // namespace

void write_words(Words& out, Op op, std::initializer_list<uint32_t> operands,
                 std::string_view text) {
  const size_t start = out.size();
  const auto text_word_count = static_cast<uint32_t>(text.size() / 4 + 1);
  write_words(out, op, operands);
  out[start] += text_word_count << 16;
  out.resize(out.size() + text_word_count);
  std::memcpy(out.end() - text_word_count, text.data(), text.size());
}

uint32_t Encoder::assign_id(const Node* node) {
  const bool is_local = node->block != nullptr || node->op == Op::Label || node->op == Op::Function;
  if (!is_local) used_globals_.push_back(node);
  if (node->annotations != nullptr || node->has(kPrecise | kRelaxed | kNonUniform) ||
      (!is_local && get_array_stride(*node) != 0)) {
    annotated_nodes_.push_back(node);
  }
  return ids_[node] = next_id_++;
}

SPVLOWER_INLINE size_t Encoder::begin_instruction(Words& out, Op op) {
  out.push_back(std::to_underlying(op));
  return out.size() - 1;
}

SPVLOWER_INLINE void Encoder::end_instruction(Words& out, size_t start, const Node& node) const {
  const size_t word_count = out.size() - start;
  if (word_count > 0xffff)
    cannot_lower(module_, node, concat("word count is ", word_count, "; the limit is 65535"));
  out[start] |= static_cast<uint32_t>(word_count << 16);
}

SPVLOWER_INLINE void Encoder::write_operands(Words& out, Operands operands) {
  for (const Node* operand : operands) {
    if (operand->op == Op::Literal) {
      out.push_back(static_cast<uint32_t>(operand->constant_value()));
    } else if (operand->op == Op::Text) {
      out.append(static_cast<const Text*>(operand)->words);
    } else {
      out.push_back(get_id(operand));
    }
  }
}

void Encoder::write_instruction(Words& out, const Node& node) {
  if (std::to_underlying(node.op) >= kGlslOpBase || node.has(kSpecOp))
    return write_wrapped_operation(out, node);
  const OpSyntax& syntax = get_syntax(node.op);
  const size_t start = begin_instruction(out, node.op);
  if (syntax.has_type) out.push_back(get_id(node.type));
  if (syntax.has_result) out.push_back(get_id(&node));
  node.op == Op::Phi ? write_phi_operands(out, node) : write_operands(out, node.operands());
  end_instruction(out, start, node);
}

// An operation whose opcode is an operand of OpSpecConstantOp or OpExtInst.
void Encoder::write_wrapped_operation(Words& out, const Node& node) {
  if (!get_syntax(node.op).in_grammar)
    cannot_lower(module_, node, "a pseudo-operation reached the writer", ErrorCode::kInternal);
  const size_t start = begin_instruction(out, node.has(kSpecOp) ? Op::SpecConstantOp : Op::ExtInst);
  out.append(std::array{get_id(node.type), get_id(&node)});
  if (!node.has(kSpecOp)) {
    if (glsl_import_id_ == 0) glsl_import_id_ = allocate_id();
    out.push_back(glsl_import_id_);
  }
  out.push_back(std::to_underlying(node.op) - (node.has(kSpecOp) ? 0 : kGlslOpBase));
  write_operands(out, node.operands());
  end_instruction(out, start, node);
}

void Encoder::write_phi_operands(Words& out, const Node& phi) {
  for (size_t slot = 0; slot < phi.operand_count; ++slot) {
    out.append(std::array{get_id(phi.operand(slot)), get_id(phi.block->predecessors[slot])});
  }
  for (Block* source : phi.block->unreachable_predecessors) {
    uint32_t& undef_id = undef_ids_[get_id(phi.type)];
    if (undef_id == 0) undef_id = allocate_id();
    out.append(std::array{undef_id, get_id(source)});
  }
}

void Encoder::change_location(Words& out, const Node& node) {
  const Location& location = module_.locations[node.location];
  if (location.file != nullptr && !location.from_debug_info) {
    write_words(out, Op::Line, {get_id(location.file), location.line, location.column});
    active_location_ = node.location;
  } else if (active_location_ != 0) {
    write_words(out, Op::NoLine, {});
    active_location_ = 0;
  }
}

void Encoder::write_function(Words& out, const Function& function) {
  const auto write_with_location = [&](const Node* node) {
    write_location(out, *node);
    write_instruction(out, *node);
  };
  write_with_location(&function);
  for (Value parameter : function.parameters) write_instruction(out, *parameter);
  for (const Block* block : function.blocks) {
    write_words(out, Op::Label, {get_id(block)});
    if (block == function.blocks[0]) std::ranges::for_each(function.variables, write_with_location);
    std::ranges::for_each(block->phis, write_with_location);
    std::ranges::for_each(block->body, write_with_location);
    write_location(out, *block->terminator);  // A merge must directly precede its branch.
    if (block->merge != nullptr) write_instruction(out, *block->merge);
    write_instruction(out, *block->terminator);
    active_location_ = 0;
  }
  write_words(out, Op::FunctionEnd, {});
}

void Encoder::write_scalar_constant(Words& out, const Node& node) {
  const Type& type = *node.type;
  const auto bits = type.is_signed
                        ? static_cast<uint64_t>(sign_extend(node.constant_value(), type.width))
                        : node.constant_value();
  const auto low = static_cast<uint32_t>(bits);
  if (type.is_bool()) {
    write_words(out, low != 0 ? Op::ConstantTrue : Op::ConstantFalse,
                {get_id(&type), get_id(&node)});
  } else if (type.width == 64) {
    write_words(out, Op::Constant,
                {get_id(&type), get_id(&node), low, static_cast<uint32_t>(bits >> 32)});
  } else {
    write_words(out, Op::Constant, {get_id(&type), get_id(&node), low});
  }
}

void Encoder::write_annotations(Words& names, Words& decorations, const Node& node) {
  for (const auto& [flag, decoration] : kFlagDecorations) {
    if (node.has(flag))
      write_words(decorations, Op::Decorate, {get_id(&node), std::to_underlying(decoration)});
  }
  if (const uint32_t stride = get_array_stride(node); stride != 0) {
    write_words(decorations, Op::Decorate,
                {get_id(&node), std::to_underlying(Decoration::ArrayStride), stride});
  }
  SmallVector<const Annotation*> annotations;
  for (const Annotation* annotation = node.annotations; annotation != nullptr;
       annotation = annotation->next)
    annotations.push_back(annotation);
  for (size_t index = annotations.size(); index-- > 0;) {
    const Annotation& annotation = *annotations[index];
    Words& out = annotation.is_name() ? names : decorations;
    const size_t start = begin_instruction(out, annotation.form);
    out.push_back(get_id(&node));
    if (annotation.member != kWhole) out.push_back(annotation.member);
    if (!annotation.is_name()) out.push_back(std::to_underlying(annotation.decoration));
    for (Value operand : annotation.operands) write_operands(out, {resolve_replacement(operand)});
    end_instruction(out, start, node);
  }
}

}  // namespace spvlower
