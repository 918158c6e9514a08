#include <Eigen/Core>

#include "check.hpp"
#include "varsort/eigen.hpp"
#include "varsort/varsort.hpp"

using namespace varsort;

TEST(the_triangle_of_the_study_has_varsortability_three_quarters) {
  CHECK(sortability({2, 1, 3}, Graph(3, {{0, 1}, {1, 2}, {0, 2}})) == 0.75);
}

TEST(eigen_inputs_of_any_layout_give_one_answer) {
  const Simulation simulation = simulate(30, 2000);
  const Graph expected = sortnregress(simulation.data).graph;
  CHECK(shd(simulation.graph, expected) < 30);

  const Eigen::Matrix<double, -1, -1, Eigen::RowMajor> by_rows = as_eigen(simulation.data);
  Eigen::MatrixXf larger = Eigen::MatrixXf::Zero(2003, 33);
  larger.block(1, 2, 2000, 30) = by_rows.cast<float>();
  CHECK(shd(expected, sortnregress(by_rows).graph) == 0);
  CHECK(shd(expected, sortnregress(larger.block(1, 2, 2000, 30)).graph) == 0);
}

TEST(threads_change_no_bit) {
  const auto run = [](int n_threads) {
    Context context;
    context.n_threads = n_threads;
    const Simulation simulation = simulate(250, 2500, {}, {}, context);
    const Moments moments(simulation.data, context);
    return sortnregress(moments, {}, context).graph.to_matrix();
  };
  const Matrix one = run(1), three = run(3);
  CHECK(as_eigen(one) == as_eigen(three));
}

TEST(bad_input_throws_and_names_the_cause) {
  CHECK_THROWS(Graph(2, {{0, 2}}), "names node 2");
  CHECK_THROWS(Graph(2, {{1, 1}}), "self-loop at node 1");
  CHECK_THROWS(Graph(2).relabelled({0, 0}), "once");
  CHECK_THROWS(linear_model(Graph(2, {{0, 1}, {1, 0}})), "0 -> 1 -> 0");
  CHECK_THROWS(sortability({1, 2}, Graph(2)), "without edges");
}
