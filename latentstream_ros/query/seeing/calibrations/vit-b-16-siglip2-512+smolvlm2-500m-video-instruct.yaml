# Fitted by `latentstream calibrate` to 311 pictures of 85 things.
encoder: timm/ViT-B-16-SigLIP2-512
model: HuggingFaceTB/SmolVLM2-500M-Video-Instruct
per_view: 0.594
vote_limit: 3.687
likeness: {same_view: 0.891, like_view: 0.837, same_scene: 0.787, same_place: 0.678}
fits:
  picture: {offset: -1.63, broad: -0.285, picture: 29.946}
  regions: {offset: -3.658, broad: -0.752, picture: 8.708, region: 24.793}
  close_up: {offset: -4.517, broad: -0.271, picture: 0.0, region: 8.531, close_picture: 12.892,
    close_region: 15.113}
  vlm: {offset: -4.261, broad: -0.385, picture: 0.0, region: 6.147, close_picture: 14.451,
    close_region: 13.316, vote: 0.447}
  vlm_close_up: {offset: -3.922, broad: -0.36, picture: 0.0, region: 4.827, close_picture: 13.914,
    close_region: 11.662, vote: 0.195, close_vote: 0.468}
  person: {offset: -0.418, odds: 1.869}
  yes_or_no: {offset: -0.591, vote: 1.431}
  choice: {offset: 0.0, vlm: 0.643, siglip: 17.758}
