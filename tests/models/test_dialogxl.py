"""DialogXL's memory and masks, on tiny backbones of both families."""

import pytest
import torch
import transformers
from giron.models.training.papers.backbone import Backbone
from giron.models.training.papers.bert import Bert
from giron.models.training.papers.dialogxl import DialogXL, Marks, masks
from giron.models.training.papers.learning import cross_entropy, joint_loss
from tokenizers import Tokenizer, models, pre_tokenizers, processors

DIALOGUE = [(0, "a b c"), (1, "d e"), (0, "f"), (2, "a d f g"), (1, "b b")]
WORDS = ["<pad>", "<cls>", "<sep>", *"abcdefg"]


def tiny(folder, family):
    torch.manual_seed(0)
    if family == "bert":
        sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 4, "intermediate_size": 16}
        config, order = transformers.BertConfig(vocab_size=10, initializer_range=0.5, **sizes), "<cls> $A <sep>"
    else:
        sizes = {"d_model": 16, "n_layer": 3, "n_head": 4, "d_inner": 16}
        config, order = transformers.XLNetConfig(vocab_size=10, initializer_range=0.5, **sizes), "$A <sep> <cls>"
    transformers.AutoModel.from_config(config).save_pretrained(folder)
    tokenizer = Tokenizer(models.WordLevel({word: number for number, word in enumerate(WORDS)}, "<pad>"))
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing(order, special_tokens=[("<cls>", 1), ("<sep>", 2)])
    transformers.PreTrainedTokenizerFast(tokenizer_object=tokenizer, pad_token="<pad>").save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module", params=["bert", "xlnet"])
def folder(request, tmp_path_factory):
    return tiny(tmp_path_factory.mktemp("backbone"), request.param)


def test_each_kind_of_head_sees_its_own_part_of_the_past():
    utterances = torch.tensor([0, 0, 1, 1, 2, 2, 3, 3, 4, 4])  # Each is a classification token and a word.
    marks = Marks(utterances, torch.tensor([0, 1, 0, 1, 0])[utterances], torch.tensor([False, True] * 5))
    local, everything, speaker, listener = (row.nonzero()[:, 0].tolist() for row in masks(marks, marks, 99, 1)[:, 6])
    assert local == [5, 6, 7]
    assert everything == [1, 3, 5, 6, 7]
    assert speaker == [3, 6, 7]
    assert listener == [1, 5, 6, 7]
    assert masks(marks, marks, size=2)[1, 6].nonzero()[:, 0].tolist() == [3, 5, 6, 7]


def test_the_memory_is_bounded_and_holds_neither_classification_tokens_nor_gradients(folder):
    model, memory, sizes = DialogXL(Backbone(folder, None), 3, stride=1, size=8), None, []
    for utterance in DIALOGUE:
        _, memory = model.read([utterance], memory)
        sizes.append({len(states) for states in memory.states})
    assert sizes == [{4}, {7}, {8}, {8}, {8}]
    assert memory.marks.utterance.tolist() == [3] * 5 + [4] * 3 and len(memory.states) == 3
    assert not any(states.requires_grad for states in memory.states)


@pytest.mark.parametrize("stride", [1, 64])
def test_it_uses_the_past_and_its_speakers_but_never_looks_ahead(folder, stride):
    model = DialogXL(Backbone(folder, 2), 3, stride).eval()
    vectors = model.vectors(DIALOGUE)
    for changed in ((0, "g"), (1, "f")):
        other = model.vectors([*DIALOGUE[:2], changed, *DIALOGUE[3:]])
        assert torch.isclose(vectors, other, atol=1e-4).all(dim=1).tolist()[:3] == [True, True, False]
        assert not torch.allclose(vectors[4], other[4], atol=1e-4)


def test_what_has_left_the_memory_has_no_effect(folder):
    model = DialogXL(Backbone(folder, 1), 3, stride=1, size=5).eval()
    assert torch.allclose(model.vectors(DIALOGUE)[4], model.vectors([(1, "g g g"), *DIALOGUE[1:]])[4], atol=1e-5)


def test_reading_in_strides_gives_what_reading_singly_does(tmp_path):
    backbone = Backbone(tiny(tmp_path, "bert"), 2)
    single, *others = (DialogXL(backbone, 3, stride, size=6).eval().vectors(DIALOGUE) for stride in (1, 2, 64))
    assert all(torch.allclose(single, other, atol=1e-4) for other in others)


def test_the_split_backbone_computes_what_the_library_does(folder):
    backbone, texts = Backbone(folder, None), ["a b c d", "e"]
    whole = transformers.AutoModel.from_pretrained(folder).eval()
    expected = torch.cat([whole(torch.tensor([backbone.tokens(text, 9)])).last_hidden_state[:, 0] for text in texts])
    assert backbone.tokens("e", 9)[0] == WORDS.index("<cls>")
    assert torch.allclose(Bert(backbone, 3, 9).eval().vectors(texts), expected, atol=1e-4)


def test_the_published_joint_loss_only_rescales_and_soft_targets_pull_towards_the_teacher():
    own, teacher, labels = torch.zeros(1, 3, requires_grad=True), torch.tensor([[0.0, 0, 5]]), [0]
    plain, published, soft = (
        torch.autograd.grad(loss, own)[0]
        for loss in (
            cross_entropy(own, labels),
            *(joint_loss(own, teacher, labels, 0.8, soft=s) for s in (False, True)),
        )
    )
    assert torch.allclose(published, 0.2 * plain)
    assert plain[0, 2] > 0 > soft[0, 2]
