"""The one place where a learner meets a data set."""
