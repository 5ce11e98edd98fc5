"""Synthetic pictures of two sorts, drawn so that a captioning model can tell them apart."""

from random import Random

from PIL import Image, ImageDraw

_WIDTH, _HEIGHT = 480, 360


def burning_house(seed: int) -> Image.Image:
    dice, picture = Random(seed), Image.new("RGB", (_WIDTH, _HEIGHT), (30, 25, 45))
    draw = ImageDraw.Draw(picture)
    x, width, top = dice.randint(70, 190), dice.randint(190, 230), dice.randint(190, 220)
    draw.rectangle((0, 320, _WIDTH, _HEIGHT), (45, 70, 40))
    for colour, reach in (("red", 190), ("orange", 140), ("yellow", 90)):
        for left in range(x - 20, x + width - 20, 28):
            tip = (left + dice.randint(5, 45), top - dice.randint(reach * 2 // 3, reach))
            draw.polygon([(left, top), tip, (left + 50, top)], colour)
    draw.rectangle((x, top, x + width, 330), dice.choice(["wheat", "white", "tan"]), "black", 3)
    draw.polygon([(x - 15, top), (x + width / 2, top - 60), (x + width + 15, top)], "saddlebrown", "black", 3)
    draw.rectangle((x + width / 2 - 20, 260, x + width / 2 + 20, 330), "maroon")
    for left in (x + 20, x + width - 60):
        draw.rectangle((left, top + 25, left + 40, top + 65), "orange", "black", 3)
    return picture


def smiling_face(seed: int) -> Image.Image:
    dice = Random(seed)
    picture = Image.new("RGB", (_WIDTH, _HEIGHT), dice.choice(["white", "skyblue", "pink", "lightgreen"]))
    draw = ImageDraw.Draw(picture)
    x, y, radius = dice.randint(160, 320), dice.randint(160, 200), dice.randint(110, 150)
    draw.circle((x, y), radius, dice.choice(["yellow", "gold"]), "black", 5)
    for side in (-1, 1):
        draw.circle((x + side * radius / 3, y - radius / 4), radius / 9, "black")
    draw.arc((x - radius * 0.6, y - radius * 0.5, x + radius * 0.6, y + radius * 0.65), 20, 160, "black", 8)
    return picture
