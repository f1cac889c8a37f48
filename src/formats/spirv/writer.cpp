#include "formats/spirv/writer.hpp"

#include <ranges>
#include <utility>

#include "formats/spirv/global_placement.hpp"
#include "ir/limits.hpp"
#include "support/error.hpp"

namespace spvlower {
namespace {

// The IR interns a null scalar or vector as zero, but the initializer of a Workgroup variable must
// be an OpConstantNull.
bool needs_null_initializer(const Node& node) {
  return is_variable(node.op) && node.literal(0) == std::to_underlying(StorageClass::Workgroup) &&
         node.operands().back()->has(kKnown);
}

// Visits the operands of all annotations. Passes do not update those when they replace a node.
template <class Visit>
void for_each_annotation_operand(const Node& node, Visit visit) {
  for (const Annotation* annotation = node.annotations; annotation != nullptr;
       annotation = annotation->next) {
    for (Value operand : annotation->operands) visit(resolve_replacement(operand));
  }
}

// Functions are encoded first, which finds the globals that they use. The sections are then
// concatenated in the order of SPIR-V's logical layout.
class Writer : Encoder {
 public:
  explicit Writer(const Module& module) : Encoder(module), states_(module.node_count()) {}

  void write_module(Words& out) {
    out.reserve(5 * size_t{module_.node_count()});  // Untouched pages cost nothing.
    write_code(out);

    Words modes;
    for (Value entry_point : module_.entry_points) write_instruction(modes, *entry_point);
    for (Value mode : module_.execution_modes) write_instruction(modes, *mode);
    Words sources;
    Words processes;
    for (Value source : module_.sources) {
      write_instruction(source->op == Op::ModuleProcessed ? processes : sources, *source);
    }
    for (Value global : module_.globals) {
      const bool is_expression = global->has(kSpecOp) || global->op == Op::SpecConstantComposite;
      if ((!is_expression || global->has(kNoSimplify)) &&
          states_[global->index] != State::kTrailing)
        get_id(global);
    }
    find_transitive_globals();
    write_declarations();
    Words names;
    Words decorations;
    for (const Node* node : annotated_nodes_) write_annotations(names, decorations, *node);
    if (get_id_bound() > kMaxIdBound) {
      fail(ErrorCode::kCannotLower, "the id bound of the output is ", get_id_bound(),
           "; the limit is ", kMaxIdBound);
    }

    Words header;
    write_header(header);
    const auto sections = {&header, &modes,     &strings_,    &sources,
                           &names,  &processes, &decorations, &declarations_};
    size_t word_count = 0;
    for (const Words* section : sections) word_count += section->size();
    uint32_t* next = out.open_front(word_count);
    for (const Words* section : sections) next = std::ranges::copy(*section, next).out;
  }

 private:
  enum class State : uint8_t { kUnvisited, kVisiting, kWritten, kTrailing };

  struct StackEntry {
    const Node* node;
    bool are_operands_written;
  };

  void write_code(Words& out) {
    const std::vector<TrailingGlobal> trailing = find_trailing_globals(module_);
    auto next = trailing.begin();
    for (size_t function_count = 0;; ++function_count) {
      for (; next != trailing.end() && next->preceding_function_count == function_count; ++next) {
        states_[next->instruction->index] = State::kTrailing;
        write_instruction(out, *next->instruction);
      }
      if (function_count == module_.functions.size()) return;
      write_function(out, *module_.functions[function_count]);
    }
  }

  void find_transitive_globals() {
    const auto mark_used = [&](const Node* operand) {
      if (operand->op != Op::Literal && operand->op != Op::Text) get_id(operand);
    };
    for (size_t global_index = 0, annotated_index = 0;;) {
      if (global_index < used_globals_.size()) {
        const Node* node = used_globals_[global_index++];
        if (node->type != module_.none()) get_id(node->type);
        if (Value file = module_.locations[node->location].file) get_id(file);
        const size_t count = node->operand_count - (needs_null_initializer(*node) ? 1 : 0);
        std::ranges::for_each(node->operands().first(count), mark_used);
      } else if (annotated_index < annotated_nodes_.size()) {
        for_each_annotation_operand(*annotated_nodes_[annotated_index++], mark_used);
      } else {
        return;
      }
    }
  }

  // A counting sort by creation order.
  void sort_used_globals() {
    SmallVector<const Node*, 1> by_index(module_.node_count(), nullptr);
    for (const Node* node : used_globals_) by_index[node->index] = node;
    by_index.erase_if([](const Node* node) { return node == nullptr; });
    used_globals_.assign(by_index);
  }

