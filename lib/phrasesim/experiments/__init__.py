"""One module a chapter: data and a model in, a tidy table out."""
