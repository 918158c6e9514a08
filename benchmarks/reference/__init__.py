"""Plain NumPy versions of the core's algorithms: the speed baseline and a test oracle."""
