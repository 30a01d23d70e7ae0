# For a Jetson Orin with 16 GB, which its CPU and GPU share. Not yet run on one.
/**:
  ros__parameters:
    model: Qwen/Qwen3-VL-2B-Instruct
    encoder: timm/ViT-B-16-SigLIP2
    device: cuda
    policy: default
    frame_tokens: 128
    gpu_memory_gb: 7.0
    ram_mb: 512.0
