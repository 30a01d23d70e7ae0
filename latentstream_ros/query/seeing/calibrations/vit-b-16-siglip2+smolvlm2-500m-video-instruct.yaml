# Fitted by `latentstream calibrate` to 311 pictures of 85 things.
encoder: timm/ViT-B-16-SigLIP2
model: HuggingFaceTB/SmolVLM2-500M-Video-Instruct
per_view: 0.625
vote_limit: 3.949
likeness: {same_view: 0.895, like_view: 0.842, same_scene: 0.794, same_place: 0.689}
fits:
  picture: {offset: -1.494, broad: -0.358, picture: 31.28}
  regions: {offset: -3.591, broad: -0.475, picture: 10.695, region: 21.472}
  close_up: {offset: -4.286, broad: -0.208, picture: 6.986, region: 9.439, close_picture: 3.05,
    close_region: 15.089}
  vlm: {offset: -3.477, broad: -0.239, picture: 6.154, region: 7.353, close_picture: 2.351,
    close_region: 12.437, vote: 0.59}
  vlm_close_up: {offset: -3.311, broad: -0.307, picture: 6.461, region: 7.268, close_picture: 2.341,
    close_region: 10.766, vote: 0.389, close_vote: 0.366}
  person: {offset: -0.685, odds: 1.707}
  yes_or_no: {offset: -0.426, vote: 1.547}
  choice: {offset: 0.0, vlm: 0.18, siglip: 24.37}
