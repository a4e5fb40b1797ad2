"""From goldens and outputs to scores, diffs and verdicts, the same way for every task."""
