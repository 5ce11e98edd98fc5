"""Synthetic posts about two earthquakes: a mild one with many self-rescue tips, and a severe one with few."""

import csv
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random

ONSET = datetime(2024, 3, 1, 6, tzinfo=UTC)
_LOSS = "loss_description"
# A label, its weight in the mild and in the severe earthquake, and its sentences in English and in Chinese.
_SORTS = [
    (_LOSS, 9, 2, "No cracks in our flat, thank goodness|I slept through it", "家里没有裂缝，太好了|我完全没感觉"),
    (
        _LOSS,
        18,
        10,
        "The lamp is swinging, so scary|Slight cracks in the old wall",
        "吊灯在晃，好吓人|老墙上有轻微裂缝",
    ),
    (_LOSS, 3, 20, "Cracks all over our stairs|My neighbour is injured", "楼梯上全是裂缝|邻居受伤了"),
    (
        _LOSS,
        1,
        13,
        "No cracks here, but the school collapsed|A landslide took the road",
        "这里没有裂缝，但是学校倒塌了|山体滑坡把路冲了",
    ),
    (
        "education",
        40,
        4,
        "Tip: if the building collapses, tap on a pipe|Cover your head: it prevents most deaths",
        "自救常识：如果房屋倒塌，请敲击管道|护住头部可以减少死亡",
    ),
    ("notification", 15, 15, "Magnitude 5.1, depth 10 km", "发生5.1级地震，震源深度10千米"),
    ("rescue", 5, 20, "Wonderful firefighters are on their way", "消防员已经出发，感谢你们"),
    ("related_information", 5, 13, "Hoping that everyone is safe|What an awful day", "愿大家平安|真是糟糕的一天"),
    ("unrelated", 4, 3, "Our prices have collapsed! #earthquake", "#地震# 全场价格崩塌，快来买"),
]


def write_earthquake(path: Path, *, severe: bool, language: str = "en", posts: int = 200) -> Path:
    """As CSV, with labels. Attention decays from `ONSET`."""
    dice = Random(severe)
    weights = [heavy if severe else mild for _, mild, heavy, _, _ in _SORTS]
    with path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(["id", "text", "created_at", "label"])
        for number, (label, _, _, english, chinese) in enumerate(dice.choices(_SORTS, weights, k=posts), 1):
            text = dice.choice((chinese if language == "zh" else english).split("|"))
            posted_at = ONSET + timedelta(hours=dice.expovariate(1 / 8) % 48)
            writer.writerow([number, text, posted_at.isoformat(), label])
    return path
