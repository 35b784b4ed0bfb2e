"""The plain form of a chapter, and where a site may go. Nothing here runs a notebook."""

import re
import shutil

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output
from pybtex.database import parse_string

from phrasesim import folders
from phrasesim.book import BuildError, markup, references
from phrasesim.book.build import build
from phrasesim.book.lab import chapters_to_edit
from phrasesim.errors import InputError


def noted(**values):
    output = new_output("display_data", metadata={"phrasesim": {"values": values}})
    return new_code_cell(outputs=[output])


def filled(pages):
    index = markup.Index(pages)
    for name, page in pages.items():
        index.fill(name, page)
    return index


def test_numbers_and_links_are_rewritten_and_examples_are_not():
    table = '<caption><a id="tab-b"></a><b>Table.</b> Second</caption>'
    chapter = new_notebook(
        cells=[
            new_markdown_cell(
                '<a id="tab-a"></a>**Table 9.9.** First: <span data-value="r">0.1</span>\n\n'
                '<a id="eq-x"></a>\n\n$$\nx \\tag{7.7}\n$$\n\n`<span data-value="r">?</span>`'
            ),
            new_code_cell(outputs=[new_output("display_data", {"text/html": table})]),
            noted(r="< 0.5"),
        ]
    )
    other = markup.as_page(
        '<span data-value="02-x:r">?</span> [Table](#tab-b) [their eq. 3](old.ipynb#eq-x)'
    )
    pages = {"chapters/02-x.ipynb": chapter, "docs/other.md": other}
    for _ in range(2):
        assert not filled(pages).faults
        assert chapter.cells[0].source == (
            '<a id="tab-a"></a>**Table 2.1.** First: <span data-value="r">&lt; 0.5</span>\n\n'
            '<a id="eq-x"></a>\n\n$$\nx \\tag{2.1}\n$$\n\n`<span data-value="r">?</span>`'
        )
        assert other.cells[0].source == (
            '<span data-value="02-x:r">&lt; 0.5</span> [Table 2.2](../chapters/02-x.ipynb#tab-b) '
            "[their eq. 3](../chapters/02-x.ipynb#eq-x)"
        )


def test_an_unknown_value_and_a_repeated_label_are_faults():
    text = '<a id="twice"></a> <a id="twice"></a> <span data-value="gone">0.3</span>'
    faults = filled({"docs/a.md": markup.as_page(text)}).faults
    assert [fault.split()[-2:] for _, fault in faults] == [["twice", "too"], ["value", "gone"]]


def test_bibtex_has_what_the_sources_give_and_no_more(root, tmp_path):
    (tmp_path / "chapters").mkdir()
    shutil.copy(root / "chapters/references.bib", tmp_path / "chapters")
    (tmp_path / "CITATION.cff").write_text(
        "title: A book\nurl: https://example.org/a_b\n"
        "authors:\n- name: the A and B group\n- {family-names: Family, given-names: Given}\n"
    )
    page = markup.as_page("```bibtex\n@misc{phrasesim}\n@inproceedings{blacoe2012}\n```")
    for _ in range(2):
        references.write_in({"chapters/a.md": page}, tmp_path)
        own, paper = parse_string(page.cells[0].source[9:-3], "bibtex").entries.values()
        assert dict(own.fields) == {"title": "{A book}", "url": "https://example.org/a_b"}
        assert list(map(str, own.persons["author"])) == ["{the A and B group}", "Family, Given"]
        assert (str(paper.persons["author"][1]), paper.fields["year"]) == (
            "Lapata, Mirella",
            "2012",
        )
    with pytest.raises(BuildError, match="no entry nobody2000"):
        references.write_in({"a.md": markup.as_page("```bibtex\n@misc{nobody2000}\n```")}, tmp_path)


def test_an_article_gets_a_byline_and_the_references_that_it_cites(root, tmp_path):
    (tmp_path / "chapters").mkdir()
    shutil.copy(root / "chapters/references.bib", tmp_path / "chapters")
    (tmp_path / "CITATION.cff").write_text(
        "version: 1.2.3\nlicense: [CC-BY-4.0, MIT]\nauthors: [{family-names: B, given-names: A}]"
    )
    text = "# Title\n\n**Abstract.** As in [Plate (1995)](references.md#plate1995).\n"
    article, cited = references.as_article(text, tmp_path).split("## References")
    assert "By A B · Version 1.2.3 · Text licence: CC-BY-4.0 · Code licence: MIT" in article
    assert re.findall(r"(?m)^- (\w+)", cited) == ["Plate"]
    assert references.as_article("# A chapter", tmp_path) == "# A chapter"


def test_whatever_draws_on_a_notebook_that_was_not_run_is_found_at_second_hand():
    pages = {
        "chapters/a.ipynb": markup.as_page('<a id="fig-a"></a>**Figure.**'),
        "chapters/b.ipynb": new_notebook(metadata={"phrasesim": {"after": ["a"]}}),
        "chapters/number.md": markup.as_page('<span data-value="b:n">1</span>'),
        "chapters/figure.md": markup.as_page("![alt](../figures/fig-a.svg)"),
        "docs/example.md": markup.as_page('`<span data-value="a:n">?</span>`'),
    }
    assert markup.drawing_on({"chapters/a.ipynb"}, pages) == set(pages) - {"docs/example.md"}
    assert not markup.drawing_on(set(), pages)


def test_no_committed_number_is_stale_and_no_chapter_needs_sphinx(root):
    pages = markup.read_pages(root)
    references.write_in(pages, root)
    assert not filled(pages).faults
    for name, page in pages.items():
        text = markup.serialize(name, page)
        assert text == (root / name).read_text(encoding="utf-8"), "run: phrasesim refresh --text"
        if name.startswith("chapters/"):
            prose = "\n".join(cell.source for cell in page.cells if cell.cell_type == "markdown")
            assert not re.findall(r"(?m)\{[\w:]+\}`|^(?:```|:::)\{|^\(.*\)=$", prose), name


def test_a_students_copies_have_no_solutions_and_every_link_leads_to_a_file(tmp_path):
    (tmp_path / "discussion.md").write_text("my notes")
    folder = chapters_to_edit(tmp_path, student=True)
    assert (folder / "discussion.md").read_text() == "my notes"
    followed = 0
    for path in folder.glob("*.ipynb"):
        cells = nbformat.read(path, 4).cells
        assert not [cell for cell in cells if "solution" in markup.tags(cell)]
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        for link in re.finditer(markup.LINK, prose):
            if link["path"] and not markup.is_external(link["path"]):
                assert ".." not in link["path"]
                assert (folder / link["path"]).is_file(), (path.name, link[0])
                followed += 1
    assert followed > 50


def test_a_site_that_was_not_built_here_or_was_edited_is_refused_before_the_build(tmp_path):
    (tmp_path / "index.html").write_text("another Sphinx site")
    with pytest.raises(InputError, match="holds no built site"):
        build(tmp_path)
    folders.write_record(tmp_path, {"index.html": b"as it was built"}, "site")
    with pytest.raises(InputError, match=r"index\.html has been changed"):
        build(tmp_path)
