title: phrasesim
author: the phrasesim contributors
copyright: "2026"

# Sphinx would otherwise walk through these, twice.
exclude_patterns: [".*", _build, checkpoints, data, lib, slides, tests, "**/.*"]

repository:
  # The address turns on the Colab and Binder buttons, and adds a cell that installs the package
  # to the notebooks that readers download. On GitHub, the workflow supplies it.
  url: ""
  branch: main

execute:
  # The extension below runs every notebook afresh on every build. Jupyter Book's own runner would
  # keep old numbers after a change in lib/, and let a crashed notebook pass.
  execute_notebooks: "off"

latex:
  use_jupyterbook_latex: false

parse:
  myst_enable_extensions: [colon_fence, deflist, dollarmath]

sphinx:
  recursive_update: true
  extra_extensions:
    - phrasesim.book.extension
    - phrasesim.course.slides
    - sphinx.ext.autodoc
    - sphinx.ext.napoleon
    - sphinx-mathjax-offline
  config:
    html_static_path: [chapters/_static]
    html_css_files: [book.css]
    html_js_files: [book.js]
    autodoc_typehints: none
    # book.js adds them, without the requests that browsers forbid on file://.
    html_show_search_summary: false
    default_role: code
    include_patterns: ["chapters/*", "docs/*", CHANGELOG.md]
    myst_heading_anchors: 3
    nb_render_markdown_format: myst
    nb_code_prompt_show: Show the code
    nb_code_prompt_hide: Hide the code
    html_theme_options:
      navbar_persistent: []
      use_download_button: true
      home_page_in_toc: true
      extra_footer: Text under CC BY 4.0, code under the MIT licence. Data keep their own terms.
    html_context: {default_mode: auto}
