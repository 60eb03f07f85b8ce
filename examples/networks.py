"""What two trained networks cost, layer by layer: distilgpt2 on a sentence, ResNet-18 on an image.

    pip install transformers timm
    python networks.py distilgpt2 "Hyperdimensional computing is a new way to"
    python networks.py resnet18 photo.jpg --arch server

The weights come from the Hugging Face hub.
"""

import argparse
from collections.abc import Callable

import torch

import hdcsim

# What to record, and what to call the index that it chooses.
Task = tuple[Callable[[], torch.Tensor], Callable[[int], str]]


def distilgpt2(sentence: str) -> Task:
    from transformers import AutoModelForCausalLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained("distilbert/distilgpt2")
    model = AutoModelForCausalLM.from_pretrained("distilbert/distilgpt2").eval()
    tokens = tokenizer(sentence, return_tensors="pt").input_ids
    return lambda: model(tokens, use_cache=False, logits_to_keep=1).logits[0, -1], tokenizer.decode


def resnet18(file: str) -> Task:
    import timm
    from PIL import Image

    model = timm.create_model("resnet18.a1_in1k", pretrained=True).eval()
    prepare = timm.data.create_transform(**timm.data.resolve_model_data_config(model))
    image = prepare(Image.open(file).convert("RGB"))
    return lambda: model(image[None])[0], timm.data.ImageNetInfo().index_to_description


def main() -> None:
    networks = {"distilgpt2": distilgpt2, "resnet18": resnet18}
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("network", choices=networks)
    parser.add_argument("input", help="a sentence, or an image's file")
    parser.add_argument("--arch", default="default")
    given = parser.parse_args()
    scores, name_of = networks[given.network](given.input)

    with torch.no_grad(), hdcsim.record() as program:
        best = scores().argmax()

    result = program.run(arch=given.arch)
    print(result.by_layer().to_string(index=False), result, sep="\n\n")
    print(f"PyTorch: {name_of(int(best))!r}")
    print(f"machine: {name_of(int(result.value(best)))!r}")


if __name__ == "__main__":
    main()
