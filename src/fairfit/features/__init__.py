"""From a typed table to the arrays that estimators take."""
