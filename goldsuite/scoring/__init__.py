"""From answers to priced divergences: rules, scores and diffs."""
