# For the scripts beside this one, which read it from the top of the checkout.
export PATH="$PWD/.venv/bin:$PATH"

eigen_prefix() {
  python -c 'from importlib.metadata import distribution as d; print(d("cmeel-eigen").locate_file("cmeel.prefix"))'
}

# Those that this processor has, from the narrowest to the widest.
instruction_sets() {
  python -c 'from varsort import _probe; print(*_probe.supported())'
}
