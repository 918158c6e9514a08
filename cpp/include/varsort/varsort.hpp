// The whole API, apart from the Eigen adapter in eigen.hpp.
#pragma once

#include "varsort/context.hpp"
#include "varsort/graph.hpp"
#include "varsort/matrix.hpp"
#include "varsort/metrics.hpp"
#include "varsort/model.hpp"
#include "varsort/moments.hpp"
#include "varsort/random_dag.hpp"
#include "varsort/sortability.hpp"
#include "varsort/sortnregress.hpp"
