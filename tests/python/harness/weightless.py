"""The inference programs of the corpus that come without weights, made runnable with seeded ones."""

from harness import seeded
from harness.corpus import Case, Input
from harness.paths import CORPUS
from harness.tensor import Feeds, Model

LOD = [[0, 7, 12]]


def image(name: str, height: int, width: int = 0) -> Input:
    return Input(name, [1, 3, height, width or height])


def ids(name: str, largest: int) -> Input:
    return Input(name, [12, 1], "int64", (0, largest), LOD)


SCALE_FACTOR = Input("scale_factor", [1, 2], values=[0.5, 0.75])

# By path under corpus/programs. Those with custom ops are left out.
LEGACY = {
    "binary_lstm/__model__": [ids("text", 14815), Input("goal", [2], "int64", (0, 20))],
    "craft/model.pdmodel": [image("x2paddle_input", 160, 224)],
    "ctr_join/inference_program": [Input("cvm_input", [2, 4488])],
    "deeplabv3p_mobilenet/__model__": [image("image", 129)],
    "face_embedding/model.pdmodel": [image("inputs", 112)],
    "gesture_detect/__model__": [image("img", 256)],
    "lac_2018/__model__": [ids("word", 20940)],
    "lac_keyword/__model__": [ids("word", 58223), ids("entity", 57)],
    "lac_viterbi/inference.pdmodel": [
        Input("token_ids", [2, 8], "int64", (0, 58223)),
        Input("length", [2], "int64", values=[8, 5]),
    ],
    "mnasnet_tf/__model__": [image("Placeholder", 224)],
    "mobilenet_v1/__model__": [image("image", 224)],
    "mobilenet_v2/__model__": [image("image", 224)],
    "mobilenet_v3_small/__model__": [image("image", 224)],
    "picodet_s_320/model.pdmodel": [image("image", 320), SCALE_FACTOR],
    "pplcnet_doc_ori/inference.pdmodel": [image("x", 224)],
    "ppocr_v1_rec/model": [image("image", 32, 320)],
    "ppocr_v4_det/inference.pdmodel": [image("x", 160, 224)],
    "ppocr_v4_rec/inference.pdmodel": [image("x", 48, 320)],
    "ppyoloe_l/model.pdmodel": [image("image", 640), SCALE_FACTOR],
    "resnet50_caffe/model": [image("data", 224)],
    "resnet50_int8/__model__": [image("image", 224)],
    "se_resnext50/__model__": [image("image", 224)],
    "slanet/inference.pdmodel": [image("x", 488)],
    "ssd_mobilenet_v1/__model__": [image("image", 300)],
    "stgan/__model__": [image("input", 128), Input("label_org_", [1, 13]), Input("label_trg_", [1, 13])],
    "unet/__model__": [image("image", 512)],
    "yolov3/__model__": [image("image", 448), Input("image_shape", [1, 2], "int32", values=[480, 640])],
}
# By path under corpus/pir.
PIR = {
    "pplcnet_doc_ori/inference.json": [image("x", 224)],
    "ppocr_mobile_det/inference.json": [image("x", 160, 224)],
    "ppocr_v4_rec/inference.json": [image("x", 48, 320)],
    "ppocr_v5_server_det/inference.json": [image("x", 160, 224)],
    "slanet/inference.json": [image("x", 488)],
}
# These need 100 MB of weights, or tens of GFLOP.
HEAVY = {
    "craft",
    "ppyoloe_l",
    "resnet50_caffe",
    "se_resnext50",
    "stgan",
    "unet",
    "yolov3",
    "ppocr_v5_server_det",
}


def is_heavy(path: str) -> bool:
    return path.split("/")[0] in HEAVY


def load(path: str) -> tuple[Model, Feeds, Feeds]:
    """For a key of LEGACY or PIR: the model with weights, the feeds that calibrated them, and other feeds."""
    program = CORPUS / ("pir" if path in PIR else "programs") / path
    case = Case(Model(program), (LEGACY | PIR)[path])
    feeds = case.feeds(0, "kite.jpg")
    return seeded.with_weights(program, feeds), feeds, case.feeds(1, "face.jpg")
