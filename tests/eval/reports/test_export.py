import base64
import csv
import hashlib
import inspect
import json
from html.parser import HTMLParser
from pathlib import Path
from xml.etree import ElementTree

import pytest

from rummy500.agents import load_agent
from rummy500.agents.baselines.levels import Baseline
from rummy500.agents.trained.weights import NEWEST, Weights, champion_weights
from rummy500.env import Rules, Rummy500Error
from rummy500.eval import evaluate, save_results, tournament

SAMPLES = Path(__file__).parents[2] / "data"
ODD_NAME = '=1+1,"<script>$\\x$ [/b] 名'


@pytest.fixture(scope="module")
def rated():
    return tournament({ODD_NAME: "mellem", "random": "random"}, matches=20, seed=2**64 - 1)


def shape(value):
    """The keys of a JSON document, at every depth."""
    if isinstance(value, dict):
        return {key: shape(item) for key, item in value.items()}
    return shape(value[0]) if isinstance(value, list) else None


def test_json_and_csv_keep_the_fields_of_format_1(rated, tmp_path):
    for suffix in ("json", "csv"):
        save_results(rated, tmp_path / f"results-1.{suffix}")
    old, new = (json.loads((folder / "results-1.json").read_bytes()) for folder in (SAMPLES, tmp_path))
    assert (shape(new), new["format"]) == (shape(old), 1)
    old, new = ((folder / "results-1.csv").read_bytes().splitlines()[0] for folder in (SAMPLES, tmp_path))
    assert new == old


def test_a_saved_result_has_what_it_takes_to_repeat_it(tmp_path):
    result = evaluate("let", "mellem", rules=Rules.preset("swedish", 3, wrap=True), matches=3, seed=None)
    save_results(result, tmp_path / "one.JSON")
    (entry,) = json.loads((tmp_path / "one.JSON").read_text())["results"]
    rules = Rules.from_dict(entry["rules"])
    assert result == evaluate(entry["agent"], entry["opponent"], rules=rules, matches=3, seed=entry["seed"])
    assert entry["margin_ci95"] == [None, None]


def test_csv_has_a_row_a_result_and_no_formula(rated, tmp_path):
    save_results(rated, tmp_path / "all.csv")
    with (tmp_path / "all.csv").open(newline="", encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    assert {row["agent"] for row in rows} == {"svaer", "random", "'" + ODD_NAME}
    for row, result in zip(rows, rated.results, strict=True):
        figures = [float(row[column]) for column in ("win_rate", "ci95_low", "ci95_high", "margin", "elo")]
        assert figures == [result.win_rate, *result.ci95, result.margin, rated.ratings[result.agent].elo]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.text = set(), [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, data):
        self.text += data


@pytest.mark.slow
@pytest.mark.filterwarnings("error", "ignore::DeprecationWarning:matplotlib")  # An older one has some of its own.
def test_reports_are_self_contained_and_names_stay_text(rated, tmp_path):
    odd = Baseline("let")
    odd.name = ODD_NAME
    single = [evaluate("svaer", odd, matches=2), evaluate("svaer", "let", sprt=True)]
    for findings, results in ((rated, rated.results), (single, single)):
        save_results(findings, tmp_path / "report.html")
        page = Page(tmp_path / "report.html")
        assert not page.tags & {"script", "link", "iframe"}
        assert ODD_NAME in page.text
        assert all(f"{result.win_rate:.1%}" in page.text for result in results)
        assert len(page.links) >= 2
        for link in page.links:
            svg = base64.b64decode(link.removeprefix("data:image/svg+xml;base64,"), validate=True)
            assert ODD_NAME[:16] in "".join(ElementTree.fromstring(svg).itertext())


def test_bad_destinations_and_contents_are_refused(rated, tmp_path):
    for findings, name, message in [
        (rated, "results.txt", "which format"),
        (rated, "missing/results.csv", "folder that exists"),
        ([], "results.csv", "Save a result"),
        ("text", "results.csv", "Save a result"),
    ]:
        with pytest.raises(Rummy500Error, match=message):
            save_results(findings, tmp_path / name)
    assert not list(tmp_path.iterdir())


def test_a_result_names_the_weights_that_played_as_sha256sum_does(tmp_path):
    own = tmp_path / "own.safetensors"
    own.write_bytes(champion_weights("cards-v1").to_bytes(note="another file"))
    shipped = Path(inspect.getfile(Weights)).with_name(f"{NEWEST}.safetensors")
    own_hash, shipped_hash = (hashlib.sha256(path.read_bytes()).hexdigest() for path in (own, shipped))
    short = {"rules": Rules.preset(max_rounds=1), "matches": 2}

    result = evaluate(own, load_agent("champion"), **short)
    own.write_bytes(b"Training has gone on since.")
    save_results(result, tmp_path / "one.json")
    save_results(result, tmp_path / "one.csv")
    (entry,) = json.loads((tmp_path / "one.json").read_text())["results"]
    (row,) = csv.DictReader((tmp_path / "one.csv").read_text().splitlines())
    assert (entry["weights"], entry["opponent_weights"]) == ([own_hash], [shipped_hash])
    assert (row["weights"], row["opponent_weights"]) == (own_hash, shipped_hash)
    assert own_hash[:12] in result._repr_html_()

    assert evaluate("search:32:cards-v1", "let", **short).weights[1:] == (shipped_hash,)  # It borrows the critic.
    sides = {r.agent: (r.weights, r.opponent_weights) for r in tournament(["champion"], **short).results}
    assert sides == {NEWEST: ((shipped_hash,), ()), "svaer": ((), (shipped_hash,))}


def test_a_notebook_shows_tables_in_which_names_stay_text(rated, tmp_path):
    for findings, results in ((rated, rated.results), (rated.results[0], rated.results[:1])):
        (tmp_path / "cell.html").write_text(findings._repr_html_(), encoding="utf-8")
        page = Page(tmp_path / "cell.html")
        assert "table" in page.tags and "script" not in page.tags
        assert all(result.agent in page.text and f"{result.win_rate:.1%}" in page.text for result in results)
