"""Converts SmolLM3's checkpoint to GGUF. llama.cpp's own converter would need PyTorch."""

import json
from pathlib import Path
from typing import Any

import gguf
import ml_dtypes
import numpy as np
from numpy.typing import NDArray
from safetensors import safe_open


def read_json(file: Path) -> Any:
    return json.loads(file.read_text(encoding="utf-8"))


def add_dimensions(writer: gguf.GGUFWriter, config: Any) -> None:
    heads = config["num_attention_heads"]
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_rope_freq_base(config["rope_theta"])


def add_vocabulary(writer: gguf.GGUFWriter, checkpoint: Path, size: int) -> None:
    tokenizer = read_json(checkpoint / "tokenizer.json")
    texts = [""] * size
    kinds = [gguf.TokenType.NORMAL] * size
    for text, number in tokenizer["model"]["vocab"].items():
        texts[number] = text
    for token in tokenizer["added_tokens"]:
        texts[token["id"]] = token["content"]
        kinds[token["id"]] = (
            gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        )
    writer.add_tokenizer_model("gpt2")
    # This is llama.cpp's name for the way in which SmolLM3 splits text into words.
    writer.add_tokenizer_pre("smaug-bpe")
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(checkpoint, load_merges=True).add_to_gguf(writer)


def pair_rotary_rows(matrix: NDArray[Any], heads: int) -> NDArray[Any]:
    """Puts the two rows that rotate together next to each other, as llama.cpp expects.

    In the checkpoint, one is in the first half of a head and the other is in the second.
    """
    rows = np.arange(len(matrix)).reshape(heads, 2, -1)
    return np.take(matrix, rows.transpose(0, 2, 1).ravel(), axis=0)


def add_tensors(writer: gguf.GGUFWriter, checkpoint: Path, config: Any) -> None:
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.SMOLLM3, config["num_hidden_layers"])
    rotary_heads = {
        "q_proj": config["num_attention_heads"],
        "k_proj": config["num_key_value_heads"],
    }
    for file in sorted(checkpoint.glob("*.safetensors")):
        with safe_open(file, framework="numpy") as tensors:
            for name in sorted(tensors.keys()):
                tensor = tensors.get_tensor(name).astype(ml_dtypes.bfloat16, copy=False)
                heads = rotary_heads.get(name.split(".")[-2])
                if heads is not None:
                    tensor = pair_rotary_rows(tensor, heads)
                target = names.get_name(name, try_suffixes=[".weight"])
                if target is None:
                    raise ValueError(f"{file}: GGUF has no name for the tensor {name}")
                if tensor.ndim == 1:
                    writer.add_tensor(target, tensor.astype(np.float32))
                else:
                    bfloat16 = gguf.GGMLQuantizationType.BF16
                    writer.add_tensor(target, tensor.view(np.uint8), raw_dtype=bfloat16)


def write_gguf(checkpoint: Path, output: Path) -> None:
    config = read_json(checkpoint / "config.json")
    writer = gguf.GGUFWriter(output, "smollm3", use_temp_file=True)
    add_dimensions(writer, config)
    add_vocabulary(writer, checkpoint, config["vocab_size"])
    add_tensors(writer, checkpoint, config)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
