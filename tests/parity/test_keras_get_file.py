"""get_file against a loopback server: it shares Keras's cache, and a failure leaves nothing."""

import hashlib
import io
import os
import pty
import subprocess
import tarfile
import zipfile
from pathlib import Path

import keras
import pytest
from locations import PROGRAMS
from loopback import serving

BODY = bytes(range(256)) * 1000


@pytest.fixture
def server(monkeypatch, tmp_path):
    monkeypatch.setenv("KERAS_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("no_proxy", "*")
    with serving() as running:
        running.files["a.bin"] = BODY
        yield running


@pytest.fixture
def get_file(run_cpp, server):
    def get(origin, fname="", file_hash="", extract=False, force_download=False):
        url = origin if ":" in origin.split("/")[0] else server.url + origin
        return run_cpp("keras_get_file", url, fname, file_hash, int(extract), int(force_download))

    return get


def files_in(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def tar(*members, mode="w:gz"):
    """Each member is a file's name, or (name, type, link's target)."""
    output = io.BytesIO()
    with tarfile.open(fileobj=output, mode=mode) as archive:
        for member in members:
            info = tarfile.TarInfo(member if isinstance(member, str) else member[0])
            if isinstance(member, str):
                info.size = len(BODY)
            else:
                info.type, info.linkname = member[1:]
            archive.addfile(info, io.BytesIO(BODY))
    return output.getvalue()


def zipped(*names):
    output = io.BytesIO()
    with zipfile.ZipFile(output, "w") as archive:
        for name in names:
            archive.writestr(name, BODY)
    return output.getvalue()


@pytest.mark.parametrize(
    ("fname", "extract", "body"),
    [
        ("", False, BODY),
        ("named.txt", False, b""),
        ("", True, tar("./d/größe", ("d/e/link", tarfile.SYMTYPE, "../größe"), ("hard", tarfile.LNKTYPE, "./d/größe"))),
        ("named", True, zipped("d/größe", "b")),
        ("named.tar.xz", True, tar("b", mode="w:xz")),
    ],
    ids=range(5),
)
def test_the_cache_is_as_python_makes_it(get_file, server, tmp_path, fname, extract, body):
    server.files["b.tgz"] = body
    theirs = tmp_path / "python"
    theirs.mkdir()
    expected = keras.utils.get_file(fname, server.url + "b.tgz?v=1", extract=extract, cache_dir=theirs)
    for _ in range(2):
        assert get_file("b.tgz?v=1", fname, extract=extract) == str(
            tmp_path / "home" / Path(expected).relative_to(theirs)
        )
    assert files_in(tmp_path / "home") == files_in(theirs)
    assert len(server.requests) == 2


@pytest.mark.parametrize("algorithm", ["sha256", "md5"])
def test_a_damaged_file_is_fetched_again(get_file, server, algorithm):
    file_hash = hashlib.new(algorithm, BODY).hexdigest()
    path = Path(get_file(f"moved/{server.url}a.bin", file_hash=file_hash))
    path.write_bytes(b"damaged")
    assert "expected the checksum" in get_file("a.bin", file_hash=file_hash[::-1])
    assert files_in(path.parent) == {"a.bin": b"damaged"}
    assert Path(get_file("a.bin", file_hash=file_hash.upper())).read_bytes() == BODY


def test_a_forced_download_keeps_other_files(get_file, tmp_path):
    source = tmp_path / "my data.zip"
    source.write_bytes(zipped("d/old"))
    folder = Path(get_file(f"file://{source}", extract=True))
    (folder / "d/old").write_bytes(b"edited")
    (folder / "d/mine").write_bytes(b"mine")
    source.write_bytes(zipped("d/old", "new"))
    assert get_file(f"file://{source}", extract=True, force_download=True) == str(folder)
    assert files_in(folder) == {"d/old": BODY, "d/mine": b"mine", "new": BODY}


@pytest.mark.parametrize(
    ("origin", "options", "message"),
    [
        ("cut/a.bin", {}, "missing"),
        ("absent", {}, "404"),
        ("a.bin", {"file_hash": "0" * 64}, "expected the checksum"),
        ("a.bin", {"file_hash": "abc"}, "64 hexadecimal digits"),
        ("a.bin", {"extract": True}, "expected a tar or zip archive"),
        ("a.bin", {"fname": "../a"}, "with no folder"),
        ("", {}, "as fname"),
        ("ftp://{host}a.bin", {}, "http://, https:// or file://"),
        ("moved/file://{tmp}/local", {}, '"file"'),
    ],
)
def test_a_failure_leaves_nothing(get_file, server, tmp_path, origin, options, message):
    (tmp_path / "local").write_bytes(BODY)
    result = get_file(origin.format(host=server.url.removeprefix("http://"), tmp=tmp_path), **options)
    assert result.startswith("error: ")
    assert message in result
    assert not list(tmp_path.glob("home/*/*"))


def test_an_archive_stays_in_its_folder(get_file, server, tmp_path):
    link = tarfile.SYMTYPE
    for body in [
        tar("fine", "../outside"),
        zipped("fine", "d/../../outside"),
        tar(str(tmp_path / "outside")),
        tar(("up", link, ".."), "up/outside"),
        tar(("up", link, str(tmp_path))),
        tar(("here", link, "."), ("up", link, "here/..")),
        tar(("here", link, "."), ("here/up", link, "..")),
        tar(("d/top", link, ".."), ("up", tarfile.LNKTYPE, "d/top")),
        tar(("pipe", tarfile.FIFOTYPE, "")),
        tar("cut", mode="w")[:5000],
        zipped("changed").replace(b"ABC", b"abc"),
    ]:
        server.files["b"] = body
        assert get_file("b", extract=True).startswith("error: ")
        assert [path.name for path in tmp_path.rglob("*")] == ["home", "datasets"]


def test_a_terminal_shows_progress(server):
    ours, theirs = pty.openpty()
    program = PROGRAMS / "parity_keras_get_file"
    subprocess.run([program, server.url + "a.bin", "", "", "0", "0"], stdout=theirs, stderr=theirs, check=True)
    os.close(theirs)
    with os.fdopen(ours, "rb", buffering=0) as terminal:
        shown = b""
        while b"100%" not in shown:
            shown += terminal.read(4096)
    assert shown.startswith(b"Downloading data from")
