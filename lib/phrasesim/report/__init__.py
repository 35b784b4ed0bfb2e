"""Results as a reader meets them: labels, tables, figures and the scorecard."""
