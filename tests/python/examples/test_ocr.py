"""The example `ocr`, on real photos and on pages that Pillow draws."""

import subprocess
from pathlib import Path

import numpy as np
import pytest
import yaml
from PIL import Image, ImageDraw, ImageFont

from harness import pirogue
from harness.paths import BUILD, CORPUS

INPUTS = CORPUS / "inputs"
PAGE = ["Harbourside", "Platform", "14.50", "Departures"]  # this recogniser often misses a space
PLACES = [(40, 40), (40, 120), (380, 120), (40, 200)]


@pytest.fixture(autouse=True)
def models(shared, in_a_fresh_folder):
    folder = Path("my modèles")
    folder.mkdir()
    names = {"ppocr_v3_det": "ch_PP-OCRv3_det_infer", "ppocr_v2_cls": "cls", "ppocr_v2_rec_en": "en_rec"}
    for source, name in names.items():
        (folder / name).symlink_to(CORPUS / "runnable" / source)
    (folder / "en_dict.txt").write_bytes((INPUTS / "en_dict.txt").read_bytes())
    (folder / "notes.txt").write_text("Not a dictionary.\n")
    (folder / "ch_PP-OCRv3_det_infer.tar").touch()
    return folder


def launch(*words):
    return subprocess.run([BUILD / "examples/ocr", "my modèles", *words], capture_output=True, text=True)


def read(*words):
    done = launch(*words)
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout.splitlines()


def refusal(*words):
    done = launch(*words)
    assert (done.returncode, done.stdout) == (1, "")
    return done.stderr


def page(scale=1, ground="white", mode="RGB"):
    image = Image.new(mode, (640 * scale, 280 * scale), ground)
    font = ImageFont.load_default(36 * scale)
    for text, (x, y) in zip(PAGE, PLACES, strict=True):
        ImageDraw.Draw(image).text((x * scale, y * scale), text, "black", font)
    return image


def test_it_reads_the_sign():
    assert {"EXPERIENCE", "Open to Public.", "Free Admission."} <= set(read(INPUTS / "img_195.jpg"))


def test_it_reads_a_table_in_order():
    cells = " ".join(read(INPUTS / "table.jpg"))
    assert cells.startswith("Methods R P F FPS SegLink [26] 70.0 86.0 77.0 8.9 PixelLink [4] 73.2 83.0 77.8")
    assert cells.endswith("Ours (SynText) 80.68 85.40 82.97 12.68 Ours (MLT-17) 84.54 86.62 85.57 12.31")
    assert " 1 " not in cells  # its dashes, on their sides


def test_each_of_several_photos_is_named():
    word, beach = INPUTS / "word_10.png", INPUTS / "kite.jpg"
    done = launch(word, beach)
    assert (done.returncode, done.stdout) == (0, f"==> {word} <==\nPAIN\n\n==> {beach} <==\n")
    assert done.stderr == f"ocr: found no text in {beach}\n"


@pytest.mark.parametrize("degrees", [0, 17, -35, 60, 90, 180, 205, 270])
def test_it_reads_a_page_at_any_angle(degrees):
    page().rotate(degrees, Image.Resampling.BICUBIC, expand=True, fillcolor="white").save("page.png")
    assert read("page.png") == PAGE


def test_boxes_lie_round_the_ink_of_a_large_photo_as_a_phone_saves_it(models):
    (models / "cls").unlink()
    exif = Image.Exif()
    exif[0x0112] = 6
    page(5).transpose(Image.Transpose.ROTATE_90).save("page.jpg", exif=exif, progressive=True)
    font = ImageFont.load_default(36 * 5)
    for line, text, place in zip(read("page.jpg", "--boxes"), PAGE, PLACES, strict=True):
        confidence, corners, found = line.split("\t")
        left, top, right, bottom = np.tile(place, 2) * 5 + font.getbbox(text)
        ink = [(left, top), (right, top), (right, bottom), (left, bottom)]
        assert (found, float(confidence) > 0.9) == (text, True)
        np.testing.assert_allclose([np.int64(c.split(",")) for c in corners.split()], ink, atol=font.size / 3)


@pytest.mark.parametrize(("mode", "ground"), [("L", "white"), ("RGBA", (0, 0, 0, 0))])
def test_it_reads_grey_and_transparent_pictures(mode, ground):
    page(ground=ground, mode=mode).save("page.png")
    assert read("page.png") == PAGE


@pytest.mark.parametrize("size", [(1, 1), (3000, 1), (2, 900)])
def test_a_sliver_has_no_text(size):
    Image.new("RGB", size, "white").save("sliver.png")
    done = launch("sliver.png")
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "ocr: found no text in sliver.png\n")


def test_a_dictionary_may_be_saved_on_windows(models):
    characters = (models / "en_dict.txt").read_text().splitlines()
    Path("dict.txt").write_bytes(
        ("\ufeff" + "\r\n".join(c.strip() for c in characters) + "\r\n\r\n").encode()
    )
    (models / "en_dict.txt").unlink()
    assert "Ours (MLT-17)" in (cells := read(INPUTS / "table.jpg", "--dictionary", "dict.txt"))
    assert "70.0" in cells  # 0 is its first line


def test_a_newer_model_has_its_dictionary_in_its_settings(models):
    (models / "en_rec").unlink()
    (newer := models / "PP-OCR_mobile_rec").mkdir()
    pirogue.command("translate", CORPUS / "runnable/ppocr_v2_rec_en", "-o", newer / "inference.json")
    characters = (models / "en_dict.txt").read_text().replace("A", "猫").splitlines()
    settings = {"Global": {"model_name": "rec"}, "PostProcess": {"character_dict": characters}}
    (newer / "inference.yml").write_text(yaml.safe_dump(settings, allow_unicode=True))
    assert read(INPUTS / "word_10.png") == ["P猫IN"]


def test_what_is_missing_or_wrong_is_named(models):
    word = INPUTS / "word_10.png"
    Path("cut.jpg").write_bytes((INPUTS / "kite.jpg").read_bytes()[:9000])
    assert "cannot open absent.jpg" in refusal("absent.jpg")
    assert "notes.txt is no JPEG" in refusal(models / "notes.txt")
    assert "cut.jpg is damaged or cut short" in refusal("cut.jpg")
    assert "notes.txt has 1 characters, but" in refusal(word, "--dictionary", models / "notes.txt")
    assert launch(word, "--side", "5").returncode == launch().returncode == 2
    (models / "copy.txt").symlink_to(INPUTS / "en_dict.txt")
    assert "copy.txt and en_dict.txt in my modèles both fit" in refusal(word)
    (models / "copy.txt").unlink()
    (models / "en_dict.txt").unlink()
    assert "needs its dictionary, a .txt file of 95 or 96 lines" in refusal(word)
    (models / "cls").rename(models / "other_rec")
    assert "are both 'rec' models" in refusal(word)
    (models / "en_rec").unlink()
    assert "other_rec is not the kind of model that its name says" in refusal(word)
    (models / "other_rec").unlink()
    assert "has no 'rec' model" in refusal(word)
