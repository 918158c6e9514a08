"""Reading and writing data and graphs."""
