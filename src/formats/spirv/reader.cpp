#include "formats/spirv/reader.hpp"

#include "analysis/verifier.hpp"
#include "formats/spirv/declaration_reader.hpp"
#include "formats/spirv/extended_instruction.hpp"
#include "formats/spirv/finish_functions.hpp"
#include "ir/limits.hpp"
#include "ir/op_table.hpp"

namespace spvlower {
namespace {

constexpr std::string_view kOutsideFunction = "the instruction is outside any function";

bool is_terminator(Op op) {
  return (op >= Op::Branch && op <= Op::Unreachable) || op == Op::TerminateInvocation ||
         op == Op::IgnoreIntersectionKHR || op == Op::TerminateRayKHR ||
         op == Op::EmitMeshTasksEXT || op == Op::AbortKHR;
}

bool is_invariant(const Node& variable) {
  const Annotation* built_in = variable.find_decoration(Decoration::BuiltIn);
  switch (variable.type->storage()) {
    case StorageClass::PushConstant: return true;
    case StorageClass::Uniform:
      return strip_arrays(variable.type->element)->find_decoration(Decoration::Block) != nullptr;
    case StorageClass::Input:
      // These three built-ins change during execution.
      return built_in == nullptr ||
             (built_in->operands[0]->constant_value() !=
                  std::to_underlying(BuiltIn::HelperInvocation) &&
              built_in->operands[0]->constant_value() != std::to_underlying(BuiltIn::RayTmaxKHR) &&
              built_in->operands[0]->constant_value() != std::to_underlying(BuiltIn::HitKindKHR));
    default: return false;
  }
}

class Reader {
 public:
  Reader(std::span<const uint32_t> words, Module& module)
      : module_(module),
        decoder_(module, words),
        annotations_(module, decoder_),
        declarations_(module, decoder_, annotations_) {}

  void read_instructions() {
    while (decoder_.advance()) {
      if (decoder_.op() == Op::Line || decoder_.op() == Op::NoLine) {
        read_line();
      } else if (function_ != nullptr) {
        read_in_function();
      } else if (!annotations_.read_instruction() && !declarations_.read_instruction()) {
        read_global();
      }
    }
    if (function_ != nullptr)
      malformed("the last function has no OpFunctionEnd; is the file truncated?");
    if (module_.memory_model == nullptr) malformed("the module has no OpMemoryModel");
    declarations_.finish_types();
    decoder_.resolve_forward_references();
    finish_functions(module_, declarations_.has_opaque_types());
    annotations_.check_id_operands();
  }

 private:
  void read_line() {
    const Operands operands = decoder_.take_operands();
    decoder_.require_defined_operands();
    location_ = 0;
    if (operands.empty()) return;
    if (operands[0]->op != Op::String)
      decoder_.reject("the file operand is an ", get_display_name(operands[0]->op),
                      "; expected OpString");
    set_location({operands[0], static_cast<uint32_t>(operands[1]->constant_value()),
                  static_cast<uint32_t>(operands[2]->constant_value()), false});
  }

  void set_location(Location location) {
    location_ = static_cast<uint32_t>(module_.locations.size());
    module_.locations.push_back(location);
  }

  void apply_debug_line(const Node& node) {
    if (is_debug_info(node, DebugOp::kNoLine)) location_ = 0;
    if (!is_debug_info(node, DebugOp::kLine) || node.operand_count < 4) return;
    Value source = node.operand(2);
    Value line = node.operand(3);
    if (source != nullptr && line != nullptr && is_debug_info(*source, DebugOp::kSource) &&
        source->operand_count > 2 && source->operand(2) != nullptr &&
        source->operand(2)->op == Op::String) {
      set_location({source->operand(2), static_cast<uint32_t>(line->constant_value()), 0, true});
    }
  }

  // The current instruction as a node, which may have forward references.
  Value read_node() {
    Value node = is_extended_instruction(decoder_.op()) ? take_extended_instruction(decoder_)
                                                        : decoder_.take_node();
    node->location = location_;
    annotations_.define_unique(node);
    return node;
  }

  void read_global() {
    switch (decoder_.op()) {
      case Op::Nop: break;
      case Op::Capability: read_capability(); break;
      case Op::Extension:
        module_.extensions.push_back(get_text(decoder_.take_operands()[0]));
        break;
      case Op::MemoryModel: module_.memory_model = read_node(); break;
      case Op::EntryPoint: module_.entry_points.push_back(read_node()); break;
      case Op::ExecutionMode:
      case Op::ExecutionModeId: module_.execution_modes.push_back(read_node()); break;
      case Op::ExtInstImport:
      case Op::String: read_node(); break;
      case Op::Source:
      case Op::SourceContinued:
      case Op::SourceExtension:
      case Op::ModuleProcessed: module_.sources.push_back(read_node()); break;
      case Op::Variable:
      case Op::UntypedVariableKHR:
      case Op::ExtInst:
      case Op::ExtInstWithForwardRefsKHR:
      case Op::ConstantStringAMDX:
      case Op::SpecConstantStringAMDX:
      case Op::GraphConstantARM: read_global_value(); break;
      case Op::Function: begin_function(); break;
      default:
        if (is_graph_instruction(decoder_.op())) return read_global_value();
        if (decoder_.op() <= Op::Unreachable) decoder_.reject(kOutsideFunction);
        fail(ErrorCode::kCannotLower, get_display_name(decoder_.op()),
             " is not supported outside a function");
    }
  }

