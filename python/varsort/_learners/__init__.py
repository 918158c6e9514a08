"""The learners: ours, and adapters for those of other packages."""
