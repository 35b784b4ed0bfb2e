# Builds the book and publishes it. In Settings > Pages, the source must be "GitHub Actions".
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: write
  id-token: write
  pages: write

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  publish:
    runs-on: ubuntu-latest
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # Fetching first makes a lost data set an error, and not a notice on the published site.
      - run: make .venv/book && .venv/bin/phrasesim fetch
      # The build takes the repository's address from GITHUB_REPOSITORY, so a fork needs no edit.
      - run: make book
      - uses: actions/upload-pages-artifact@v5
        with:
          path: _build/html
      - id: deploy
        uses: actions/deploy-pages@v5
      # Colab opens notebooks only from a repository, and these have the cell that installs the package.
      - name: Put the notebooks on the gh-pages branch
        run: |
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR@users.noreply.github.com"
          git read-tree --empty
          git --work-tree=_build/html add '_sources/*.ipynb'
          notebooks=$(git commit-tree "$(git write-tree)" -m "Publish the notebooks of $GITHUB_SHA")
          git push --force origin "$notebooks:refs/heads/gh-pages"
