"""Turns a Llama-shaped checkpoint on Hugging Face, with SmolLM's tokenizer, into a GGUF file of 8-bit weights.

Usage: convert.py REPOSITORY OUT.gguf
"""

import json
import os
import sys
import tempfile
from pathlib import Path

import ml_dtypes  # noqa: F401  Importing it lets numpy read bfloat16.
import numpy
from gguf import MODEL_ARCH, GGMLQuantizationType, GGUFWriter, SpecialVocab, TensorNameMap, TokenType, quants
from gguf.vocab import BpeVocab
from huggingface_hub import hf_hub_download
from safetensors import safe_open

FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
SIZES = {
    "max_position_embeddings": GGUFWriter.add_context_length,
    "hidden_size": GGUFWriter.add_embedding_length,
    "intermediate_size": GGUFWriter.add_feed_forward_length,
    "num_hidden_layers": GGUFWriter.add_block_count,
    "num_attention_heads": GGUFWriter.add_head_count,
    "num_key_value_heads": GGUFWriter.add_head_count_kv,
    "rms_norm_eps": GGUFWriter.add_layer_norm_rms_eps,
    "rope_theta": GGUFWriter.add_rope_freq_base,
}


def write_vocabulary(writer, folder):
    added = json.loads((folder / "tokenizer.json").read_text())["added_tokens"]
    controls = {token["content"] for token in added}
    tokens = [text for text, _score, _type in BpeVocab(folder).all_tokens()]
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types([TokenType.CONTROL if text in controls else TokenType.NORMAL for text in tokens])
    SpecialVocab(folder, load_merges=True).add_to_gguf(writer)


def interleaved(rows, head_size):
    """A checkpoint rotates row i of a head with row i + half. llama.cpp wants each such pair side by side."""
    order = numpy.arange(len(rows))
    within = order % head_size
    return rows[order - within + within // 2 + within % 2 * (head_size // 2)]


def write_weights(writer, folder, config):
    names = TensorNameMap(MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    with safe_open(folder / "model.safetensors", "numpy") as checkpoint:
        for key in checkpoint.keys():
            name = names.get_name(key, try_suffixes=[".weight"])
            values = checkpoint.get_tensor(key).astype(numpy.float32)
            if name.endswith(("attn_q.weight", "attn_k.weight")):
                values = interleaved(values, config["hidden_size"] // config["num_attention_heads"])
            kind = GGMLQuantizationType.Q8_0 if values.ndim == 2 else GGMLQuantizationType.F32
            writer.add_tensor(name, quants.quantize(values, kind), raw_dtype=kind)


def convert(repository, out):
    with tempfile.TemporaryDirectory(dir=out.parent) as scratch:
        folder = Path(scratch)
        for file in FILES:
            hf_hub_download(repository, file, local_dir=folder)
        config = json.loads((folder / "config.json").read_text())
        writer = GGUFWriter(folder / "draft.gguf", "llama")
        for key, add in SIZES.items():
            add(writer, config[key])
        write_vocabulary(writer, folder)
        write_weights(writer, folder, config)
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_tensors_to_file()
        writer.close()
        os.replace(folder / "draft.gguf", out)


convert(sys.argv[1], Path(sys.argv[2]))
