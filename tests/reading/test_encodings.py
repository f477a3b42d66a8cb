"""A text is read right, or its encoding is asked for."""

import gzip
import zipfile

import pytest
from helpers import read

from mixfunc_assets.errors import MixfuncError
from mixfunc_assets.reading.formats import Guess, Request, encoding_of, read_batches
from mixfunc_assets.sources.posts import Posts

COLUMNS = {role: role for role in ("time", "lon", "lat", "text")}
POSTS = Posts(files="x", columns=COLUMNS)
TEXTS = {
    "gb18030": ["周末带孩子去动物园看熊猫", "晚上和同事一起吃火锅", "早上坐地铁去公司开会"],
    "cp950": ["週末帶孩子去動物園看熊貓", "晚上和同事一起吃火鍋", "早上搭捷運去公司開會"],
    "cp949": ["주말에 아이와 동물원에 갔다", "저녁에 동료와 밥을 먹었다"],
    "cp932": ["週末に子供と動物園へ行きました", "夜は同僚とご飯を食べた"],
    "cp1250": ["Byłem dziś na zakupach", "Świetna pogoda na spacer, pójdę później"],
    "cp1251": ["Сегодня гуляли в парке", "Вечером идём в театр"],
    "cp1252": ["Almoço em São Paulo", "Não há pão"],
    "utf-8": ["周末带孩子去动物园看熊猫", "Almoço em São Paulo"],
}


def table(texts, encoding="ascii"):
    cells = [text if isinstance(text, bytes) else text.encode(encoding) for text in texts]
    return b"time,lon,text,lat\n" + b"".join(b'2019-03-05 20:29,1,"%b",2\n' % c for c in cells)


def texts_in(tmp_path, content, source=POSTS):
    (tmp_path / "posts.csv").write_bytes(content)
    return read(tmp_path / "posts.csv", source)[0]["text"].tolist()


@pytest.mark.parametrize("encoding", TEXTS)
def test_sentences_need_no_setting(tmp_path, encoding):
    assert texts_in(tmp_path, table(TEXTS[encoding], encoding)) == TEXTS[encoding]
    expected = None if encoding == "utf-8" else Guess(encoding, True)
    assert encoding_of(tmp_path / "posts.csv") == expected


@pytest.mark.parametrize("encoding", ["gb18030", "cp950", "cp949", "cp932", "utf-8"])
def test_a_cut_character_costs_only_itself(tmp_path, encoding):
    texts = TEXTS[encoding]
    found = texts_in(tmp_path, table([texts[0].encode(encoding)[:-1], *texts], encoding))
    assert found == [texts[0][:-1] + "\ufffd", *texts]


@pytest.mark.parametrize("encoding", ["gb18030", "utf-8"])
@pytest.mark.parametrize("padding", ["\0", "\0" * 2, "\0" * 30])
def test_padding_with_zeros_is_not_taken_for_utf16(tmp_path, encoding, padding):
    texts = [text + padding for text in TEXTS[encoding]]
    assert texts_in(tmp_path, table(texts, encoding)) == texts


def test_text_after_megabytes_of_ascii_is_read(tmp_path):
    (tmp_path / "posts.csv").write_bytes(table(["x" * 999] * 1500 + TEXTS["cp950"], "cp950"))
    *_, last = read_batches(tmp_path / "posts.csv", Request(POSTS, batch_rows=1000))
    assert last.table["text"].to_pylist()[-3:] == TEXTS["cp950"]
    assert encoding_of(tmp_path / "posts.csv") == Guess("cp950", True)


def test_a_doubt_stops_the_reading_only_if_it_touches_a_column_in_use(tmp_path):
    content = table(["yeşil alan"], "cp1254")
    with pytest.raises(MixfuncError, match=r"Set encoding under \[posts\]"):
        texts_in(tmp_path, content)
    assert not encoding_of(tmp_path / "posts.csv").is_sure
    turkish = Posts(files="x", columns=COLUMNS, encoding="cp1254")
    assert texts_in(tmp_path, content, turkish) == ["yeşil alan"]
    assert texts_in(tmp_path, content, Posts(files="x", columns=COLUMNS | {"text": "lon"})) == ["1"]


@pytest.mark.parametrize("saved_as", ["gb18030", "utf-8"])
def test_a_source_with_an_old_encoding_can_gain_a_file_in_utf8(tmp_path, saved_as):
    source = Posts(files="x", columns=COLUMNS, encoding="gb18030")
    assert texts_in(tmp_path, table(TEXTS["gb18030"], saved_as), source) == TEXTS["gb18030"]
    # These four bytes are valid UTF-8 too.
    assert texts_in(tmp_path, table(["学校"], "gb18030"), source) == ["学校"]


def test_the_encoding_is_found_inside_archives(tmp_path):
    with zipfile.ZipFile(tmp_path / "posts.zip", "w") as archive:
        archive.writestr("a.csv", table(["plain"]))
        archive.writestr("b.csv.gz", gzip.compress(table(TEXTS["cp949"], "cp949")))
    assert encoding_of(tmp_path / "posts.zip") == Guess("cp949", True)
