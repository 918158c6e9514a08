"""The experiments of Reisach, Seiler and Weichwald (NeurIPS 2021), and two beyond them."""
