#include <gmock/gmock.h>

#include "support/files.hpp"
#include "support/process.hpp"

namespace spvlower::test {
namespace {

using testing::HasSubstr;

struct Compilation {
  explicit Compilation(std::string_view rules) {
    write_file(source, rules);
    const std::string root = SPVLOWER_SOURCE_DIR;
    result = run_process(
        {SPVLOWER_PYTHON, "-B", root + "/tools/generate_rules.py", source, root + "/src", table});
  }

  TemporaryDirectory directory;
  std::string source = directory.get_file_path("test.rules");
  std::string table = directory.get_file_path("table.inc");
  ProcessResult result;
};

struct InvalidRule {
  std::string_view rule;
  std::string_view message;
};

void expect_errors_by_line(std::initializer_list<InvalidRule> invalid_rules) {
  std::string rules = "# A comment, then a good rule.\nIAdd(a, 0) => a\n";
  for (const InvalidRule& invalid_rule : invalid_rules)
    rules.append(invalid_rule.rule).append("\n");
  const Compilation compilation(rules);
  EXPECT_EQ(compilation.result.exit_code, 1);
  EXPECT_FALSE(std::filesystem::exists(compilation.table));
  EXPECT_THAT(compilation.result.output, testing::Not(HasSubstr(":2: ")));
  int line = 2;
  for (const InvalidRule& invalid_rule : invalid_rules) {
    const std::string prefix = compilation.source + ":" + std::to_string(++line) + ": error: ";
    EXPECT_THAT(compilation.result.output, HasSubstr(prefix + std::string(invalid_rule.message)))
        << invalid_rule.rule;
  }
}

TEST(RuleCompiler, RejectsRulesThatCouldLoop) {
  constexpr std::string_view kNotSimpler = "the rule could loop: its result is not simpler";
  expect_errors_by_line({
      {"IAdd(a, b) => IAdd(b, a)", kNotSimpler},
      {"IAdd(IAdd(a, b), c) => IAdd(a, IAdd(b, c))", kNotSimpler},
      {"IAdd(a, $c) => ISub(a, -$c)", kNotSimpler},  // The table has the opposite.
      {"ISub(a, b) => IAdd(a, SNegate(b))", kNotSimpler},
      {"FAdd(a, $b) => FAdd(FAdd($b, 1.0), FAdd(0.0, -1.0))", kNotSimpler},
      {"IMul(Not(a), 2) => IAdd(a, a)", "the rule could loop: it repeats 'a'"},
  });
}

TEST(RuleCompiler, ReportsSyntaxErrors) {
  expect_errors_by_line({
      {"IAdd(a, 0) -> a", "a rule is PATTERN => RESULT"},
      {"IAdd(a, 0 => a", ""},  // Python's versions word this differently.
      {"IAdd(a, 0, b=1) => a", "operands have no keywords"},
      {"a => a", "a pattern starts with an operation"},
      {"IAdd(a, $b + 1) => a", "a pattern cannot compute '$b + 1'"},
      {"ISub($a, $b) => 0", "an operation on constants alone is folded"},
      {"IAdd(a, 18446744073709551616) => a", "18446744073709551616 does not fit 64 bits"},
      {"IAdd(a, a := Not(b)) => b", "':=' gives a new name to an operation"},
      {"ISub(x := Not(a), x) => 0", "'x' names an operation"},
      {"GlslUClamp(GlslUClamp(a, b, c), GlslUClamp(d, e, f), GlslUClamp(g, h, i)) => a",
       "the rule has 9 variables"},
  });
}

TEST(RuleCompiler, ReportsUnknownNames) {
  expect_errors_by_line({
      {"Add(a, 0) => a", "unknown component-wise operation 'Add'"},
      {"Dot(a, a) => a", "unknown component-wise operation 'Dot'"},
      {"IAdd(a, 0) => b", "the pattern has no 'b'"},
      {"IAdd(a, 0) => a if $c == 0", "the pattern has no '$c'"},
      {"IAdd(a, $c) => a if sqrt($c) == 0", "'sqrt($c)' is not a known operation or a number"},
      {"IAdd(a, $c) => a if $c / 2 == 0", "there is no operator Div"},
      {"IAdd(a, 0) => a if target.int128", "a target has no option 'int128'"},
  });
}

TEST(RuleCompiler, ReportsTypeErrors) {
  expect_errors_by_line({
      {"IAdd(a) => a", "IAdd takes 2 operands, not 1"},
      {"IAdd(a, 0.0) => a", "type mismatch: Int and Float"},
      {"IEqual(a, 0) => a", "type mismatch: Bool and Int"},
      {"IAdd@32(Not@16(a), 0) => a", "width mismatch: 32 and 16"},
      {"IAdd@24(a, 0) => a", "invalid width 24; expected 8, 16, 32 or 64"},
      {"FAdd@8(a, 0.0) => a", "no Float type has width 8"},
      {"IAdd(a, $c) => a if $c", "'$c' is not a comparison"},
      {"IAdd(a, $c) => a if a == 0", "'a' is not a known operation or a number"},
  });
}

TEST(RuleCompiler, IgnoresAByteOrderMarkAndCarriageReturns) {
  const Compilation clean("IAdd(a, 0) => a\nNot(Not(a)) => a\n");
  const Compilation marked("\xef\xbb\xbfIAdd(a, 0) => a\r\nNot(Not(a)) => a\r\n");
  EXPECT_EQ(read_file(marked.table), read_file(clean.table));
}

}  // namespace
}  // namespace spvlower::test
