# Builds the book and publishes it on the gh-pages branch, where the Colab buttons look for it.
name: Publish the book

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: write

concurrency:
  group: pages
  cancel-in-progress: true

jobs:
  publish:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # Fetching first makes a lost data set an error, and not a notice on the published site.
      - run: make .venv/book && .venv/bin/phrasesim fetch
      # The build takes the repository's address from GITHUB_REPOSITORY, so a fork needs no edit.
      - run: make book
      - name: Push the site
        run: |
          touch _build/html/.nojekyll
          # A custom domain lives in a file on the branch that this push replaces.
          if [ -n "$(git ls-remote origin refs/heads/gh-pages)" ]; then
            git fetch --depth=1 origin gh-pages
            if git cat-file -e FETCH_HEAD:CNAME; then git show FETCH_HEAD:CNAME > _build/html/CNAME; fi
          fi
          if [ -f CNAME ]; then cp CNAME _build/html/; fi
          git config user.name "$GITHUB_ACTOR"
          git config user.email "$GITHUB_ACTOR@users.noreply.github.com"
          git --work-tree=_build/html add --all
          site=$(git commit-tree "$(git write-tree)" -m "Publish $GITHUB_SHA")
          git push --force origin "$site:refs/heads/gh-pages"
