"""Tables, pages and plots of audits and sweeps."""
