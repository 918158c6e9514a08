// Written by scripts/fit_learned.py.
0.000,  // variance
0.064,  // precision
1.978,  // relatives
1.475,  // strong relatives
1.556,  // sum of correlations
-1.751,  // sum of squared correlations
-1.835,  // largest correlation
-1.286,  // blanket
-1.425,  // strong blanket
0.617,  // sum of squared partial correlations
1.345,  // largest partial correlation
-0.686,  // sum of strong partial times plain correlations
-1.371,  // sum of its strong coefficients on others
1.436,  // sum of others' strong coefficients on it
