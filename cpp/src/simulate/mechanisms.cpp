#include "simulate/mechanisms.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/elementwise.hpp"
#include "runtime/parallel.hpp"
#include "simulate/distributions.hpp"
#include "simulate/noise.hpp"

namespace varsort::internal {
namespace {

constexpr Index kHiddenUnits = 100;
// A Gaussian process is a sum of this many random waves (Rahimi and Recht, 2007). Over the draws,
// its covariance is exactly the kernel.
constexpr Index kWaves = 512;
constexpr double kTurnsPerRadian = 0.15915494309189535;
// Loops over rows take this many vectors at a time, to overlap their long chains of operations.
constexpr Index kVectors = 4;

}  // namespace

// out = scale sum_p weights[p] inputs[p]
void Equations::combine(const double* weights, double scale, double* out) const {
  for (Index i = 0; i < width_; i += kVectors * kLanes) {
    Doubles totals[kVectors] = {};
    for (Index p = 0; p < n_parents_; ++p) {
      for (Index v = 0; v < kVectors; ++v)
        totals[v] += weights[p] * load(inputs_[p] + i + v * kLanes);
    }
    for (Index v = 0; v < kVectors; ++v) store(out + i + v * kLanes, scale * totals[v]);
  }
}

void Equations::draw_weights(Node node, Index count) {
  Random random(model_.options.seed, Purpose::functions, node);
  parameters_.resize(count);
  for (double& weight : parameters_) weight = draw_weight(random, model_.options);
}

void Equations::add_mlp(Node node) {
  draw_weights(node, kHiddenUnits * (n_parents_ + 1));
  for (Index unit = 0; unit < kHiddenUnits; ++unit) {
    const double* weights = &parameters_[unit * (n_parents_ + 1)];
    combine(weights, -1, scratch_);
    exp_in_place(scratch_, width_);
    const double output = weights[n_parents_];
    for (Index i = 0; i < width_; i += kLanes)
      store(result_ + i, load(result_ + i) + output / (1 + load(scratch_ + i)));
  }
}

void Equations::add_mim(Node node) {
  draw_weights(node, 3 * n_parents_);
  combine(parameters_.data(), 2, scratch_);
  exp_in_place(scratch_, width_);
  for (Index i = 0; i < width_; i += kLanes) store(result_ + i, 1 - 2 / (1 + load(scratch_ + i)));
  combine(&parameters_[n_parents_], kTurnsPerRadian, scratch_);
  for (Index i = 0; i < width_; i += kLanes)
    store(result_ + i, load(result_ + i) + cos_turns(load(scratch_ + i)));
  combine(&parameters_[2 * n_parents_], kTurnsPerRadian, scratch_);
  for (Index i = 0; i < width_; i += kLanes)
    store(result_ + i, load(result_ + i) + sin_turns(load(scratch_ + i)));
}

void Equations::add_process(Node node, Index first_parent, Index n_parents) {
  parameters_.resize(kWaves * (n_parents + 2));
  double *amplitudes = parameters_.data(), *phases = amplitudes + kWaves,
         *frequencies = phases + kWaves;
  NoiseStream stream(stream_key(model_.options.seed, Purpose::functions, node, first_parent));
  stream.uniforms(amplitudes, 2 * kWaves);
  stream.fill(Noise::gauss, kTurnsPerRadian, frequencies, kWaves * n_parents);
  // A Rayleigh amplitude with a uniform phase makes each wave's value exactly normal.
  log_in_place(amplitudes, kWaves);
  for (Index wave = 0; wave < kWaves; ++wave)
    amplitudes[wave] = std::sqrt(-2 * amplitudes[wave] / kWaves);

  for (Index i = 0; i < width_; i += kVectors * kLanes) {
    Doubles totals[kVectors] = {};
    for (Index wave = 0; wave < kWaves; ++wave) {
      Doubles turns[kVectors];
      for (Doubles& part : turns) part = broadcast(phases[wave]);
      for (Index p = 0; p < n_parents; ++p) {
        const double frequency = frequencies[wave * n_parents + p];
        for (Index v = 0; v < kVectors; ++v)
          turns[v] += frequency * load(inputs_[first_parent + p] + i + v * kLanes);
      }
#pragma GCC unroll 4
      for (Index v = 0; v < kVectors; ++v) totals[v] += amplitudes[wave] * sin_turns(turns[v]);
    }
    for (Index v = 0; v < kVectors; ++v)
      store(result_ + i + v * kLanes, load(result_ + i + v * kLanes) + totals[v]);
  }
}

const double* Equations::evaluate(Node node, const Matrix& data, Index row, Index count) {
  const Links parents = model_.graph.parents(node);
  n_parents_ = parents.size();
  width_ = round_up(count, kVectors * kLanes);
  if (inputs_.rows() < n_parents_) inputs_ = Dense(2 * n_parents_, kMostRows);
  for (Index p = 0; p < n_parents_; ++p) {
    std::fill(std::copy_n(data.col(parents[p].node) + row, count, inputs_[p]), inputs_[p] + width_,
              0.0);
  }
  std::fill_n(result_, width_, 0.0);
  const Mechanism mechanism = model_.options.mechanism;
  if (!has_additive_noise(mechanism)) {
    parameters_.clear();
    for (const Link& parent : parents) parameters_.push_back(parent.weight);
    combine(parameters_.data(), mechanism == Mechanism::logistic ? -1 : 1, result_);
    exp_in_place(result_, width_);
    for (Index i = 0; mechanism == Mechanism::logistic && i < width_; ++i)
      result_[i] = 1 / (1 + result_[i]);
  } else if (n_parents_ > 0) {
    if (mechanism == Mechanism::mlp) add_mlp(node);
    if (mechanism == Mechanism::mim) add_mim(node);
    if (mechanism == Mechanism::gp) add_process(node, 0, n_parents_);
    for (Index p = 0; mechanism == Mechanism::gp_add && p < n_parents_; ++p)
      add_process(node, p, 1);
  }
  return result_;
}

}  // namespace varsort::internal
