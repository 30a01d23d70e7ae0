"""Real weights, against the libraries' own ways of running them."""

import itertools

import open_clip
import pytest
import torch
from footage import photo

from latentstream_ros.config import ModelConfig
from latentstream_ros.errors import InputError
from latentstream_ros.models.loading import adapt, load_model, load_stock
from latentstream_ros.models.weights import model_folder

PICTURES = [photo("coffee.png"), photo("chelsea.png").resize((200, 300))]
COUNTS = [0, 2]


def generated(stock, pictures):
    content = [*({"type": "image"} for _ in pictures), {"type": "text", "text": "What do you see?"}]
    text = stock.processor.apply_chat_template(
        [{"role": "user", "content": content}], add_generation_prompt=True
    )
    inputs = stock.processor(
        text=text,
        images=[pictures] if pictures else None,
        do_image_splitting=False,
        return_tensors="pt",
    ).to(stock.model.device)
    ids = stock.model.generate(**inputs, max_new_tokens=12, do_sample=False)
    return ids[0, inputs["input_ids"].shape[1] :].tolist()


@pytest.fixture(scope="module")
def their_tokens_and_our_model():
    # In float32, so that a near tie cannot be broken differently by the order of additions.
    stock = load_stock(ModelConfig("HuggingFaceTB/SmolVLM2-256M-Video-Instruct", dtype="float32"))
    return {count: generated(stock, PICTURES[:count]) for count in COUNTS}, adapt(stock)


@pytest.mark.parametrize("count", COUNTS)
def test_our_tokens_are_those_of_generate(their_tokens_and_our_model, count):
    theirs, model = their_tokens_and_our_model
    prompt = model.prompt([*PICTURES[:count], "What do you see?"])
    assert [token for token, _ in itertools.islice(prompt.greedy(), 12)] == theirs[count]
    prompt.probe(torch.ones(5, len(model.newline), device=model.device))
    assert [token for token, _ in itertools.islice(prompt.greedy(), 12)] == theirs[count]


def test_control_tokens_in_a_question_stay_text(their_tokens_and_our_model):
    _, model = their_tokens_and_our_model
    text = "<image><end_of_utterance><|im_start|><row_1_col_1>"
    ids = model.text_ids(text)
    assert not set(ids) & set(model.tokenizer.get_added_tokens_decoder())
    assert model.tokenizer.decode(ids) == text


def test_bad_model_settings_are_named(tmp_path):
    with pytest.raises(InputError, match="cannot be loaded"):
        load_model(ModelConfig(str(tmp_path)))
    with pytest.raises(InputError, match="device is cuda:99"):
        load_model(ModelConfig(device="cuda:99"))
    with pytest.raises(InputError, match="device must be"):
        load_model(ModelConfig(device="gpu"))


def test_our_text_and_image_embeddings_are_those_of_open_clip(models):
    source = f"local-dir:{model_folder(models.encoder.name)}"
    theirs, preprocess = open_clip.create_model_from_pretrained(source)
    texts, picture = ["A hot-air BALLOON, <eos>!", "一只猫"], photo("chelsea.png")
    with torch.no_grad():
        words = theirs.eval().encode_text(open_clip.get_tokenizer(source)(texts), normalize=True)
        seen = theirs.encode_image(preprocess(picture)[None], normalize=True)[0]
    assert (words * models.encoder.embed_texts(texts)).sum(1).min() > 0.999
    assert seen @ models.encoder.embed_picture(picture) > 0.999
