# Fitted by `latentstream calibrate` to 311 pictures of 85 things.
encoder: timm/ViT-B-16-SigLIP2
model: HuggingFaceTB/SmolVLM2-500M-Video-Instruct
per_view: 0.567
vote_limit: 3.949
likeness: {same_view: 0.895, like_view: 0.842, same_scene: 0.794, same_place: 0.689}
fits:
  picture: {offset: -1.676, broad: -0.341, picture: 29.721}
  regions: {offset: -3.669, broad: -0.451, picture: 10.162, region: 20.402}
  close_up: {offset: -4.415, broad: -0.151, picture: 3.855, region: 8.066, close_picture: 5.447,
    close_region: 15.007}
  vlm: {offset: -3.609, broad: -0.221, picture: 5.373, region: 6.959, close_picture: 2.439,
    close_region: 12.025, vote: 0.557}
  vlm_close_up: {offset: -3.451, broad: -0.286, picture: 5.651, region: 6.887, close_picture: 2.447,
    close_region: 10.427, vote: 0.367, close_vote: 0.345}
  person: {offset: -0.224, odds: 1.799}
  yes_or_no: {offset: -0.426, vote: 1.547}
  choice: {offset: 0.0, vlm: 0.533, siglip: 16.171}
