"""The few words that the loader itself puts into a world."""

_WORDS = {
    "bedroom": ("bedroom", "卧室"),
    "bathroom": ("bathroom", "卫生间"),
    "kitchen": ("kitchen", "厨房"),
    "lounge": ("lounge", "客厅"),
    "study": ("study", "书房"),
    "main room": ("main room", "起居室"),
    "hallway": ("hallway", "过道"),
    "room": ("room", "房间"),
    "street": ("street", "街道"),
    "open ground": ("open ground", "空地"),
    "look_at": ("look at the {}", "看看{}"),
}


def word(language: str, key: str) -> str:
    return _WORDS[key][language == "zh"]


def guess_language(text: str) -> str:
    return "zh" if any("\u4e00" <= char <= "\u9fff" for char in text) else "en"