  // Types come first, because only a type may use a forward pointer before its definition. The
  // operands of execution modes precede them, because cooperative matrix types need LocalSizeId.
  void write_declarations() {
    sort_used_globals();
    for (Value mode : module_.execution_modes) {
      for (Value operand : mode->operands()) write_in_postorder(operand);
    }
    for (const Node* node : used_globals_) {
      if (is_type(node->op)) write_in_postorder(node);
    }
    for (size_t index = 0; index < forward_pointers_.size(); ++index) {
      write_in_postorder(forward_pointers_[index]->operand(1));
      write_declaration(*forward_pointers_[index]);
    }
    for (const Node* node : used_globals_) write_in_postorder(node);
    write_location(declarations_, *module_.none());
    for (const auto& [type_id, id] : undef_ids_)
      write_words(declarations_, Op::Undef, {type_id, id});
  }

  // Required if the pointer was created before its pointee. Without a forward declaration,
  // spirv-val also rejects casts of a pointer to storage-only types as arithmetic on those types.
  bool needs_forward_declaration(const Node& node) const {
    if (node.op != Op::TypePointer) return false;
    const auto& pointer = static_cast<const Type&>(node);
    return pointer.element->index > pointer.index ||
           (pointer.is_address() && pointer.element->is_struct() &&
            (pointer.reachable_type_flags & module_.storage_only) != 0);
  }

  // Writes `root` after its type, its operands and the operands of its decorations. The stack is
  // explicit, because specialization-constant expressions have no depth limit.
  void write_in_postorder(const Node* root) {
    const auto push_node = [&](const Node* node) {
      if (has_id(node) && states_[node->index] == State::kUnvisited && node->op != Op::Function)
        stack_.push_back({node, false});
    };
    push_node(root);
    while (!stack_.empty()) {
      const auto [node, are_operands_written] = stack_.back();
      stack_.pop_back();
      if (are_operands_written) write_declaration(*node);
      if (states_[node->index] != State::kUnvisited) continue;
      states_[node->index] = State::kVisiting;
      if (needs_forward_declaration(*node)) {
        write_words(declarations_, Op::TypeForwardPointer, {get_id(node), node->literal(0)});
        forward_pointers_.push_back(node);
        continue;
      }
      stack_.push_back({node, true});
      for_each_annotation_operand(*node, push_node);
      for (const Node* operand : node->operands() | std::views::reverse) {
        if (!is_forward_reference(*node, *operand)) push_node(operand);
      }
      push_node(node->type);
    }
  }

  void write_declaration(const Node& node) {
    if (node.op == Op::String) {
      write_instruction(strings_, node);
    } else if (node.op == Op::ExtInstImport) {
      write_instruction(imports_, node);
    } else {
      write_location(declarations_, node);
      write_type_or_value(declarations_, node);
    }
    states_[node.index] = State::kWritten;
  }

  void write_type_or_value(Words& out, const Node& node) {
    if (node.op == Op::Constant && node.has(kKnown)) return write_scalar_constant(out, node);
    if (needs_null_initializer(node)) return write_zeroed_variable(out, node);
    const size_t start = out.size();
    write_instruction(out, node);
    // This opcode is invalid if reordering left the instruction without a forward reference.
    const auto is_defined = [&](const Node* operand) {
      return operand->op == Op::Literal || states_[operand->index] == State::kWritten;
    };
    if (node.op == Op::ExtInstWithForwardRefsKHR &&
        std::ranges::all_of(node.operands(), is_defined))
      out[start] = (out[start] & 0xffff0000) | std::to_underlying(Op::ExtInst);
  }

  void write_zeroed_variable(Words& out, const Node& variable) {
    const uint32_t null_id = allocate_id();
    const uint32_t data_type_id = get_id(variable.operands().back()->type);
    const uint32_t type_id = get_id(variable.type);
    const uint32_t id = get_id(&variable);
    write_words(out, Op::ConstantNull, {data_type_id, null_id});
    if (variable.op == Op::Variable)
      return write_words(out, variable.op, {type_id, id, variable.literal(0), null_id});
    write_words(out, variable.op, {type_id, id, variable.literal(0), data_type_id, null_id});
  }

  void write_header(Words& out) {
    out.append(std::array{kMagicNumber, module_.version, module_.generator, get_id_bound(), 0U});
    for (const Capability capability : module_.capabilities)
      write_words(out, Op::Capability, {std::to_underlying(capability)});
    for (const std::string_view name : module_.extensions)
      write_words(out, Op::Extension, {}, name);
    out.append(imports_);
    if (glsl_import_id_ != 0) write_words(out, Op::ExtInstImport, {glsl_import_id_}, kGlslSetName);
    write_instruction(out, *module_.memory_model);
  }

  std::vector<State> states_;  // By node index.
  SmallVector<StackEntry, 32> stack_;
  std::vector<const Node*> forward_pointers_;
  Words imports_;
  Words strings_;
  Words declarations_;
};

}  // namespace

void write_module(const Module& module, Words& out) { Writer(module).write_module(out); }

}  // namespace spvlower
