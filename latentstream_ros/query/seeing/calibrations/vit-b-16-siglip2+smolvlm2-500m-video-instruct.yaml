# Fitted by `latentstream calibrate` to 311 pictures of 85 things.
encoder: timm/ViT-B-16-SigLIP2
model: HuggingFaceTB/SmolVLM2-500M-Video-Instruct
per_view: 0.633
vote_limit: 3.949
likeness: {same_view: 0.895, like_view: 0.842, same_scene: 0.794, same_place: 0.689}
fits:
  picture: {offset: -1.499, broad: -0.361, picture: 31.489}
  regions: {offset: -3.611, broad: -0.478, picture: 10.767, region: 21.616}
  close_up: {offset: -4.402, broad: -0.16, picture: 4.084, region: 8.546, close_picture: 5.772,
    close_region: 15.9}
  vlm: {offset: -3.547, broad: -0.234, picture: 5.693, region: 7.373, close_picture: 2.584,
    close_region: 12.74, vote: 0.59}
  vlm_close_up: {offset: -3.38, broad: -0.303, picture: 5.987, region: 7.297, close_picture: 2.593,
    close_region: 11.048, vote: 0.389, close_vote: 0.366}
  person: {offset: -0.693, odds: 1.698}
  yes_or_no: {offset: -0.426, vote: 1.547}
  choice: {offset: 0.0, vlm: 0.533, siglip: 16.171}
