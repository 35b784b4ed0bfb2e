"""The survey in Chromium. The browser is offline, and DataPipe is a mock on the loopback."""

import csv
import io
import json
import re
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread

import pytest
from playwright.sync_api import expect

from phrasesim import load_stimuli, read_rankings
from phrasesim.experiments.ranking import condition_means
from phrasesim.io.rankings import read_participants
from phrasesim.survey import write_survey

pytestmark = pytest.mark.book

DONE = "http://127.0.0.1/done?cc=C0FFEE"
HOSTILE = [
    "</script><script>window.ran = 1</script>",
    '<img src=x onerror="window.ran = 1">',
    "=1+1 'é' $script",
]


@pytest.fixture
def survey(stimuli, tmp_path):
    """Writes a survey of the paper's first two items, and gives its address."""

    def survey(name="survey", consent=None, **options):
        path = tmp_path / f"{name}.html"
        write_survey(path, stimuli.query("item <= 2"), "similarity", consent, **options)
        return path.as_uri()

    return survey


@pytest.fixture(scope="module")
def phone(browser):
    """One page serves every test, since opening one costs more than most tests do."""
    context = browser.new_context(
        offline=True,
        has_touch=True,
        is_mobile=True,
        viewport={"width": 390, "height": 720},
        permissions=["clipboard-read", "clipboard-write"],
    )
    context.clock.install()
    yield context.new_page()
    context.close()


@pytest.fixture
def visit(phone, tmp_path):
    """Opens an address with nothing stored. An error, or a request with no mock, fails the test."""
    faults = []

    def refuse(route):
        faults.append(route.request.url)
        route.abort()

    def visit(address):
        phone.goto(address)
        return phone

    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda line: "Security Policy" in line.text and faults.append(line.text),
    }
    for event, listener in listeners.items():
        phone.on(event, listener)
    phone.route(re.compile("^http"), refuse)
    yield visit
    (tmp_path / "blank.html").touch()
    phone.goto((tmp_path / "blank.html").as_uri())
    phone.evaluate("localStorage.clear()")
    phone.unroute_all()
    for event, listener in listeners.items():
        phone.remove_listener(event, listener)
    assert not faults


def button(page, name):
    return page.get_by_role("button", name=name)


def press(page, *names):
    """Each must be the one button on show with that text. This is ten times as quick as a tap."""
    page.evaluate(
        """names => names.forEach(name => {
            const fits = button => button.checkVisibility() && button.textContent.includes(name);
            const found = [...document.querySelectorAll("button:enabled")].filter(fits);
            if (found.length !== 1) throw new Error(`${found.length} buttons say ${name}`);
            found[0].click();
        })""",
        list(names),
    )


def tap(page, *names):
    """Taps slowly enough that no two make a double tap."""
    for name in names:
        button(page, name).tap()
        page.clock.fast_forward(1000)


def heading(page):
    return page.locator("h1:visible").inner_text()


def rank(page, items=1):
    """Ranks straight down the screen, and moves on."""
    for _ in range(items):
        page.evaluate("[...choices.children, next].forEach(button => button.click())")


def finish(page):
    press(page, "I agree", "Start")
    rank(page, 2)


def save(page, path):
    with page.expect_download() as download:
        press(page, "Save")
    download.value.save_as(path)
    return path


