name: phrasesim
channels: [conda-forge]
dependencies:
  # One version, because Binder ignores a range.
  - python=3.12
  - pip
  - pip:
      # Not all of the book's Sphinx extensions are on conda-forge, so pip resolves the whole set.
      - --editable .[book]
