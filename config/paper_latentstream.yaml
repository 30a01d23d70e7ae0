# The LatentStream paper's online setting.
/**:
  ros__parameters:
    model: Qwen/Qwen2.5-VL-7B-Instruct
    policy: latentstream
    estimator: reinforce
    max_frames: 256
    short_frames: 8
    mid_frames: 64
    still_floor: 0.2
    # Twice the paper's, whose 2,048 would be filled by eight dense frames of 256 tokens.
    token_budget: 4096
