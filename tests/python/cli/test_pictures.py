"""Pictures as inputs. Pillow decodes, turns and resizes them for the expected values."""

from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageOps

from harness.command import fails, output_of, write_echo

pytestmark = pytest.mark.usefixtures("in_a_fresh_folder")


WIDTH, HEIGHT = 40, 30
FREE = "-1x3x-1x-1xf32"
JPEG_ERROR = 3  # levels by which two right decoders may differ


@pytest.fixture
def photo():
    """Smooth, so that JPEG keeps it, and unlike its mirror images. It is also saved as photo.png."""
    coarse = np.random.default_rng(1).integers(0, 256, (4, 5, 3), "u1")
    image = Image.fromarray(coarse).resize((WIDTH, HEIGHT), Image.Resampling.BICUBIC)
    image.save("photo.png")
    return image


def seen(line, kind=FREE):
    return output_of(f"run {write_echo(kind)} -i {line}")


def planes(image):
    return np.asarray(image, "f4").transpose(2, 0, 1)[None]


def by_channel(image, change):
    return np.stack([np.asarray(change(band.convert("F"))) for band in image.split()])[None]


def interpolated(image, size):
    """Between the four nearest pixels, as OpenCV resizes."""
    whole = (0, 0, *image.size)
    return by_channel(
        image, lambda b: b.transform(size, Image.Transform.EXTENT, whole, Image.Resampling.BILINEAR)
    )


def assert_close(got, expected, error=1e-3):
    assert got.shape == expected.shape
    np.testing.assert_allclose(got, expected, rtol=0, atol=error)


def test_by_default_it_is_rgb_from_0_to_1_at_its_own_size(photo):
    assert_close(seen("photo.png"), planes(photo) / 255, 1e-6)


@pytest.mark.parametrize(
    ("name", "mode", "options"),
    [
        ("a.jpg", "RGB", {}),
        ("a.JPEG", "RGB", {"progressive": True}),
        ("a.jpg", "RGB", {"subsampling": 0, "restart_marker_rows": 1, "icc_profile": bytes(70000)}),
        ("a.jpg", "L", {}),
        ("a.jpg", "CMYK", {}),
        ("a.png", "L", {}),
        ("a.png", "1", {}),
        ("a.png", "P", {}),
        ("a.png", "RGBA", {}),
        ("a.bmp", "RGB", {}),
        ("a.gif", "P", {}),
        ("a.ppm", "RGB", {}),
        ("a.pgm", "L", {}),
        ("a.tga", "RGB", {}),
        ("2024 Köln, x=1.jpg", "RGB", {"format": "PNG"}),
        ("no-extension", "RGB", {"format": "JPEG"}),
    ],
)
def test_each_kind_of_file_is_read_as_pillow_reads_it(photo, name, mode, options):
    photo.convert(mode).save(name, **options)
    saved = Image.open(name)
    error = JPEG_ERROR if saved.format == "JPEG" else 1e-3
    assert_close(seen(f"'{name}' --scale 1"), planes(saved.convert("RGB")), error)


def test_16_bits_become_8_or_are_refused(photo):
    grey = np.asarray(photo.convert("L"))
    for name in "deep.png", "deep.pgm":
        Image.fromarray(grey.astype("u2") * 256 + 100).save(name)
    assert_close(seen("deep.png --scale 1", "1x1x-1x-1xf32")[0, 0], grey)
    assert "save it as PNG" in fails(f"run {write_echo(FREE)} -i deep.pgm")


@pytest.mark.parametrize("orientation", range(10))
@pytest.mark.parametrize("endian", "<>")
def test_a_photo_is_turned_as_its_exif_says(photo, orientation, endian):
    exif = Image.Exif()
    exif.endian, exif[0x0112] = endian, orientation
    photo.save("turned.jpg", exif=exif.tobytes())
    assert_close(
        seen("turned.jpg --scale 1"), planes(ImageOps.exif_transpose(Image.open("turned.jpg"))), JPEG_ERROR
    )


@pytest.mark.parametrize("mode", ["RGBA", "LA"])
def test_what_is_transparent_is_white_unless_the_model_takes_alpha(photo, mode):
    photo.putalpha(Image.linear_gradient("L").resize(photo.size))
    photo.convert(mode).save("glass.png")
    glass = Image.open("glass.png").convert("RGBA")
    on_white = Image.alpha_composite(Image.new("RGBA", glass.size, "white"), glass).convert("RGB")
    assert_close(seen("glass.png --scale 1"), planes(on_white))
    assert_close(seen("glass.png --scale 1", "1x4x-1x-1xf32"), planes(glass))


@pytest.mark.parametrize(
    ("kind", "options", "size"),
    [
        ("-1x3x16x24xf32", "", (24, 16)),
        ("8x3x16x24xf32", "--size 97x50", (97, 50)),
        (FREE, "--size 7", (7, 7)),
        (FREE, "--shape 1x3x5x9", (9, 5)),
        ("-1x3x12x-1xf32", "", (16, 12)),
        ("-1x3x-1x20xf32", "", (20, 15)),
        ("*xf32", "--short-side 60", (80, 60)),
    ],
)
def test_the_size_comes_from_the_options_and_then_the_model(photo, kind, options, size):
    assert_close(seen(f"photo.png --scale 1 {options}", kind), interpolated(photo, size))


