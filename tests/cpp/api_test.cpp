#include <doctest/doctest.h>

#include <Eigen/Core>
#include <cmath>
#include <future>

#include "varsort/eigen.hpp"
#include "varsort/varsort.hpp"

using namespace varsort;

TEST_CASE("the triangle of the study has varsortability three quarters") {
  CHECK(sortability({2, 1, 3}, Graph(3, {{0, 1}, {1, 2}, {0, 2}})) == 0.75);
}

TEST_CASE("eigen inputs of any layout give one answer") {
  const Simulation simulation = simulate(30, 2000);
  const Graph expected = sortnregress(simulation.data).graph;
  CHECK(shd(simulation.graph, expected) < 30);

  const Eigen::Matrix<double, -1, -1, Eigen::RowMajor> by_rows = as_eigen(simulation.data);
  Eigen::MatrixXf larger = Eigen::MatrixXf::Zero(2003, 33);
  larger.block(1, 2, 2000, 30) = by_rows.cast<float>();
  CHECK(shd(expected, sortnregress(by_rows).graph) == 0);
  CHECK(shd(expected, sortnregress(larger.block(1, 2, 2000, 30)).graph) == 0);
}

TEST_CASE("threads change no bit") {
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

TEST_CASE("bad input throws and names the cause") {
  CHECK_THROWS_WITH(Graph(2, {{0, 2}}), doctest::Contains("names node 2"));
  CHECK_THROWS_WITH(Graph(2, {{1, 1}}), doctest::Contains("self-loop at node 1"));
  CHECK_THROWS_WITH(Graph(2).relabelled({0, 0}), doctest::Contains("once"));
  CHECK_THROWS_WITH(linear_model(Graph(2, {{0, 1}, {1, 0}})), doctest::Contains("0 -> 1 -> 0"));
  const Matrix data = simulate(5, 20).data;
  SortnregressOptions by_cev;
  by_cev.order = Score::cev;
  CHECK_THROWS_WITH(sortnregress(data, by_cev), doctest::Contains("needs the graph"));
  CHECK_THROWS_WITH(sortability({1, 2}, Graph(2)), doctest::Contains("without edges"));
}

// Sizes on both sides of each vector width and block, so that the sanitizers see every remainder.
TEST_CASE("every learner gives a dag at every size") {
  Context context;
  context.n_threads = 3;
  for (const auto& [d, n] : {std::pair<Index, Index>{1, 5},
                             {2, 3},
                             {7, 4},
                             {9, 1030},
                             {17, 200},
                             {33, 30},
                             {97, 300},
                             {135, 4200}}) {
    for (const double density : {0.2, 0.02}) {
      const auto [data, truth] =
          simulate(d, n, {density * static_cast<double>(d - 1)}, {}, context);
      const Moments moments(data, context);
      SortnregressOptions sorting;
      sorting.order = Order::random;
      sorting.refit = true;
      NotearsOptions rough;
      rough.max_iter = 1;
      GolemOptions brief;
      brief.n_steps = 3;
      for (const Graph& estimate : {sortnregress(moments, sorting, context).graph,
                                    greedy_search(moments, {}, context).graph,
                                    notears(moments.standardized(), rough, context).graph,
                                    golem(moments, brief, context).graph}) {
        CHECK(estimate.is_dag());
        CHECK(compare(truth, estimate, context).shd == shd(estimate, truth));
      }
      CHECK(sid(truth, truth) == 0);
      CHECK(ancestor_aid(truth, truth) == 0);
      CHECK(oset_aid(truth, cpdag(truth), {true}) == 0);
      CHECK(parent_aid(truth, cpdag(truth)) == compare(truth, cpdag(truth)).parent_aid);
    }
  }
}

TEST_CASE("reversed scores mirror every sortability") {
  Context context;
  context.n_threads = 3;
  for (const RandomDagOptions shape :
       {RandomDagOptions{2}, {30}, {1, GraphKind::chain}, {2, GraphKind::sf}}) {
    ModelOptions options;
    options.scaling = Scaling::uumc;
    const auto [data, truth] = simulate(301, 1100, shape, options, context);
    const Moments moments(data, context);
    for (const Measure measure :
         {Measure::path_lengths, Measure::all_paths, Measure::ancestors, Measure::edges}) {
      std::vector<double> scores = node_scores(moments, Score::cev, &truth, context);
      const double forward = permutation_test(scores, truth, {{measure}, 9}, context).sortability;
      for (double& score : scores) score = -score;
      CHECK(std::abs(sortability(scores, truth, {measure}, context) + forward - 1) < 1e-12);
    }
    CHECK(r2_sortability(moments, truth) + relatives_sortability(moments, truth) < 2);
    CHECK(bootstrap_varsortability(moments, truth, {{}, 11}, context).size() == 11);
  }
}

TEST_CASE("every model repeats its first rows") {
  Context context;
  context.n_threads = 3;
  const Graph dag = random_dag(9);
  const auto check_model = [&](Mechanism mechanism, Scaling scaling) {
    ModelOptions options;
    options.mechanism = mechanism;
    options.scaling = scaling;
    const Model model = random_model(dag, options, context);
    const Matrix few = model.sample(3), many = model.sample(1031, {}, context);
    CHECK(as_eigen(few) == as_eigen(many).topRows(3));
  };
  for (const Mechanism mechanism : {Mechanism::mlp, Mechanism::gp, Mechanism::gp_add,
                                    Mechanism::logistic, Mechanism::poisson}) {
    check_model(mechanism, Scaling::raw);
  }
  check_model(Mechanism::mim, Scaling::iscm);
  for (const Scaling scaling : {Scaling::harmonized, Scaling::iscm, Scaling::squires, Scaling::dao})
    check_model(Mechanism::linear, scaling);
  CHECK(chains::expected_varsortability(5, {}, context) > chains::varsortability_bound(5));
}

TEST_CASE("shortlists change no edge of a dense regression") {
  ModelOptions model;
  model.scaling = Scaling::iscm;
  const Simulation drawn = simulate(240, 500, {8}, model);
  SortnregressOptions options;
  options.order = Order::random;
  const Graph quick = sortnregress(Moments(drawn.data), options).graph;
  options.full_path = true;
  CHECK(quick.n_edges() > 28 * 240);
  CHECK(shd(quick, sortnregress(Moments(drawn.data), options).graph) == 0);
}

TEST_CASE("threads may share moments") {
  const Simulation simulation = simulate(60, 500);
  const Moments moments(simulation.data);
  auto other = std::async(std::launch::async, [&] { return sortnregress(moments).graph; });
  const Graph own = sortnregress(moments).graph;
  CHECK(shd(own, other.get()) == 0);
}

TEST_CASE("an embedder can play the games of an audit") {
  const Simulation simulation = simulate(30, 1000);
  const Moments moments(simulation.data);
  const Graph& truth = simulation.graph;
  const std::vector<Play> plays =
      play_orders(moments, truth,
                  {sort_nodes(moments, Score::conditional_variance), random_causal_order(truth),
                   random_orders(30, 1)[0]});
  CHECK(plays[0].pruned.comparison.shd == 0);
  CHECK(plays[1].pruned.comparison.shd == 0);
  CHECK(plays[2].pruned.comparison.shd > 30);
  CHECK(sortability_by(Score::learned, moments.standardized(), truth) > 0.85);
  const Range bounds = varsortability_bounds(moments, truth);
  CHECK(bounds.low <= varsortability(moments, truth));
  CHECK(bounds.high >= varsortability(moments, truth));
  const GraphFit fit = graph_fit(moments, truth);
  CHECK(fit.given == doctest::Approx(fit.complete.value_or(0)).epsilon(0.01));
  CHECK(fit.transposed < 0.9 * fit.given);
}

TEST_CASE("a search solves a balanced benchmark that sorting does not") {
  RandomDagOptions options;
  options.kind = GraphKind::balanced;
  const Simulation simulation = simulate(30, 2000, options);
  CHECK(shd(simulation.graph, balanced_model(30, {2, Noise::gauss, 2000}).graph) == 0);
  OrderSearchOptions search;
  search.restarts = 8;
  CHECK(shd(simulation.graph, order_search(simulation.data, search).graph, {1, true}) < 10);
  CHECK(shd(simulation.graph, sortnregress(simulation.data).graph, {1, true}) > 40);
}

TEST_CASE("a time series goes from its model to its scores") {
  SeriesOptions options;
  options.max_lag = 2;
  const SeriesModel model = random_series_model(9, options);
  const Matrix data = model.sample(6000);
  const Moments moments = Moments::of_series(data, 2, {4000, 1997, 3});
  SortnregressOptions sorted;
  sorted.order = Score::conditional_variance;
  const LaggedComparison found = compare(model.graph, lagged_sortnregress(moments, sorted).graph);
  CHECK(found.edges.value_or(Comparison{}).f1.value_or(0) > 0.9);
  CHECK(found.by_lag.size() == 3);
  CHECK(dynotears(moments).graph.summary(Lags::instant).is_dag());
  CHECK(sortability_by(Score::conditional_variance, moments, model.graph, Lags::instant) == 1);
  CHECK(model.graph.unroll(4).is_dag());
  CHECK_THROWS_WITH(dynotears(data), doctest::Contains("of_series"));
  CHECK_THROWS_WITH(Moments::of_series(data, 2, {5, 5}), doctest::Contains("sum to 10"));
}
