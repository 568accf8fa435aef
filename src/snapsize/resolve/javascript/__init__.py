"""What the evaluator is told about JavaScript and TypeScript."""
