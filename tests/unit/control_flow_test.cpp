#include "analysis/dominators.hpp"

#include <gtest/gtest.h>

#include <random>

#include "workbench.hpp"

namespace spvlower::test {
namespace {

using Graph = std::vector<std::vector<size_t>>;

std::vector<bool> reachable_avoiding(const Graph& graph, size_t avoided) {
  std::vector<bool> reached(graph.size());
  for (std::vector<size_t> work{0}; !work.empty();) {
    const size_t block = work.back();
    work.pop_back();
    if (block == avoided || reached[block]) continue;
    reached[block] = true;
    work.insert(work.end(), graph[block].begin(), graph[block].end());
  }
  return reached;
}

// Forward edges at random, then back edges to dominators, which keeps it reducible.
Graph random_graph(std::mt19937& random) {
  Graph graph(2 + random() % 40);
  for (size_t from = 0; from + 1 < graph.size(); ++from) {
    for (size_t edges = 1 + random() % 3; edges > 0; --edges) {
      graph[from].push_back(from + 1 +
                            random() % std::min<size_t>(graph.size() - from - 1, 1 + random() % 8));
    }
  }
  for (size_t from = 2; from < graph.size(); ++from) {
    const size_t to = 1 + random() % from;
    if (!reachable_avoiding(graph, to)[from]) graph[from].push_back(to);
  }
  return graph;
}

TEST(ControlFlow, DominatorsAgreeWithTheirDefinition) {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    const Graph graph = random_graph(random);
    Workbench bench;
    auto& blocks = bench.function.blocks;
    while (blocks.size() < graph.size()) blocks.push_back(bench.module.make_block(bench.function));
    for (size_t from = 0; from < graph.size(); ++from) {
      Values targets;
      for (const size_t to : graph[from]) targets.push_back(blocks[to]);
      blocks[from]->terminator = bench.module.make(Op::Switch, bench.module.none(), targets);
    }
    analyze_control_flow(bench.function);

    const std::vector<bool> reachable = reachable_avoiding(graph, graph.size());
    for (size_t a = 0; a < graph.size(); ++a) {
      ASSERT_EQ(blocks[a]->reachable(), reachable[a]);
      const std::vector<bool> without = reachable_avoiding(graph, a);
      for (size_t b = 0; b < graph.size(); ++b) {
        if (!reachable[a] || !reachable[b]) continue;
        ASSERT_EQ(blocks[a]->dominates(blocks[b]), !without[b])
            << "round " << round << ": " << a << ", " << b;
      }
      for (const size_t to : graph[a]) {
        if (reachable[a] && to > a) {
          ASSERT_LT(blocks[a]->preorder_index, blocks[to]->preorder_index);
        }
      }
    }
  }
}

}  // namespace
}  // namespace spvlower::test
