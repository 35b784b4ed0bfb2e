"""Runs the chapters and builds the site."""

from phrasesim.errors import PhrasesimError

#: Set for a build that leaves the solutions out.
STUDENT_VARIABLE = "PHRASESIM_STUDENT"


class BuildError(PhrasesimError):
    """A notebook failed, or Sphinx did."""
