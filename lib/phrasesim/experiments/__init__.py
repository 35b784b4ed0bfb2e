"""One module an experiment: data and a model in, a tidy table out."""