def rows_in(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def saved_rows(page, folder):
    return rows_in(save(page, folder / "answers.csv").read_text("utf-8"))


def test_a_whole_survey_reaches_the_analysis(visit, stimuli, tmp_path, run, root):
    said = run("survey", "--task", "transformation", "--out", tmp_path / "survey.html")[2]
    page = visit((tmp_path / "survey.html").as_uri())
    press(page, "I agree", "Start")
    phrase = stimuli.set_index(["item", "condition"])["phrase"]
    item_of = {text: item for item, text in phrase[:, "base"].items()}
    wanted = {base: [phrase[item, code] for code in "PMNA"] for base, item in item_of.items()}
    screens = page.evaluate(
        """wanted => Object.keys(wanted).map(() => {
            const shown = [...choices.children].map(button => button.lastChild.innerText);
            const screen = [base.innerText, shown];
            wanted[base.innerText].forEach(text => choices.children[shown.indexOf(text)].click());
            next.click();
            return screen;
        })""",
        wanted,
    )
    seen = {item_of[base]: shown for base, shown in screens}

    assert page.locator("#comparison").is_hidden()
    saved = save(page, tmp_path / "answers.csv")
    first_row = page.locator("#means tr").first.inner_text().split("\t")
    assert first_row == ["meaning preserved", "2.00", "1.72", "3.50"]
    rankings = read_rankings(saved)
    assert condition_means(rankings)["mean_rank"].tolist() == [2, 1, 4, 3]
    assert set(rankings["task"]) == {"transformation"}
    for row in rankings.itertuples():
        assert (
            seen[row.item][int(row.position) - 1] == phrase[row.item, row.condition] == row.phrase
        )
    assert list(seen) != sorted(seen)
    assert rankings.query("condition == 'M'")["position"].nunique() > 1

    first = rows_in(saved.read_text())[0]
    assert list(first) == list(rows_in((root / "tests/stored/survey-v2.csv").read_text())[0])
    assert first["format_version"] == "2"
    assert first["survey"] in said
    assert first["participant"] == first["run"] == page.locator("#code strong").inner_text()


def test_text_stays_text_on_a_phone_and_in_the_file(visit, tmp_path):
    with (tmp_path / "own.csv").open("w", newline="", encoding="utf-8") as file:
        rows = [["=item", c, p] for c, p in zip(["base", "+x", 'say "y"'], HOSTILE, strict=True)]
        csv.writer(file).writerows([["item", "condition", "phrase"], *rows])
    consent = tmp_path / "consent.txt"
    consent.write_bytes("<b>Café</b> rules:\r\n- one\r\n- two\r\n\r\nSecond.".encode())
    write_survey(tmp_path / "own.html", load_stimuli(tmp_path / "own.csv"), "similarity", consent)
    page = visit((tmp_path / "own.html").as_uri() + "?id==<i>me</i>")
    paragraphs = page.locator("#consent p").all_inner_texts()
    assert paragraphs[:2] == ["<b>Café</b> rules:\n- one\n- two", "Second."]
    assert "=<i>me</i>" in page.locator("#linked-id").inner_text()
    tap(page, "I agree", "Start")
    assert heading(page) == HOSTILE[0]
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    tap(page, f"{HOSTILE[1]}, not ranked", f"{HOSTILE[2]}, not ranked", "Finish")
    assert page.evaluate("window.ran") is None

    rows = saved_rows(page, tmp_path)
    assert not any(cell.startswith(tuple("=+-@")) for row in rows for cell in row.values())
    rankings = read_rankings(tmp_path / "answers.csv")
    assert rankings[["participant", "item", "condition", "rank", "phrase"]].to_numpy().tolist() == [
        ["=<i>me</i>", "=item", "+x", 1, HOSTILE[1]],
        ["=<i>me</i>", "=item", 'say "y"', 2, HOSTILE[2]],
    ]
    press(page, "Copy")
    (tmp_path / "pasted.txt").write_text(page.locator("#text").input_value())
    assert read_rankings(tmp_path / "pasted.txt").equals(rankings)


def test_right_to_left_phrases_start_on_the_right(visit, stimuli, tmp_path):
    hebrew = stimuli.query("item == 1").assign(phrase=[f"חתול על שולחן {n}." for n in range(5)])
    write_survey(tmp_path / "own.html", hebrew, "similarity")
    page = visit((tmp_path / "own.html").as_uri())
    press(page, "I agree", "Start")
    expect(page.locator("#base")).to_have_css("direction", "rtl")
    number, text = (span.bounding_box() for span in page.locator("#choices span").all()[:2])
    assert number["x"] > text["x"]


def test_the_keyboard_alone_gives_an_id_ranks_corrects_and_saves(visit, survey, tmp_path):
    page = visit(survey(ask_id=True))

    def keys(names):
        for key in names.split():
            page.keyboard.press(key)

    assert "not anonymous" in page.locator("#consent").inner_text()
    keys("Tab Space Enter")
    assert page.locator("#welcome").is_visible()
    keys("0 0 7 Enter Tab Enter")
    keys("Tab Space Space Tab Enter Shift+Tab Enter Tab Tab Space Tab Space")
    assert page.locator(".rank").all_inner_texts() == ["2", "1", "3", "4"]
    keys("Tab Tab Enter Enter")
    assert page.locator("#status").inner_text() == "0 of 4 ranked"
    keys("Tab Space " * 4 + "Tab Tab Enter")
    with page.expect_download() as download:
        keys("Tab Enter")
    rows = rows_in(download.value.path().read_text())
    assert [row["rank"] for row in rows] == [*"21341234"]
    assert {row["participant"] for row in rows} == {"007"}
    assert download.value.suggested_filename in page.locator("#outcome").inner_text()


def test_a_double_tap_counts_once_and_finish_can_be_undone(visit, stimuli, tmp_path):
    # The second item is so long that one of its phrases lies where Next was, in either order.
    own = stimuli.query("item <= 2").copy()
    own.loc[own["item"] == 2, "phrase"] += " and so on" * 4
    write_survey(tmp_path / "own.html", own, "similarity")
    page = visit((tmp_path / "own.html").as_uri())
    page.evaluate("run.trials.sort((a, b) => a.item - b.item)")
    press(page, "I agree", "Start")
    page.evaluate("[...choices.children].forEach(button => button.click())")
    box = page.locator("#next").bounding_box()
    point = [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2]
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    page.touchscreen.tap(*point)
    page.touchscreen.tap(*point)
    assert page.locator("#count").inner_text() == "Item 2 of 2"
    assert page.locator("#status").inner_text() == "0 of 4 ranked"
    for ranked in (1, 0):
        page.clock.fast_forward(1000)
        page.touchscreen.tap(*point)
        page.touchscreen.tap(*point)
        assert page.locator("#status").inner_text() == f"{ranked} of 4 ranked"

    page.clock.resume()
    rank(page)
    press(page, "Back to the items")
    assert page.locator("#status").inner_text() == "4 of 4 ranked"


def return_code(page):
    return page.locator("#leaving .return-code").inner_text()


def carry_on(page, key):
    page.get_by_label("To carry on").fill(key)
    press(page, "Find my answers")


def stored(page):
    return page.evaluate("JSON.stringify(localStorage)")


def assert_no_button_opens_a_run(page, *secrets):
    """Not even a hidden part of the page holds a secret, before or after any one button."""
    assert heading(page) == "Are you new here?"
    names = page.locator("button:visible").all_inner_texts()
    assert names == ["Start as a new person", "Find my answers"]
    for name in reversed(names):
        press(page, name)
        assert not page.locator("#trial:visible, #end:visible").count()
        everything = page.url + page.locator("main").text_content()
        assert not [secret for secret in secrets if secret in everything]


def begin_as(page, way, name):
    if way == "typed":
        page.get_by_label("Your ID").fill(name)
    press(page, "I agree", "Start")


@pytest.mark.parametrize("way", ["typed", "linked", "anonymous"])
@pytest.mark.parametrize("items", [1, 2], ids=["unfinished", "finished"])
def test_an_unsaved_run_waits_for_its_owner_alone(way, items, visit, survey, tmp_path):
    address = survey(ask_id=way == "typed")
    first, second = (address + f"?id={name}" * (way == "linked") for name in ("ann-1", "bob-2"))
    page = visit(first)
    begin_as(page, way, "ann-1")
    rank(page, items)
    code = return_code(page)
    page.goto("about:blank")
    page.go_back()
    assert_no_button_opens_a_run(page, "ann-1", code)
    page.reload()
    carry_on(page, "bob-2")
    assert "No answers here" in page.locator("#no-match").inner_text()
    assert_no_button_opens_a_run(page, "ann-1", code)

    page.goto(second)
    if way != "linked":
        press(page, "new person")
    begin_as(page, way, "bob-2")
    rank(page, 2)
    theirs = saved_rows(page, tmp_path)[0]

    page.goto(first)
    if way == "linked":
        press(page, "Continue")
    else:
        carry_on(page, " Ann-1" if way == "typed" else code.lower())
    assert theirs["run"] not in stored(page)
    rank(page, 2 - items)
    rows = saved_rows(page, tmp_path)
    assert len(rows) == 8
    assert rows[0]["run"] != theirs["run"]
    assert rows[0]["participant"] == (rows[0]["run"] if way == "anonymous" else "ann-1")


@pytest.mark.parametrize("end", ["the next person", "another survey", "time", "time, closed"])
def test_a_run_that_was_handed_in_opens_only_by_its_code_and_does_not_last(
    end, visit, survey, tmp_path
):
    address = survey()
    page = visit(address + "?id=ann-1")
    finish(page)
    secrets = "ann-1", return_code(page), saved_rows(page, tmp_path)[0]["run"]
    # What a page is told when it goes into the browser's memory, and when Back brings it out.
    page.evaluate(
        """["pagehide", "pageshow"].forEach(
            name => dispatchEvent(new PageTransitionEvent(name, {persisted: true})))"""
    )
    assert_no_button_opens_a_run(page, *secrets)
    page.goto(address + "?id=ann-1")
    carry_on(page, "ann-1")
    assert_no_button_opens_a_run(page, *secrets[1:])
    page.reload()
    carry_on(page, secrets[1])
    assert page.locator("#completion-code").inner_text() == secrets[2]

    if end == "time":
        page.clock.fast_forward("31:00")
    elif end == "time, closed":
        page.goto("about:blank")
        page.clock.fast_forward("31:00")
        page.goto(address)
    else:
        page.goto(address if end == "the next person" else survey("other", ask_id=True) + "?id=b")
        press(page, *["new person"] * (end == "the next person"), "I agree")
    assert not [secret for secret in secrets if secret in stored(page)]
    assert page.locator("#end").is_hidden()


@pytest.mark.parametrize("own_device", [False, True])
def test_a_run_left_on_the_screen_is_put_away_unless_the_device_is_ones_own(
    own_device, visit, survey
):
    page = visit(survey())
    press(page, "I agree")
    page.get_by_label("Only I use").set_checked(own_device)
    press(page, "Start")
    rank(page)
    code = return_code(page)
    page.clock.fast_forward("59:00")
    assert page.locator("#trial").is_visible() == own_device
    page.reload()
    press(page, "Continue") if own_device else carry_on(page, code)
    assert page.locator("#count").inner_text() == "Item 2 of 2"


def test_a_start_in_another_tab_puts_a_run_away_and_keeps_it(visit, survey):
    page = visit(survey())
    press(page, "I agree", "Start")
    rank(page)
    code = return_code(page)
    with page.context.new_page() as other_tab:
        other_tab.goto(page.url)
        press(other_tab, "new person", "I agree", "Pause")
        expect(page.locator("#earlier")).to_be_visible()
    carry_on(page, code)
    assert page.locator("#count").inner_text() == "Item 2 of 2"


@pytest.mark.parametrize("release", ["bcacaa9", "5c225b9"])
def test_runs_that_version_2_left_go_on(release, visit, stimuli, tmp_path, root):
    """Each release's page stored these: a typed ID, an ID in the link, and no ID."""
    runs = json.loads((root / f"tests/stored/survey-runs-{release}.json").read_text())
    for name, ask_id in (("asks", True), ("plain", False)):
        few = stimuli.query("item <= 2")
        write_survey(tmp_path / f"{name}.html", few, "similarity", ask_id=ask_id)
    asks, plain = ((tmp_path / f"{name}.html").as_uri() for name in ("asks", "plain"))
    page = visit(plain)
    page.evaluate("runs => Object.assign(localStorage, runs)", runs)
    codes = {run["id"]: run["code"] for run in map(json.loads, runs.values())}
    for address, key, name in (
        (asks, "typed-1", "typed-1"),
        (plain + "?id=linked-2", None, "linked-2"),
        (plain, "mine", ""),
    ):
        page.goto(address)
        carry_on(page, key) if key else press(page, "Continue")
        assert page.locator("#count").inner_text() == "Item 2 of 2"
        rank(page)
        rows = saved_rows(page, tmp_path)
        assert (len(rows), rows[0]["run"]) == (8, codes[name])
        assert rows[0]["participant"] == (name or codes[name])
    assert "survey-2" not in stored(page)


def test_anyone_can_stop_and_erase_or_hand_in_a_part(visit, survey, tmp_path):
    page = visit(survey())
    assert page.evaluate("localStorage.length") == 0
    press(page, "I agree", "Start")
    rank(page)
    press(page, "Stop and erase", "go back", "Stop and erase", "Hand in the 1")
    rows = saved_rows(page, tmp_path)
    assert (len(rows), rows[0]["items"]) == (4, "2")
    assert page.locator("#code").is_hidden()
    press(page, "Back to the items")

    other_tab = page.context.new_page()
    other_tab.goto(page.url)
    carry_on(other_tab, return_code(page))
    press(page, "Stop and erase", "Erase my answers")
    expect(other_tab.locator("#welcome")).to_be_visible()
    other_tab.close()
    page.reload()
    assert page.locator("#welcome").is_visible()
    assert page.evaluate("localStorage.length") == 0


def test_other_terms_or_another_link_do_not_resume_a_run(visit, survey, tmp_path):
    (tmp_path / "consent.txt").write_text("Other terms.")
    address = survey()
    page = visit(address + "?utm_id=7")
    assert "ID" not in page.locator("#welcome").inner_text()
    press(page, "I agree")
    for other in (survey("other", tmp_path / "consent.txt"), address + "?id=a+b@c"):
        page.goto(other)
        assert page.locator("#welcome").is_visible()
    assert "not anonymous" in page.locator("#consent").inner_text()
    finish(page)
    assert saved_rows(page, tmp_path)[0]["participant"] == "a+b@c"
    page.goto(address)
    assert heading(page) == "Are you new here?"


def test_a_link_gives_its_id_in_any_spelling_or_else_the_page_asks(visit, survey):
    address = survey()
    for query in ("ID=s1", "prolific_pid=s1", "id=x&PROLIFIC_PID=s1", "pid={{x}}&Student-Id=s1"):
        assert "your ID as s1." in visit(f"{address}?{query}").locator("#welcome").inner_text()
    for gap in ("{{%PROLIFIC_PID%}}", "${e://Field/id}", "[ID]", "@X@user.id@X@", ""):
        page = visit(f"{address}?id={gap}")
        told = page.locator("#welcome").inner_text()
        assert "does not give your ID" in told
        assert "not anonymous" in told
    press(page, "I agree")
    assert page.get_by_label("Your ID").is_visible()


@pytest.mark.parametrize("way", ["That is not me", "new person", "Erase my answers"])
def test_the_next_person_does_not_inherit_the_id_in_the_link(way, visit, survey, tmp_path):
    page = visit(survey() + "?id=first")
    if way != "That is not me":
        finish(page)
        press(page, "Copy")
        expect(page.locator("#outcome")).to_contain_text("Copied")
        page.reload() if way == "new person" else press(page, "Clear")
    press(page, way)
    assert "first" not in page.url
    page.get_by_label("Your ID").fill("second")
    finish(page)
    assert saved_rows(page, tmp_path)[0]["participant"] == "second"


@pytest.mark.parametrize("ask_id", [False, True])
def test_a_half_finished_run_of_version_1_goes_on(ask_id, visit, stimuli, tmp_path, root):
    stored = json.loads((root / "tests/stored/survey-run-v1.json").read_text())
    write_survey(tmp_path / "survey.html", stimuli, "similarity", ask_id=ask_id)
    page = visit((tmp_path / "survey.html").as_uri())
    page.evaluate("stored => Object.assign(localStorage, stored)", stored)
    page.reload()
    carry_on(page, "mine")
    if ask_id:
        page.get_by_label("Your ID").fill("me")
        press(page, "I agree")
    assert page.locator("#count").inner_text() == "Item 3 of 30"
    assert page.locator("#status").inner_text() == "1 of 4 ranked"
    press(page, "Stop and erase", "Hand in the 2")
    [old] = map(json.loads, stored.values())
    rows = saved_rows(page, tmp_path)
    assert {row["run"] for row in rows} == {old["id"]}
    assert [int(row["item"]) for row in rows[::4]] == [t["item"] + 1 for t in old["trials"][:2]]
    assert [row["rank"] for row in rows] == [*"43214321"]
    press(page, "Clear", "Erase my answers")
    assert page.evaluate("localStorage.length") == 0


@pytest.mark.parametrize("allowed", [True, False])
def test_copied_text_reads_like_the_file(allowed, visit, stimuli, tmp_path):
    write_survey(tmp_path / "survey.html", stimuli, "similarity")
    page = visit((tmp_path / "survey.html").as_uri() + "?id=Zoë 007")
    press(page, "I agree", "Start")
    rank(page, 30)
    if not allowed:
        page.evaluate("() => { navigator.clipboard.writeText = () => Promise.reject() }")
    button(page, "Copy").tap()
    if not allowed:
        expect(page.locator("#outcome")).to_contain_text("Select all")
        page.locator("#text").press("ControlOrMeta+c")
    expect(page.locator("#outcome")).to_contain_text("Copied")
    text = page.evaluate("navigator.clipboard.readText()")
    assert len(text) < 1000
    pasted, saved = tmp_path / "pasted.txt", save(page, tmp_path / "answers.csv")
    pasted.write_text(text)
    assert len(read_rankings(pasted)) == 120
    assert read_rankings(pasted).equals(read_rankings(saved))
    rolls = [read_participants(file).drop(columns="file") for file in (pasted, saved)]
    assert rolls[0].equals(rolls[1])


class DataPipe(BaseHTTPRequestHandler):
    """Answers as DataPipe's API reference says, after any replies that a test has lined up."""

    def do_POST(self):
        sent = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.names.append(sent["filename"])
        if self.server.replies:
            status, error = self.server.replies.pop(0)
        elif self.headers["Content-Type"] != "application/json" or sent["experimentID"] != "abc123":
            status, error = 400, "EXPERIMENT_NOT_FOUND"
        elif "trial_type" not in rows_in(sent["data"])[0]:
            status, error = 400, "INVALID_DATA"
        else:
            status, error = 201, None
        if status < 300:
            self.server.stored.append(sent["data"])
        self.send_response(status)
        self.end_headers()
        self.wfile.write(
            b"<h1>Bad gateway" if status == 502 else json.dumps({"error": error}).encode()
        )

    def log_message(self, *_):
        pass


@pytest.fixture
def datapipe():
    with HTTPServer(("127.0.0.1", 0), DataPipe) as server:
        server.replies, server.names, server.stored, server.up = [], [], [], True
        Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def prolific(visit, survey, datapipe):
    """A participant from Prolific who has ranked everything, and has sent nothing yet."""

    def to_the_mock(route):
        if not datapipe.up:
            return route.abort("internetdisconnected")
        mock = HTTPConnection(*datapipe.server_address)
        mock.request("POST", "/api/data/", route.request.post_data_buffer, route.request.headers)
        reply = mock.getresponse()
        headers = {"Access-Control-Allow-Origin": "*"}
        return route.fulfill(status=reply.status, body=reply.read(), headers=headers)

    page = visit(survey(datapipe="abc123", completion_url=DONE) + "?PROLIFIC_PID=5e12")
    page.route("https://pipe.jspsych.org/api/data/", to_the_mock)
    page.route(DONE, lambda route: route.fulfill(body="done"))
    finish(page)
    assert not datapipe.names
    assert page.locator("#complete").is_hidden()
    return page


@pytest.mark.parametrize(
    ("replies", "requests"),
    [([], 1), ([(202, None)], 1), ([(400, "FILE_EXISTS")], 2), ([(400, "OSF_FILE_EXISTS")], 2)],
    ids=["stored", "queued", "name taken", "name taken, older code"],
)
def test_datapipe_gets_the_file_once(replies, requests, prolific, datapipe, tmp_path):
    datapipe.replies += replies
    press(prolific, "Send")
    expect(prolific.locator("#outcome")).to_have_text("Your answers were sent.")
    prolific.clock.run_for(2000)
    prolific.wait_for_url(DONE)
    assert len(datapipe.names) == len(set(datapipe.names)) == requests
    [text] = datapipe.stored
    (tmp_path / "sent.csv").write_bytes(text.encode())
    assert read_rankings(tmp_path / "sent.csv")["participant"].tolist() == ["5e12"] * 8


def test_whatever_goes_wrong_with_datapipe_the_answers_can_be_saved(prolific, datapipe, tmp_path):
    save(prolific, tmp_path / "early.csv")
    assert "not yet sent" in prolific.locator("#outcome").inner_text()
    assert prolific.locator("#complete").is_hidden()
    # A change of mind makes that copy stale.
    press(prolific, "Back to the items")
    for _ in range(2):
        prolific.locator("#choices button").first.press("Enter")
    press(prolific, "Finish")
    for replies, reason in (
        ([(400, "SESSION_LIMIT_REACHED")], "SESSION_LIMIT_REACHED"),
        ([(500, "DATA_PERSIST_ERROR")], "DATA_PERSIST_ERROR"),
        ([(502, None)], "status 502"),
        ([(400, "FILE_EXISTS")] * 2, "FILE_EXISTS"),
        ([], "no connection"),
    ):
        datapipe.replies, datapipe.up = replies, bool(replies)
        press(prolific, "Send" if "LIMIT" in reason else "send again")
        expect(prolific.locator("#outcome")).to_contain_text(f"could not be sent ({reason})")
        assert prolific.locator("#complete").is_hidden()
    rows = saved_rows(prolific, tmp_path)
    prolific.clock.run_for(5000)
    assert prolific.get_by_role("link", name="Complete").get_attribute("href") == DONE
    code = return_code(prolific)
    prolific.reload()
    carry_on(prolific, code)
    assert prolific.get_by_role("link", name="Complete").is_visible()

    datapipe.up = True
    press(prolific, "send again")
    prolific.wait_for_url(DONE)
    assert list(map(rows_in, datapipe.stored)) == [rows]


def test_erasing_during_a_send_says_that_the_answers_may_arrive(prolific):
    prolific.evaluate("() => { fetch = () => new Promise(() => {}) }")
    press(prolific, "Send", "Stop and erase")
    told = prolific.locator("#erasing").inner_text()
    assert "may have arrived" in told
    assert "not been handed in" not in told
    press(prolific, "Erase my answers")
    assert "may have arrived" in prolific.locator("#erased").inner_text()
