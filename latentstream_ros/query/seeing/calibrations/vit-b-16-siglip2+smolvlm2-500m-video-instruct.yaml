# Fitted by `latentstream calibrate` to 311 pictures of 85 things.
encoder: timm/ViT-B-16-SigLIP2
model: HuggingFaceTB/SmolVLM2-500M-Video-Instruct
per_view: 0.449
vote_limit: 3.949
likeness: {same_view: 0.895, like_view: 0.842, same_scene: 0.794, same_place: 0.689}
fits:
  picture: {offset: -1.892, broad: 1.421, picture: 27.175}
  regions: {offset: -3.706, broad: 1.267, picture: 9.707, region: 18.459}
  close_up: {offset: -4.311, broad: 1.431, picture: 6.246, region: 7.965, close_picture: 2.852,
    close_region: 13.135}
  vlm: {offset: -3.601, broad: 1.528, picture: 4.959, region: 6.469, close_picture: 2.3,
    close_region: 10.721, vote: 0.49}
  vlm_close_up: {offset: -3.471, broad: 1.482, picture: 5.191, region: 6.377, close_picture: 2.241,
    close_region: 9.53, vote: 0.345, close_vote: 0.261}
  yes_or_no: {offset: -0.426, vote: 1.547}
  choice: {offset: 0.0, vlm: 0.18, siglip: 24.37}