  void read_capability() {
    module_.require(static_cast<Capability>(decoder_.take_operands()[0]->constant_value()));
    if (module_.capabilities.size() > kMaxCapabilities)
      decoder_.reject("the capability count exceeds the limit of ", kMaxCapabilities);
  }

  void read_global_value() {
    Value node = read_node();
    if (is_glsl(node->op)) decoder_.reject(kOutsideFunction);
    if (is_variable(node->op)) decoder_.require_defined_operands();
    if (node->op == Op::Variable && node->type->is_pointer() && !module_.has_volatile &&
        is_invariant(*node)) {
      node->flags |= kInvariant;
    }
    module_.globals.push_back(node);
  }

  void begin_function() {
    const Operands operands = decoder_.take_operands();
    decoder_.require_defined_operands();
    if (operands[1]->op != Op::TypeFunction || operands[1]->operand(0) != decoder_.result_type()) {
      decoder_.reject("operand 1 is not an OpTypeFunction that returns the result type");
    }
    function_ = module_.make_function(static_cast<Type*>(operands[1]),
                                      static_cast<uint32_t>(operands[0]->constant_value()));
    function_->location = location_;
    annotations_.define_unique(function_);
  }

  void read_in_function() {
    const Op op = decoder_.op();
    if (op == Op::Undef || op == Op::PoisonKHR) {
      declarations_.read_instruction();
    } else if (op == Op::Nop) {
      return;
    } else if (block_ != nullptr) {
      read_in_block();
    } else if (op == Op::FunctionParameter && function_->blocks.empty()) {
      function_->parameters.push_back(read_node());
    } else if (op == Op::Label) {
      block_ = function_->blocks.push_back(module_.make_block(*function_));
      annotations_.define_unique(block_);
    } else if (op == Op::FunctionEnd) {
      if (function_->blocks.empty())
        decoder_.reject("the function has no blocks; link the module first");
      function_ = nullptr;
      location_ = 0;
    } else if (op != Op::ExtInst || !is_debug_info(*read_node())) {
      decoder_.reject("the instruction is outside any block");
    }
  }

  void read_in_block() {
    const bool is_pure = get_op_info(decoder_.op()).is_pure();
    if (!is_pure && !is_allowed_in_block(decoder_.op())) {
      decoder_.reject("the instruction is not allowed in a block; is a terminator missing?");
    }
    Value node = read_node();
    node->block = block_;
    if (is_pure) {
      body_.push_back(node);
      return;
    }
    if (node->op == Op::CompositeConstructReplicateEXT && node->operand(0) != nullptr) {
      Values operands(node->operands());
      node->op = expand_replicate(node->op, node->type, operands);
      module_.set_operands(*node, operands);
    }
    if (node->op == Op::Phi) {
      block_->phis.push_back(node);
    } else if (is_variable(node->op)) {
      if (block_ != function_->blocks[0]) decoder_.reject("the variable is not in the entry block");
      function_->variables.push_back(node);
    } else if (node->op == Op::LoopMerge || node->op == Op::SelectionMerge) {
      if (block_->merge != nullptr) decoder_.reject("the block has two merge instructions");
      block_->merge = node;
    } else if (is_terminator(node->op)) {
      block_->body.assign(body_);
      block_->terminator = node;
      body_.clear();
      block_ = nullptr;
      location_ = 0;
    } else {
      if (node->op == Op::ExtInst) apply_debug_line(*node);
      body_.push_back(node);
    }
  }

  static bool is_allowed_in_block(Op op) {
    if (op >= Op::FunctionCall && op < Op::Decorate) return true;
    if (op < Op::FunctionCall) return op == Op::ExtInst;
    return op > Op::GroupMemberDecorate && op != Op::Label && op != Op::ModuleProcessed &&
           op != Op::ExecutionModeId && op != Op::DecorateId && op != Op::DecorateString &&
           op != Op::MemberDecorateString && op != Op::MemberDecorateIdEXT &&
           !is_graph_instruction(op) && !is_type(op) && !get_syntax(op).is_constant;
  }

  Module& module_;
  Decoder decoder_;
  AnnotationReader annotations_;
  DeclarationReader declarations_;
  Function* function_ = nullptr;
  Block* block_ = nullptr;
  SmallVector<Value, 128> body_;
  uint32_t location_ = 0;
};

}  // namespace

void read_module(std::span<const uint32_t> words, Module& module) {
  module.version = words[1];
  module.generator = words[2];
  if (module.version < spirv_version(1, 0) || module.version > spirv_version(1, 6) ||
      (module.version & 0xff) != 0) {
    malformed("the version is ", hex(module.version), "; expected 1.0 to 1.6");
  }
  Reader(words, module).read_instructions();
  if (module.has(Capability::Kernel)) {
    fail(ErrorCode::kCannotLower,
         "the module declares the Kernel capability of OpenCL; only Vulkan's SPIR-V is supported");
  }
  verify(module);
}

}  // namespace spvlower
