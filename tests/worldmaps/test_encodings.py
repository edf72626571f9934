"""Files that are ASCII but for a name or two."""

import pytest

from agentlife.worldmaps.files import decode

FILES = [
    'name = "Hut"\nplan = """\n####\n#b.#\n##+#\n"""\n[[characters]]\nname = "{}"\n',
    "name,age,job\n" + "Ada,30,cook\n" * 70 + "{},41,nurse\n" + "Ben,52,driver\n" * 300,
    "date,text\n2025-03-04,Met {} at the market and talked about the weather\n",
]
NAMES = [(name, "gbk") for name in ("李明", "周小满", "林", "面馆", "约翰·史密斯——")] + [
    (name, "cp1252") for name in ("José", "Renée", "Müller", "Núñez", "O’Brien", "£5")
]


@pytest.mark.parametrize(("name", "encoding"), NAMES)
def test_one_name_is_enough_to_tell_the_encoding(name, encoding):
    for text in (file.format(name) for file in FILES):
        assert decode(text.encode(encoding), "file") == text