@pytest.mark.parametrize("size", [(7, 11), (64, 9), (1, 1)])
def test_antialiasing_is_pillows(photo, size):
    expected = by_channel(photo, lambda band: band.resize(size, Image.Resampling.BILINEAR))
    assert_close(seen(f"photo.png --scale 1 --antialias --size {size[0]}x{size[1]}"), expected)


def test_the_middle_is_cut_from_the_scaled_picture(photo):
    expected = interpolated(photo, (21, 16))[:, :, 1:15, 3:17]
    assert_close(seen("photo.png --scale 1 --short-side 16", "-1x3x14x14xf32"), expected)


@pytest.mark.parametrize(
    ("options", "order", "scale", "mean", "std"),
    [
        (
            "--mean 0.485,0.456,0.406 --std '[0.229, 0.224, 0.225]'",
            [0, 1, 2],
            1 / 255,
            [0.485, 0.456, 0.406],
            [0.229, 0.224, 0.225],
        ),
        ("--channels BGR --scale 1 --mean 104,117,123 --std 58", [2, 1, 0], 1, [104, 117, 123], 58),
        ("--scale 2./255. --mean 1", [0, 1, 2], 2 / 255, 1, 1),
    ],
)
def test_pixels_are_scaled_and_normalised_in_the_models_order(photo, options, order, scale, mean, std):
    expected = (np.asarray(photo)[..., order] * scale - mean) / std
    assert_close(seen(f"photo.png {options}"), planes(expected), 1e-6)


def test_the_layout_and_the_dtype_are_the_models(photo):
    pixels, grey = np.asarray(photo), np.asarray(photo.convert("F")) / 255
    np.testing.assert_array_equal(seen("photo.png", "-1x-1x-1x3xu8"), pixels[None], strict=True)
    assert_close(seen("photo.png", "3x-1x-1xf64"), planes(photo)[0] / 255, 1e-6)
    assert_close(seen("photo.png", "-1x-1x3xf16"), pixels / 255)
    assert_close(seen("photo.png", "-1x1x-1x-1xf32"), grey[None, None], 1e-6)
    assert_close(seen("photo.png", "-1x30x40xf32"), grey[None], 1e-6)
    assert_close(seen("photo.png --channels gray", "-1x-1x-1x-1xf32"), grey[None, None], 1e-6)


@pytest.mark.parametrize(
    ("kind", "options", "message", "status"),
    [
        (
            "-1x784xf32",
            "",
            "photo.png: the input is float32 [?, 784], but a picture needs 3 or 4 dimensions",
            1,
        ),
        ("1x5x8x8xf32", "", "a picture has 1, 3 or 4 channels", 1),
        ("1x3x8x8xb", "", "cannot become bool", 1),
        ("1x3x8x8xi8", "", "does not fit int8", 1),
        (FREE, "--channels grey", "but --channels grey makes 1", 1),
        (FREE, "--mean 0.5,0.5", "--mean has 2 numbers, but the input has 3 channels", 1),
        (FREE, "--mean 123.675,116.28,103.53", "add --scale 1", 1),
        (FREE, "--short-side 9 --size 10", "makes it 12x9, which is too small to cut 10x10 from", 1),
        (FREE, "--size 65536", "more than the limit", 1),
        (FREE, "--size 0x5", "expected WIDTHxHEIGHT", 2),
        (FREE, "--size 3x5x5", "expected WIDTHxHEIGHT", 2),
        (FREE, "--std 1,0,1", "must be above 0", 2),
        (FREE, "--mean 1,2,3,4,5", "expected one number, or one for each channel", 2),
        (FREE, "--mean 0.5.5", "expected one number", 2),
        (FREE, "--scale 1/0", "expected a factor", 2),
        (FREE, "--channels yuv", "expected rgb, bgr", 2),
    ],
)
def test_what_cannot_be_done_is_refused(photo, kind, options, message, status):
    assert message in fails(f"run {write_echo(kind)} -i photo.png {options}", status)


def test_an_option_for_pictures_is_not_ignored():
    np.save("x.npy", np.ones((1, 3, 2, 2), "f4"))
    assert "--mean is for pictures" in fails(f"run {write_echo(FREE)} -i x.npy --mean 0.5")


@pytest.mark.parametrize("name", ["cut.jpg", "cut.png", "cut.bmp", "cut.gif", "cut.ppm", "cut.tga"])
@pytest.mark.parametrize("share", [0.02, 0.5, 0.9])
def test_a_file_that_is_cut_short_is_refused(photo, name, share):
    photo.save(name)
    whole = Path(name).read_bytes()
    Path(name).write_bytes(whole[: int(len(whole) * share)])
    assert name in fails(f"run {write_echo(FREE)} -i {name}")


def test_another_format_is_named_as_such(photo):
    photo.save("photo.tiff")
    assert "must be a whole JPEG, PNG" in fails(f"run {write_echo(FREE)} -i photo.tiff")
    assert "cannot open 2024 trip.jpg" in fails(f"run {write_echo(FREE)} -i '2024 trip.jpg'")


def test_a_huge_picture_is_refused_before_it_is_decoded():
    Path("huge.ppm").write_bytes(b"P6 20000 20000 255\n")
    assert "huge.ppm: 20000x20000 is more than the limit" in fails(f"run {write_echo(FREE)} -i huge.ppm")
