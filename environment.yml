name: phrasesim
channels: [conda-forge]
dependencies:
  - python>=3.11,<3.14
  - pip
  - pip:
      # Not all of the book's Sphinx extensions are on conda-forge, so pip resolves the whole set.
      - --editable .[book]
