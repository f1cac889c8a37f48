#include "proofs/prover.hpp"

#include <sstream>

#include "proofs/samples.hpp"

namespace spvlower::proofs {
namespace {

constexpr unsigned kResourceLimit = 100'000'000;
constexpr int kSampleCount = 200;

std::string format_counterexample(const z3::model& model) {
  std::ostringstream text;
  text << "false for";
  for (unsigned index = 0; index < model.num_consts(); ++index) {
    const z3::func_decl variable = model.get_const_decl(index);
    text << ' ' << variable.name() << '=' << model.get_const_interp(variable);
  }
  return text.str();
}

std::string find_counterexample(const z3::tactic& tactic, const z3::expr& negation) {
  z3::solver solver = tactic.mk_solver();
  solver.set("rlimit", kResourceLimit);
  solver.add(negation);
  const z3::check_result result = solver.check();
  if (result == z3::unknown) return "undecided: " + solver.reason_unknown();
  return result == z3::unsat ? "" : format_counterexample(solver.get_model());
}

z3::expr substitute_value(z3::expr claim, const z3::expr& variable, const z3::expr& value) {
  z3::expr_vector from(claim.ctx());
  z3::expr_vector to(claim.ctx());
  from.push_back(variable);
  to.push_back(value);
  return claim.substitute(from, to);
}

// Otherwise Z3 leaves uninterpreted functions in its bit vectors for what IEEE 754 does not define.
// The semantics make those cases undefined or a variable, so the value that Z3 picks is never seen.
void define_unspecified_float_results() { z3::set_param("rewriter.hi_fp_unspecified", true); }

}  // namespace

std::string refute(const z3::expr& claim) {
  define_unspecified_float_results();
  const z3::expr negation = (!claim).simplify();
  if (negation.is_false()) return {};
  // Going straight to clauses is quicker than Z3's own choice of steps.
  const auto step = [&](const char* name) { return z3::tactic(claim.ctx(), name); };
  const z3::tactic on_bits = step("simplify") & step("bit-blast") & step("sat");
  z3::goal goal(claim.ctx());
  goal.add(negation);
  if (z3::probe(claim.ctx(), "is-qfbv")(goal) != 0) return find_counterexample(on_bits, negation);
  return find_counterexample(step("fpa2bv") & step("simplify") & step("propagate-values") & on_bits,
                             negation);
}

std::string refute_over_reals(const z3::expr& claim) {
  return find_counterexample({claim.ctx(), "smt"}, (!claim).simplify());
}

std::string refute_by_cases(const z3::expr& claim, std::span<const Cases> splits) {
  if (splits.empty()) return refute(claim);
  if (claim.simplify().is_true()) return {};
  const auto& [variable, values] = splits.front();
  z3::expr covered = claim.ctx().bool_val(false);
  for (const uint64_t number : values) {
    const z3::expr value = claim.ctx().bv_val(number, variable.get_sort().bv_size());
    const std::string failure =
        refute_by_cases(substitute_value(claim, variable, value), splits.subspan(1));
    if (!failure.empty()) return failure + " " + variable.to_string() + "=" + value.to_string();
    covered = covered || variable == value;
  }
  const bool is_exhaustive = values.size() > low_mask(variable.get_sort().bv_size());
  return refute(is_exhaustive ? covered : covered || claim);
}

std::string refute_by_samples(const z3::expr& claim, const z3::expr_vector& variables) {
  define_unspecified_float_results();
  Samples samples;
  for (int round = 0; round < kSampleCount; ++round) {
    z3::model model(claim.ctx());
    for (const z3::expr& variable : variables) {
      const unsigned width = variable.get_sort().bv_size();
      z3::func_decl name = variable.decl();
      z3::expr value = claim.ctx().bv_val(samples.sample_bits(width), width);
      model.add_const_interp(name, value);
    }
    if (!model.eval(claim, true).is_true()) return format_counterexample(model);
  }
  return {};
}

}  // namespace spvlower::proofs
