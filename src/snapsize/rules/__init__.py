"""The rules: what each one is for, and how an inventory becomes findings. They know no output format."""

from snapsize.rules.registry import RULES, Rule

__all__ = ["RULES", "Rule"]
