"""Networks as people train them: many features, biases, and a finite change of graph. All is sparse and in float64."""
