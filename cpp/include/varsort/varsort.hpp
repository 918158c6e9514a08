// The whole API, apart from the Eigen adapter in eigen.hpp.
#pragma once

#include "varsort/chains.hpp"
#include "varsort/context.hpp"
#include "varsort/golem.hpp"
#include "varsort/graph.hpp"
#include "varsort/greedy_search.hpp"
#include "varsort/matrix.hpp"
#include "varsort/metrics.hpp"
#include "varsort/model.hpp"
#include "varsort/moments.hpp"
#include "varsort/names.hpp"
#include "varsort/node_scores.hpp"
#include "varsort/notears.hpp"
#include "varsort/random_dag.hpp"
#include "varsort/sortability.hpp"
#include "varsort/sortnregress.hpp"
#include "varsort/uncertainty.hpp"
