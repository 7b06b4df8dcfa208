import bz2
import io
import lzma
import pickle
import tarfile
import threading
import zipfile
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from fairfit import UserError
from fairfit.config.params import Reading
from fairfit.tables.ingestion import read_cells
from fairfit.tables.notes import UnversionedUrl

CSV = b"n,k\n1,a\n2,b\n"


@pytest.mark.parametrize("compress", [bz2.compress, lzma.compress])
def test_compressed_files(rows, compress):
    assert rows(compress(CSV)) == [["n", "k"], ["1", "a"], ["2", "b"]]
    with pytest.raises(UserError, match="Cannot read"):
        rows(compress(CSV)[:-9])


@contextmanager
def served(headers):
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            for header in headers.items():
                self.send_header(*header)
            self.end_headers()
            self.wfile.write(CSV)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/t.csv"


def test_a_download_that_breaks_off_is_refused():
    with served({"Content-Length": 99}) as url, pytest.raises(UserError, match="12 of 99 bytes"):
        read_cells(url, Reading(), [])


@pytest.mark.parametrize(("headers", "noted"), [({}, [UnversionedUrl()]), ({"ETag": '"1"'}, [])])
def test_a_url_without_a_version_is_noted(headers, noted):
    notes = []
    with served(headers) as url:
        assert len(read_cells(url, Reading(), notes).frame) == 2
    assert notes == noted


def word_document():
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("[Content_Types].xml", "")
        archive.writestr("word/document.xml", "")
    return data.getvalue()


UNSUPPORTED = {
    "a PDF": b"%PDF-1.7\n",
    "a SQLite": b"SQLite format 3\0",
    "a Python pickle": pickle.dumps([1]),
    "a Feather": b"ARROW1\0\0",
    "an R object": lzma.compress(b"X\n\0\0\0\3"),
    "a tar archive": bz2.compress(tarfile.TarInfo("t.csv").tobuf()),
    "a Git LFS pointer": b"version https://git-lfs",
    "an HTML page": b"\n<!DOCTYPE html>\n<html>",
    "an XML document": b'<?xml version="1.0"?><rows/>',
    "a Word document": word_document(),
}


@pytest.mark.parametrize("kind", UNSUPPORTED)
def test_a_format_that_is_not_read_is_named(rows, kind):
    with pytest.raises(UserError, match=f"it is {kind}"):
        rows(UNSUPPORTED[kind])
