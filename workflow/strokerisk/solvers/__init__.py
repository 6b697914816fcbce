"""Arrays in; coefficients and a certificate of convergence out."""
