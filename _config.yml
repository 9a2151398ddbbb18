title: Learning feature interactions
author: The ctrviz authors
copyright: "2027"
only_build_toc_files: true
exclude_patterns: [_build, .venv, .peers, .colab, .pytest_cache, "**.ipynb_checkpoints"]

execute:
  execute_notebooks: force
  timeout: 120
  run_in_temp: true  # a lesson must run from an empty folder, as it does on Colab
  stderr_output: warn

parse:
  myst_enable_extensions: [dollarmath, amsmath, colon_fence, html_admonition, html_image]

# book/_ext/publishing.py adds the Colab button when the repository's address is known.
repository: {url: ""}
launch_buttons: {colab_url: "", binderhub_url: "", thebe: false}

sphinx:
  recursive_update: true
  extra_extensions: [sphinx-mathjax-offline, sphinx.ext.autodoc, sphinx.ext.napoleon]
  local_extensions:
    outputs: book/_ext
    phone_tables: book/_ext
    publishing: book/_ext
    site_search: book/_ext
  config:
    templates_path: [book/_templates]
    html_static_path: [book/_static]
    html_copy_source: false  # publishing.py writes the notebooks, with links that work
    html_css_files: [book.css]
    html_context: {default_mode: auto}
    html_theme_options:
      navbar_persistent: []  # else the menu button is dead and search shows twice
      use_download_button: false
    myst_heading_anchors: 3
    default_role: literal
    strip_signature_backslash: true
    autodoc_typehints: none
    autodoc_member_order: bysource
    napoleon_use_ivar: true
    nb_execution_raise_on_error: true
    nb_execution_show_tb: true
    nb_merge_streams: true
    nb_ipywidgets_js: {}  # else two scripts load from a CDN
    nb_mime_priority_overrides:  # the site shows an output's HTML, not its widget
      - [html, "application/vnd.jupyter.widget-view+json", null]
    suppress_warnings: [myst.domains]
