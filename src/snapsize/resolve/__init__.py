"""One evaluator for every language. It folds a closed list of operations, and knows no runner's name."""
