// Eigen matrices in and out. The program's flags and Eigen version need not match the library's.
#include <Eigen/Core>
#include <cstdio>
#include <exception>
#include <varsort/eigen.hpp>
#include <varsort/varsort.hpp>

int main() {
  try {
    const varsort::Simulation simulation = varsort::simulate(10, 1000);
    const Eigen::MatrixXd data = varsort::as_eigen(simulation.data);

    const varsort::Matrix weights = varsort::sortnregress(data.topRows(500)).graph.to_matrix();
    const Eigen::MatrixXd residuals = data - data * varsort::as_eigen(weights);
    std::printf("residual_norm %.12g\n", residuals.norm());
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
