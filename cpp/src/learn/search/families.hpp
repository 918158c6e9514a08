// Scored sets of parents. A search meets the same ones again and again, so each is computed once.
#pragma once

#include <cstdint>
#include <vector>

#include "linalg/dense.hpp"
#include "moments/statistics.hpp"

namespace varsort::internal {

// A candidate whose joining would lower a family's score.
struct Helper {
  Node node;
  float gain;
};

// A node with its parents. All its fields follow from those alone, whatever came before.
struct Family {
  std::uint64_t key;
  double score;
  Node node;
  Node n_parents;
  // A parent whose leaving would lower the score, or -1. If there is one, helpers are not listed.
  Node weakest;
  Node n_helpers;
  // Places in the store.
  Index first_parent, first_helper, first_word;
};

using FamilyId = std::int32_t;

class Families {
 public:
  Families(const Statistics& statistics, double penalty, const Job& job);

  const Family& operator[](FamilyId id) const { return families_[id]; }
  // Rising.
  const Node* parents(const Family& family) const { return parents_.data() + family.first_parent; }
  const Helper* helpers(const Family& family) const {
    return helpers_.data() + family.first_helper;
  }
  // Whether the node is a parent or a helper, so that the family could change if it moved.
  bool involves(FamilyId id, Node node) const {
    return (words_[families_[id].first_word + node / 64] >> (node % 64) & 1) != 0;
  }
  Index most_parents() const { return most_parents_; }
  bool has_parent(FamilyId id, Node node) const;

  FamilyId find(Node node, const std::vector<Node>& parents);
  // With one parent more, or one less if it has that one.
  FamilyId toggled(FamilyId id, Node parent);
  // The least-squares coefficients of the standardized parents.
  std::vector<double> coefficients(FamilyId id);

  bool is_full() const;
  // Makes every id invalid.
  void clear();

 private:
  FamilyId& slot_of(std::uint64_t key);
  FamilyId add(std::uint64_t key, Node node);
  double regress(Node node);
  void list_helpers(Family& family, double residual);

  const Statistics& statistics_;
  const Dense& correlations_;
  Job job_;
  double n_samples_, edge_cost_, least_drop_;
  Index most_parents_;
  std::vector<Family> families_;
  std::vector<FamilyId> slots_;
  std::vector<Node> parents_, members_;
  std::vector<Helper> helpers_;
  std::vector<std::uint64_t> words_;
  // For `members_`: their Cholesky factor and its inverse, row by row, and the regression on them.
  std::vector<double> factor_, inverse_, projection_, coefficients_, gains_;
};

}  // namespace varsort::internal
