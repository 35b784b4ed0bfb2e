"""Results as a reader meets them: labels, tables, figures and the scorecard."""

#: Set while the site is built.
SITE_VARIABLE = "PHRASESIM_FOR_SITE"
#: The first line of a solution's code. Colab shows it as a title, in place of the code.
SOLUTION_LINE = "# @title The solution's code\n"
