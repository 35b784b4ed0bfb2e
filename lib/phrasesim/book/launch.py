"""The Colab and Binder buttons, which appear once `_config.yml` has the repository's address."""

from typing import Any

from sphinx.application import Sphinx
from sphinx.config import Config

#: Where the publishing workflow puts the site, whose notebooks have the install cell.
SITE_BRANCH = "gh-pages"


def repository(config: Config) -> str:
    return config.html_theme_options.get("repository_url", "").rstrip("/").removesuffix(".git")


def configure(app: Sphinx, config: Config) -> None:
    if url := repository(config):
        buttons = {"binderhub_url": "https://mybinder.org", "notebook_interface": "jupyterlab"}
        if url.startswith("https://github.com/"):
            buttons["colab_url"] = "https://colab.research.google.com"
        config.html_theme_options.update(
            repository_url=url, launch_buttons=buttons, use_repository_button=True
        )


def point_colab(app: Sphinx, page: str, template: str, context: dict[str, Any], _: Any) -> None:
    branch = app.config.html_theme_options.get("repository_branch")
    for group in context.get("header_buttons", ()):
        for button in group.get("buttons", ()):
            if button.get("text") == "Colab":
                published = f"/blob/{SITE_BRANCH}/_sources/"
                button["url"] = button["url"].replace(f"/blob/{branch}/", published)
