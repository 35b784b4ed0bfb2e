"""The Colab and Binder buttons, which appear once the repository's address is known."""

import os
import re
from html import escape
from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

from phrasesim.book import ADDRESS_VARIABLE

#: Where the publishing workflow puts the notebooks for Colab, which have the install cell.
SITE_BRANCH = "gh-pages"


def repository(config: Config) -> str:
    return config.html_theme_options.get("repository_url", "").rstrip("/").removesuffix(".git")


def site_address(config: Config) -> str:
    """Where the site is published, if that is known. Pages forwards this to a custom domain."""
    if config.html_baseurl:
        return config.html_baseurl.rstrip("/")
    match = re.fullmatch(r"https://github\.com/([^/]+)/([^/]+)", repository(config))
    if not match:
        return ""
    host = f"{match[1].lower()}.github.io"
    return f"https://{host}" if match[2].lower() == host else f"https://{host}/{match[2]}"


def configure(app: Sphinx, config: Config) -> None:
    config.html_baseurl = os.environ.get(ADDRESS_VARIABLE) or config.html_baseurl
    options = config.html_theme_options
    # In GitHub's workflows, so that a fork needs no edit.
    if not repository(config) and (name := os.environ.get("GITHUB_REPOSITORY")):
        server = os.environ.get("GITHUB_SERVER_URL", "https://github.com")
        options["repository_url"] = f"{server}/{name}"
        if os.environ.get("GITHUB_REF_TYPE") == "branch":
            options["repository_branch"] = os.environ["GITHUB_REF_NAME"]
    options["extra_footer"] = f"{_where_the_code_is(config)} {options.get('extra_footer', '')}"
    if url := repository(config):
        buttons = {"binderhub_url": "https://mybinder.org", "notebook_interface": "jupyterlab"}
        if url.startswith("https://github.com/"):
            buttons["colab_url"] = "https://colab.research.google.com"
        options.update(repository_url=url, launch_buttons=buttons, use_repository_button=True)


def _where_the_code_is(config: Config) -> str:
    if url := escape(repository(config)):
        return f'Get the code: <a href="{url}">{url}</a>.'
    return (
        "Get the code: each chapter downloads as a notebook from the top of its page, "
        "and runs on the phrasesim package that built this site."
    )


def point_colab(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    branch = app.config.html_theme_options.get("repository_branch")
    for group in context.get("header_buttons", ()):
        for button in group.get("buttons", ()):
            if button.get("text") == "Colab":
                published = f"/blob/{SITE_BRANCH}/_sources/"
                button["url"] = button["url"].replace(f"/blob/{branch}/", published)
