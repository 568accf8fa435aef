"""What the evaluator needs to know about Python."""
