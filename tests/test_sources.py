import hashlib
import io
import sys
import tarfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from phrasesim.datasets import sources
from phrasesim.datasets.sources import Source, fetch, locate
from phrasesim.errors import DataUnavailableError
from phrasesim.io.archives import Archive

CONTENT = b"real data\n" * 500
SHA256 = hashlib.sha256(CONTENT).hexdigest()


def tar(mode, members):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, data in members.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return buffer.getvalue()


ARCHIVE = tar(
    "w:gz", {"repo-1/text/b.txt": b"two", "repo-1/README": b"no", "repo-1/text/a.txt": b"one"}
)


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PHRASESIM_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.delenv("PHRASESIM_MIRROR", raising=False)
    monkeypatch.delenv("PHRASESIM_OFFLINE", raising=False)
    (tmp_path / "cache").mkdir()
    return tmp_path / "cache"


@pytest.fixture
def server(cache):
    """A loopback server: `server.at(...)` makes addresses, and `server.asked` lists requests."""
    asked, release = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            asked.append(self.path)
            if self.path == "/silent":
                release.wait()
                return
            if self.path in ("/429", "/503", "/busy") and (
                self.path == "/busy" or asked.count(self.path) < 3
            ):
                self.send_error(429 if self.path == "/429" else 503)
                return
            body = {
                "/429": CONTENT,
                "/503": CONTENT,
                "/good": CONTENT,
                "/cut": CONTENT,
                "/wrong": b"<html>",
                "/archive": ARCHIVE,
            }.get(self.path)
            self.send_response(200 if body else 404)
            if self.path != "/archive":  # archives are made on the fly, with no length
                self.send_header("Content-Length", str(len(body or b"")))
            self.end_headers()
            self.wfile.write((body or b"")[: 100 if self.path == "/cut" else None])

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        http.asked = asked
        http.at = lambda *names: [f"http://127.0.0.1:{http.server_port}/{name}" for name in names]
        yield http
        release.set()
        http.shutdown()


def test_falls_back_through_bad_addresses_and_then_uses_the_cache(server, capsys):
    source = Source("data.txt", SHA256, server.at("missing", "cut", "wrong", "good"))
    assert locate(source).read_bytes() == locate(source).read_bytes() == CONTENT
    assert server.asked == ["/missing", "/cut", "/wrong", "/good"]
    assert "100%" in capsys.readouterr().err


@pytest.mark.parametrize("fault", ["cut", "wrong", "silent"])
def test_a_failed_download_leaves_nothing(server, cache, fault, monkeypatch):
    monkeypatch.setattr(sources, "TIMEOUT_SECONDS", 0.2)
    with pytest.raises(DataUnavailableError, match=fault):
        locate(Source("data.txt", SHA256, server.at(fault)))
    assert not list(cache.iterdir())


@pytest.mark.parametrize("status", ["429", "503"])
def test_a_busy_server_is_asked_again(server, monkeypatch, status):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    assert locate(Source("data.txt", SHA256, server.at(status))).read_bytes() == CONTENT
    assert server.asked == [f"/{status}"] * 3


def test_a_server_that_stays_busy_is_given_up(server, cache, monkeypatch):
    monkeypatch.setattr("time.sleep", lambda seconds: None)
    with pytest.raises(DataUnavailableError, match="503"):
        locate(Source("data.txt", SHA256, server.at("busy")))
    assert len(server.asked) == 1 + sources.RETRIES
    assert not list(cache.iterdir())


@pytest.mark.parametrize("content", [CONTENT, b"another version"])
def test_gensims_folder_is_a_mirror_if_its_copy_is_right(server, tmp_path, monkeypatch, content):
    (tmp_path / "gensim/test/test_data").mkdir(parents=True)
    (tmp_path / "gensim/__init__.py").touch()
    (tmp_path / "gensim/test/test_data/data.txt").write_bytes(content)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "gensim", raising=False)
    assert locate(Source("data.txt", SHA256, server.at("good"))).read_bytes() == CONTENT
    assert server.asked == ([] if content == CONTENT else ["/good"])


def test_a_benchmark_is_downloaded_ahead_only_if_the_book_needs_it(monkeypatch):
    entry = {"file": "new.txt", "sha256": SHA256, "urls": []}
    monkeypatch.setitem(sources.rated_benchmarks(), "new", entry)
    assert "new.txt" in sources.benchmark_files(everything=True).keys() - sources.benchmark_files()
    entry["in_book"] = True
    assert "new.txt" in sources.benchmark_files()


def test_a_damaged_cache_is_replaced(server, cache):
    (cache / "data.txt").write_bytes(CONTENT[:-1])
    assert locate(Source("data.txt", SHA256, server.at("good"))).read_bytes() == CONTENT


def test_the_mirror_comes_before_a_download_and_fetch_copies_it(
    server, cache, tmp_path, monkeypatch
):
    (tmp_path / "data.txt").write_bytes(CONTENT)
    monkeypatch.setenv("PHRASESIM_MIRROR", str(tmp_path))
    assert fetch(Source("data.txt", SHA256, server.at("good"))) == cache / "data.txt"
    assert (cache / "data.txt").read_bytes() == CONTENT
    assert not server.asked


def test_offline_with_a_damaged_mirror_says_both(server, tmp_path, monkeypatch):
    (tmp_path / "data.txt").write_bytes(b"damaged")
    monkeypatch.setenv("PHRASESIM_MIRROR", str(tmp_path))
    monkeypatch.setenv("PHRASESIM_OFFLINE", "1")
    with pytest.raises(DataUnavailableError, match=r"fails its checksum.*PHRASESIM_OFFLINE"):
        locate(Source("data.txt", SHA256, server.at("good")))
    assert not server.asked


def test_an_archive_is_checked_by_content(server, tmp_path):
    one, two = (hashlib.sha256(text).hexdigest() for text in (b"one", b"two"))
    digest = hashlib.sha256(f"{one}  text/a.txt\n{two}  text/b.txt\n".encode()).hexdigest()
    archive = Archive("corpus.tar.xz", digest, server.at("wrong", "archive"), r"text/.*\.txt")
    assert dict(archive.read(locate(archive))) == {"text/a.txt": b"one", "text/b.txt": b"two"}

    repacked = tmp_path / "repacked"
    repacked.write_bytes(tar("w:xz", {"other/text/a.txt": b"one", "other/text/b.txt": b"two"}))
    assert archive.digest(repacked) == digest
    repacked.write_bytes(repacked.read_bytes()[:60])
    assert archive.digest(repacked) != digest


def test_fetch_offline_is_one_line(cache, run, monkeypatch):
    monkeypatch.setenv("PHRASESIM_OFFLINE", "1")
    status, _, error = run("fetch")
    assert (status, error.count("\n")) == (2, 1)
    assert "phrase_similarities.txt" in error
