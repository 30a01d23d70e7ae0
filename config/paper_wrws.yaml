# The WRWS paper's online setting.
/**:
  ros__parameters:
    model: Qwen/Qwen2.5-VL-7B-Instruct
    encoder: timm/ViT-SO400M-14-SigLIP-384
    policy: wrws
    frames: 4
    evolve: false
